import pytest

from heatledger import BadUsage
from heatledger.app.queries.search import Search
from ledger.core.commands import Note

NOTES = [
    "Zoë waits at the Café",
    "明日東京タワーで会う",
    "Die Straße nach Łódź",
    "Ο Οδυσσέας φεύγει",
    "서울에서 만나요",
    "O’Brien says NOT now (100%) 🎲",
    "京都の東",
]


def found(campaign, text, **options):
    return [hit.lines[0] for hit in campaign.ask(Search(text=text, **options)).entries]


@pytest.fixture
def noted(campaign):
    campaign.batch(Note(text=text) for text in NOTES)
    return campaign


def test_case_accents_and_scripts_without_spaces(noted):
    for note, searches in zip(
        NOTES,
        [
            ["zoe", "CAFÉ", "cafe\u0301 zo", "ｃａｆｅ", "zoe - cafe"],
            ["東京", "タワー", "ﾀﾜｰ", "会"],
            ["strasse", "straße", "lodz"],
            ["οδυσσεασ"],
            ["서울"],
            ["o'brien", "🎲", "says 🎲", "%"],
            ["京都"],
        ],
        strict=True,
    ):
        for text in searches:
            assert found(noted, text) == [note], text


def test_nothing_typed_is_search_syntax(noted):
    for text in ["NOT", '"now', "(100%)", "NOT now*", "^says", "-says"]:
        assert found(noted, text) == [NOTES[5]], text
    for text in ["zoe OR lodz", "text:zoe", "NEAR(zoe cafe)", "*", '"', "_", "' OR 1=1 --"]:
        assert found(noted, text) == [], text


def test_a_phrase_keeps_its_order(noted):
    assert found(noted, "the cafe", phrase=True) == [NOTES[0]]
    assert found(noted, "cafe the", phrase=True) == []


def test_session_at_and_last_narrow_it(table):
    table.play("note ash one\nsession start\nnote ash two\nsession end\nnote ash three")
    assert found(table.campaign, "ash", session=1) == ["ash two"]
    assert found(table.campaign, "ash", at=4) == ["ash one", "ash two"]
    assert found(table.campaign, "ash", last=2) == ["ash two", "ash three"]
    assert "Raise --last" in table.play("search ash -n 2")


def test_remarks_labels_corrections_and_new_names_are_found(grid_table):
    campaign = grid_table.campaign
    grid_table.play("note old --note walrus --label narwhal")
    assert found(campaign, "walrus narwhal") == ["old"]
    grid_table.play('retcon narwhal --with "note orca" --reason slip --apply\nrename Nyx Vesper')
    assert found(campaign, "old") == ["orca"]
    assert found(campaign, "vesper")[0].startswith("New Grid runner Vesper")


def test_players_find_a_secret_only_while_it_is_revealed(table):
    table.play("note filler\n" * 9 + "note walrus --secret --label it")
    assert found(table.campaign, "walrus") == ["walrus"]
    for line in ["", "reveal --entry it", "undo", "redo", "hide --entry it"]:
        table.play(line)
        hits = found(table.campaign, "walrus", players=True)
        assert hits[:1] == (["walrus"] if line.startswith("re") else [])


def test_a_search_has_a_limit(campaign):
    with pytest.raises(BadUsage, match="32 words"):
        found(campaign, "a " * 33)


def test_a_word_that_the_index_cuts_inside_a_character_is_no_fault(campaign):
    campaign.do(Note(text="漢" * 11_000))
    assert found(campaign, "x") == [] and len(found(campaign, "漢漢")) == 1
    campaign.run('query "SELECT 1"')
    assert not campaign.run("verify").answer.problem
