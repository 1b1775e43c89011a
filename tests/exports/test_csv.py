import csv
import io
import json

import pytest

from heatledger.app.jobs.export import Export
from ledger.core.commands import Note

HACK = "grid intrude Nyx Door --aggression 3 --roll 10 --die 5 --firewall 1"


def rows(campaign, **options):
    text = campaign.ask(Export(format="csv", **options)).text
    return list(csv.DictReader(io.StringIO(text, newline=""), quoting=csv.QUOTE_NONNUMERIC))


def test_there_is_a_row_for_each_event(grid_table):
    grid_table.play(f"{HACK}\nundo")
    found = rows(grid_table.campaign, gm=True)
    assert len(found) == grid_table.campaign.get("campaign", "events")
    (heat,) = (row for row in found if row["type"] == "grid.heat_raised")
    assert (heat["number"], heat["thing"], heat["by"], heat["void"]) == (4, "Nyx", 2, 1)


@pytest.mark.parametrize("start", [*"=+-@＝＋－＠\t\n", "  ="])
def test_text_never_becomes_a_formula(campaign, start):
    text = f"{start}SUM(A1)"
    campaign.do(Note(text=text, note=text))
    row = rows(campaign)[-1]
    assert row["text"] == row["note"] == f"'{text}"


@pytest.mark.parametrize("text", ["a;=1+1;b", "a; @x", 'a;"=1', "a\n=1", "a;\n\n +1", '"=1'])
@pytest.mark.parametrize("separator", ",;")
def test_no_cell_is_a_formula_whichever_separator_is_expected(campaign, text, separator):
    campaign.do(Note(text=text, note=text))
    written = campaign.ask(Export(format="csv")).text
    read = csv.reader(io.StringIO(written, newline=""), delimiter=separator)
    assert not [cell for row in read for cell in row if cell.lstrip().startswith(tuple("=+-@"))]


def test_details_hold_no_semicolon_and_lose_none(campaign):
    campaign.batch(["track add Doom --public", "rename Doom a;=1"])
    details = rows(campaign, gm=True)[-1]["details"]
    assert ";" not in details and "a;=1" in json.loads(details).values()


def test_a_name_is_no_formula_and_a_negative_number_stays_a_number(table):
    table.play("track add =Debt --min -9 --public\ntrack down =Debt 3")
    row = rows(table.campaign, gm=True)[-1]
    assert (row["thing"], row["to"]) == ("'=Debt", -3)


def test_commas_quotes_and_lines_stay_in_their_cell(campaign):
    text = 'a, "b"; c\n東京'
    campaign.do(Note(text=text))
    assert rows(campaign)[-1]["text"] == text


def test_players_get_numbers_and_their_own_part_against_something_hidden(grid_table):
    grid_table.play(
        f"{HACK}\ngrid device Safe --firewall d4 --secret\n{HACK.replace('Door', 'Safe')}"
    )
    found = rows(grid_table.campaign)
    first, second = (row for row in found if row["type"] == "grid.heat_raised")
    assert (first["to"], second["text"]) == (2, "Heat 2 → 4 of 20.")
    assert "Safe" not in str(found)


def test_players_get_only_the_effects_of_a_secret_entry(grid_table):
    grid_table.play(f"session start\n{HACK} --secret --note walrus")
    found = rows(grid_table.campaign, session=1)
    assert not {"number", "secret"} & found[0].keys()
    assert "walrus" not in str(found) and "grid." not in str(found)
    assert ("Nyx", 0, 2) in [(row["thing"], row["was"], row["to"]) for row in found]


def test_a_file_tells_excel_that_it_is_utf_8(grid_table, tmp_path):
    grid_table.play(HACK)
    grid_table.campaign.ask(Export(format="csv", output=tmp_path / "log.csv"))
    piped = grid_table.campaign.ask(Export(format="csv")).text
    assert "0 → 2" in piped and piped.startswith('"id"')
    assert (tmp_path / "log.csv").read_bytes() == b"\xef\xbb\xbf" + piped.encode()
