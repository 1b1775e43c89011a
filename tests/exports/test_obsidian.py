import posixpath
import re
from collections import defaultdict

import pytest
import yaml

from heatledger import Campaign, Refused
from heatledger.app.jobs.export import Export
from tests.support import moves
from tests.support.packs import add, pack

LINK = r"(?<!\\)\[\[(.*?)[|\]]"
UNFIT_NAME = r'(?i)[\\/:*?"<>|#^\[\]%]|^\.|[. ]$|\.md$|^(con|nul)(\.|$)'
"""What Windows refuses in a file's name, or Obsidian in a link."""


@pytest.fixture
def vault(tmp_path):
    return tmp_path / "vault"


@pytest.fixture
def notes(campaign, vault):
    def export(**options):
        campaign.ask(Export(format="obsidian", output=vault, **options))
        return {
            path.relative_to(vault).as_posix().removesuffix(".md"): path.read_text("utf-8")
            for path in vault.rglob("*.md")
        }

    return export


def links(notes):
    """From each note to each. Obsidian takes only a path that begins with a dot as relative."""
    found = [(name, link) for name, text in notes.items() for link in re.findall(LINK, text)]
    assert found and all(link.startswith(("./", "../")) for _, link in found)
    return {(name, posixpath.normpath(posixpath.join(name, "..", link))) for name, link in found}


def assert_links_work(notes):
    assert {target for _, target in links(notes)} <= notes.keys()


def properties(note):
    """They must be flat. A link that is not in quotes would read as a list inside a list."""
    found = yaml.safe_load(note.split("---\n")[1])
    for value in found.values():
        items = value if isinstance(value, list) else [value]
        assert all(isinstance(item, str | int) for item in items), value
    return found


def test_sessions_and_things_link_to_each_other(night, notes):
    found = notes()
    assert_links_work(found)
    session = found["Sessions/Session 1 - The Halcyon job"]
    assert "[[../Things/Nyx|Nyx]]" in properties(session)["things"]
    assert "[[../Sessions/Session 1 - The Halcyon job|" in found["Things/Nyx"]
    assert properties(found["Things/Nyx"])["heat"] == 22 and "Things/Vault" not in found


def test_a_rename_moves_the_note_and_spares_the_users_own(night, notes, vault):
    notes()
    (vault / "Things" / "Nox.md").write_text("mine")
    (vault / "Plans.md").write_text("also mine")
    night.do("rename Nyx Nox")
    found = notes()
    assert_links_work(found)
    assert "Things/Nyx" not in found and "# Nox" in found["Things/Nox (2)"]
    assert (found["Things/Nox"], found["Plans"]) == ("mine", "also mine")


def test_an_edited_note_becomes_the_users(night, notes, vault):
    edited = notes()["Things/Nyx"] + "She owes the fixer."
    (vault / "Things" / "Nyx.md").write_text(edited, "utf-8")
    assert notes()["Things/Nyx"] == edited and "Things/Nyx (2)" in notes()


def test_unchanged_notes_are_not_touched(night, notes, vault):
    notes()
    before = {path: path.stat().st_ino for path in vault.rglob("*.md")}
    notes()
    assert {path: path.stat().st_ino for path in vault.rglob("*.md")} == before


def test_the_players_view_takes_the_gms_notes_away(night, notes, vault):
    assert "Things/Vault" in notes(gm=True)
    assert not any("Vault" in name + text for name, text in notes(session=1).items())
    notes(gm=True)
    (vault / "Things" / "Vault.md").write_text("edited")
    with pytest.raises(Refused, match="may hold secrets"):
        notes()


def test_sessions_exported_one_by_one_add_up(table, notes):
    table.play("track add Doom\nsession start\ntrack up Doom\nsession end")
    notes(session=1)
    table.play("session start\nrename Doom Fate")
    found = notes(session=2)
    assert_links_work(found)
    assert found.keys() == {"Test", "Things/Fate", "Sessions/Session 1", "Sessions/Session 2"}


def test_awkward_names_give_valid_files_properties_and_links(table, notes):
    names = ["[[Keep]]", "Keep", "a/b", "../up", "CON", "nul.txt", "x#y|z^%%", "...", "😀" * 200]
    names.append("Keep.md")
    table.play('session start "Part 2: Ash"\n' + "\n".join(f'track add "{n}"' for n in names))
    found = notes()
    things = {name: text for name, text in found.items() if name.startswith("Things/")}
    assert len(things) == len(names) and "Sessions/Session 1 - Part 2 - Ash" in found
    for name in (name.removeprefix("Things/") for name in things):
        assert not re.search(UNFIT_NAME, name)
        assert len(name.encode()) < 200
    aliases = [properties(text)["aliases"][0].replace("\u200b", "") for text in things.values()]
    assert sorted(aliases) == sorted(names)
    assert_links_work(found)


def test_no_field_takes_the_place_of_a_notes_own_properties(table, notes):
    fields = "{ campaign = {}, kind = {}, aliases = {}, tags = { text = true } }"
    add(table.campaign, pack(f"[kinds.unit]\nfields = {fields}"))
    table.play("t unit A --campaign 1 --kind 2 --aliases 3 --tags red --public")
    found = properties(notes()["Things/A"])
    assert found.pop("campaign").startswith("[[") and found == {
        "kind": "T unit",
        "aliases": ["A"],
        "campaign-field": 1,
        "kind-field": 2,
        "aliases-field": 3,
        "tags-field": "red",
    }


def test_a_property_has_one_type_in_all_games(table, notes):
    table.play("\n".join(moves.setup(["A"])))
    types = defaultdict(set)
    for name, text in notes(gm=True).items():
        for key, value in properties(text).items() if "/" in name else ():
            types[key].add(type(value))
    assert (types["alert"], types["alert-state"]) == ({int}, {str})
    assert [key for key, found in types.items() if len(found) > 1] == []


@pytest.mark.parametrize("title", ["Part 2: Ash", "[[a]] #b|c^d %%e%% f?"])
def test_an_awkward_session_title_gives_a_valid_file_properties_and_links(table, notes, title):
    table.play(f'track add [[Keep]]\nsession start "{title}"\ntrack up [[Keep]]')
    found = notes()
    [session] = [name for name in found if name.startswith("Sessions/Session 1")]
    [keep] = [name for name in found if name.startswith("Things/")]
    assert not re.search(UNFIT_NAME, session.removeprefix("Sessions/"))
    assert properties(found[session])["things"] == [f"[[../{keep}|Keep]]"]
    assert f"[[../{session}|" in found[keep] and f"[[./{session}|" in found["Test"]


def test_two_campaigns_share_a_folder(table, notes, vault, tmp_path):
    table.play("track add Doom --start 1 --public")
    notes()
    with Campaign.new(tmp_path / "other.db", title="Other") as other:
        other.do("track add Doom --start 2 --public")
        other.ask(Export(format="obsidian", output=vault))
    found = notes()
    assert [properties(found[f"Things/Doom{n}"])["value"] for n in ("", " (2)")] == [1, 2]


def test_a_list_of_notes_cannot_point_outside_the_folder(notes, vault):
    notes()
    (manifest,) = vault.glob(".heatledger-*.json")
    manifest.write_text('{"notes": {"../elsewhere": []}}')
    with pytest.raises(Refused, match="damaged"):
        notes()


def test_two_exports_in_one_vault_each_link_to_their_own_notes(night, notes, vault):
    vault.mkdir()
    night.ask(Export(format="obsidian", output=vault / "GM", gm=True))
    found = notes()
    assert {"Things/Nyx", "GM/Things/Nyx"} <= found.keys()
    assert_links_work(found)
    assert all(name.startswith("GM/") == to.startswith("GM/") for name, to in links(found))
