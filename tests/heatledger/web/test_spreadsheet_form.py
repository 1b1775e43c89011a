"""A spreadsheet in the console."""

from playwright.sync_api import expect

from tests.heatledger.web.gm import card


def test_a_file_or_pasted_cells_are_added(console, campaign):
    gm = console()
    gm.press("Add…")
    gm.press("From a spreadsheet…")
    gm.fill(**{"Each row is": "Add character"})
    expect(gm.sheet).to_contain_text("Its columns: name, any stat, text")
    for encoding, said in (("cp1252", "cannot be read as UTF-8"), ("utf-8-sig", "")):
        content = "Name;Dex\r\nSeñor <b>Bo;3\r\nKira;x\r\n".encode(encoding)
        file = {"name": "crew.csv", "mimeType": "text/csv", "buffer": content}
        gm.sheet.get_by_label("Choose a file").set_input_files(file)
        expect(gm.sheet.locator("form .problem")).to_contain_text(said)
    expect(gm.sheet.get_by_label("Cells")).to_have_value("Name;Dex\nSeñor <b>Bo;3\nKira;x\n")
    gm.press("Record", gm.sheet)
    expect(gm.sheet).to_contain_text("row 3, column Dex")
    assert campaign.status().things == []

    gm.fill("Secret", cells="\tName\tDex\n\tSeñor <b>Bo\t3\n\tKira\t4")
    gm.press("Record", gm.sheet)
    expect(gm.answer).to_contain_text("New character Señor <b>Bo: dex 3.")
    expect(card(gm.page, "Kira")).to_contain_text("dex 4")
    assert campaign.status(players=True).things == []


def test_a_sheet_that_is_sent_again_is_recorded_once(served, campaign):
    for _ in range(2):
        answer = served.send(each="grid device", sheet="name\nDoor\nCam", id="press")
        assert "New Grid device Cam" in answer.text
    assert [each.name for each in campaign.status().things] == ["Door", "Cam"]
    assert served.send(each="grid device", sheet="name\nSafe", at="2").status_code == 409
