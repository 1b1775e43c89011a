"""One pass over each page in Firefox. The other browser tests use Chromium."""

FITS = "(({ scrollHeight, clientHeight }) => scrollHeight === clientHeight)"


def test_a_night_in_firefox(firefox, served, folder, nyx, table, campaign, tmp_path):
    table.play("nodes runner Kat --capture 1\nnodes program Spine --alert 9 --interception 1")
    after = ["", *(f"--after N{n}" for n in range(11))]
    campaign.batch(
        [
            *(f"nodes node Spine N{n} --vigilance 5 --threat 1 {after[n]}" for n in range(12)),
            "nodes begin Kat Spine",
            *(f"nodes capture Kat N{n} --dice 4,5" for n in range(9)),
            *(f"track add Clock{n} --max 6" for n in range(20)),
        ]
    )
    screen = firefox.open(served.access.players_link, 1920, 1080)
    screen.sees(".node.open", "N9")
    screen.until(f"{FITS}(document.querySelector('.table'))")

    gm = firefox.open(served.access.gm_link, 1366, 768)
    gm.click(".node.open", "N9")
    gm.find("dialog .dice-boxes input:focus")
    gm.type("4\t5\n")
    gm.find(".receipt", "4+5 +1 = 10")
    screen.sees(".node.open", "N10")
    gm.type("/intrude Nyx Tur")
    gm.find("[role=option]", "Turret")
    gm.type("\t-a 5 -r 34 -d 11 -f 4\n")
    screen.sees(".thrown b", "34")
    screen.sees(".stakes li", "5 of 20")
    gm.click("[aria-label='Pin Clock3']")
    gm.sees("article:first-child h3", "Clock3")

    screen.resize(390, 844)
    gm.click(".undo")
    screen.sees("#log .entry", "is undone")
    screen.until("document.documentElement.scrollWidth === 390")
    assert campaign.get("Nyx", "heat") == 0

    campaign.run(f'export jsonl --gm -o "{tmp_path / "night.jsonl"}"')
    gm.go(folder.link)
    gm.choose(tmp_path / "night.jsonl")
    gm.click("button", "Import")
    gm.find("article h3", "Kat")
    assert "night.campaign" in folder.files()
