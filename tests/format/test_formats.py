"""A campaign stored by a release opens, whole, in every later one.

Each format's campaign, expected values and schemas are never made again. `freeze.py` adds those of
a new format beside them.
"""

import json
import shutil
from pathlib import Path

import pytest

from exports import format_names
from heatledger import Campaign, Export, Rebuild, Seal, StorageError, Verify
from ledger.built_in import BUILT_IN
from ledger.entries.entry import FORMAT, RULES
from ledger.entries.upcasting import REMOVED, UPCASTS
from ledger.writing.deciding import version_of
from tests.format.samples import HERE, holds, lacking, seen_by_each
from tests.format.schemas import still_reads, stored_schemas
from tests.support.forging import opened
from tests.support.random_play import values


def recorded(name):
    return json.loads((HERE / name).read_text(encoding="utf-8"))


@pytest.fixture(params=[1, 2], ids="format {}".format)
def format(request):
    return request.param


@pytest.fixture
def path(format, tmp_path):
    return Path(shutil.copy(HERE / f"format-{format}.campaign", tmp_path))


@pytest.mark.parametrize("rebuilt", [False, True])
def test_it_opens_with_its_state_and_seal(format, path, rebuilt):
    expected = recorded(f"format-{format}.json")
    with Campaign.open(path) as campaign:
        if rebuilt:
            campaign.ask(Rebuild())
        assert campaign.ask(Seal()) == expected["seal"]
        assert campaign.get("campaign", "events") == expected["events"]
        for entry, then in expected["values"].items():
            assert holds(values(campaign, at=entry), then)
        assert campaign.ask(Verify(seal=expected["seal"])).sealed_at == expected["entries"]


def test_every_entry_can_be_told_exported_and_played_on_from(format, path, tmp_path):
    shapes = recorded(f"schemas-{format}.json")
    with Campaign.open(path) as campaign:
        told = {event.type for entry in campaign.log() for event in entry.first_told.events}
        assert told >= {name.split()[1] for name in shapes if name.startswith("event ")}
        for name in format_names():
            campaign.ask(Export(format=name, gm=True, output=str(tmp_path / name)))
            assert (tmp_path / name).exists()
        campaign.batch(["undo", "wait 30d"])
        campaign.ask(Verify())


@pytest.mark.parametrize("format", [2])
def test_it_holds_every_shape_and_each_audience_knows_what_it_knew(format, path):
    assert lacking(path, recorded(f"schemas-{format}.json")) == []
    with Campaign.open(path) as campaign:
        found, expected = seen_by_each(campaign), recorded(f"format-{format}.json")["seen"]
        assert found.keys() == expected.keys()
        for audience, seen in expected.items():
            assert holds(found[audience].pop("values"), seen.pop("values"))
        assert found == expected


@pytest.mark.parametrize("format", [2])
def test_its_call_is_answered_and_its_request_ids_are_known(path):
    with Campaign.open(path) as campaign:
        bea = campaign.seat("Bea")
        assert "Arcy tries to prowl" in str(bea.do("answer"))
        line = "smuggle run Petrel 1 --fog"
        assert bea.do(line, request_id=line).repeat


def test_no_stored_schema_has_changed_unannounced():
    now, known = stored_schemas(), recorded("schemas.json")
    changed = sorted(name for name in now | known if now.get(name) != known.get(name))
    assert not changed, "Read docs/format.md, then run `python -m tests.format.schemas`."


def test_every_shape_is_still_read_or_else_upcast(format):
    now, sorts = stored_schemas(), {"command": "command", "type": "event", "kind": "thing"}
    upcast = {f"{sorts[each.key]} {each.name}" for each in UPCASTS if each.format >= format}
    upcast |= {f"command {words}" for words in REMOVED}
    shapes = recorded(f"schemas-{format}.json")
    lost = [name for name, old in shapes.items() if not still_reads(now.get(name), old)]
    assert [name for name in lost if name not in upcast] == []


@pytest.mark.parametrize(
    ("now", "reads"),
    [
        ({"a?": "x|y|z", "b?": "integer", "c?": "string"}, True),
        ({"a": "x", "b?": "integer"}, False),
        ({"a?": "x|y", "b": "integer"}, False),
        ({"a": "x|y", "b?": "string"}, False),
        ({"a": "x|y"}, False),
        ({"a": "x|y", "b?": "integer", "c": "string"}, False),
        (None, False),
    ],
)
def test_a_shape_may_only_widen(now, reads):
    assert still_reads(now, {"a": "y|x", "b?": "integer"}) == reads


def test_no_command_claims_rules_that_are_still_to_come():
    commands = [name.removeprefix("command ") for name in stored_schemas() if "command " in name]
    assert max(version_of(words, BUILT_IN) for words in [*commands, *REMOVED]) <= RULES


@pytest.mark.parametrize("format", [1])
def test_a_newer_format_is_refused_untouched(path):
    with opened(path) as database:
        database.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = path.read_bytes()
    with pytest.raises(StorageError, match="Upgrade"):
        Campaign.open(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]
