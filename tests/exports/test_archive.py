import json
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from exports.jsonl import schema
from heatledger import BadUsage, Refused, StorageError
from heatledger.app.files import archive
from heatledger.app.files.archive import import_archive
from heatledger.app.jobs.export import Export
from ledger.entries.rows import GENESIS, chain, digest_of
from ledger.entries.seal import seal_of
from tests.support.random_play import play_randomly, set_up, values
from tests.support.repository import DOCS
from tests.support.table import fresh_table

SCHEMA = DOCS / "archive.schema.json"
JSON_VALUES = st.sampled_from([None, True, -1, 0, 2, 10**30, 1.5, "", "x", "\x1b", [], [0], {}])


def exported(campaign):
    return campaign.ask(Export(format="jsonl", gm=True)).text.encode()


@cache
def sample():
    with fresh_table() as table:
        table.play("""
            grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15
            grid device Door --firewall d4
            session start "Café\u2028東京"
            grid intrude Nyx Door --aggression 3 --roll 10 --die 5 --firewall 1
            retcon 5 --with "grid intrude Nyx Door --aggression 3 --die 7" --reason slip --apply
            note hush --secret
            undo
        """)
        return exported(table.campaign)


def imported(data, seal=None):
    """The archive of the campaign that these bytes make. A refusal must leave nothing."""
    with TemporaryDirectory() as folder:
        source = Path(folder, "in.jsonl")
        source.write_bytes(data)
        try:
            with import_archive(source, Path(folder, "out.campaign"), seal) as campaign:
                return exported(campaign)
        except (Refused, StorageError):
            assert list(Path(folder).iterdir()) == [source]
            raise


def entries_of(data):
    return [json.loads(line)["entry"] for line in data.splitlines()]


def chained(entries):
    digest, rows = GENESIS, []
    for entry in entries:
        rows.append(chain(digest, json.dumps(entry).encode()))
        digest = digest_of(rows[-1])
    return b"\n".join(rows) + b"\n"


@settings(max_examples=5)
@given(st.integers())
def test_a_random_corrected_campaign_comes_back_with_its_seal(seed):
    with fresh_table() as table, TemporaryDirectory() as folder:
        original, source = table.campaign, Path(folder, "a.jsonl")
        set_up(original)
        table.play("session start")
        play_randomly(original, Random(seed), 80, corrections=True)
        source.write_bytes(exported(original))
        with import_archive(source, Path(folder, "copy.campaign")) as copy:
            assert values(copy) == values(original)
            assert copy.history.digest == original.history.digest
            assert copy.do("session end").lines[:2] == original.do("session end").lines[:2]


def test_the_published_schema_is_that_of_the_models():
    is_current = json.loads(SCHEMA.read_text(encoding="utf-8")) == json.loads(json.dumps(schema()))
    assert is_current, "Run: python -m exports.jsonl > docs/archive.schema.json"


def test_the_schema_accepts_an_archive_and_no_stray_event():
    Draft202012Validator.check_schema(schema())
    validator = Draft202012Validator(schema())
    lines = [json.loads(line) for line in sample().splitlines()]
    for line in lines:
        validator.validate(line)
    lines[0]["entry"]["events"][0]["type"] = "no.such_event"
    assert not validator.is_valid(lines[0])


@pytest.mark.parametrize(
    "change",
    [
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.rstrip(),
        lambda data: b"\n" + data.replace(b"\n", b"\n \n"),
    ],
)
def test_what_editors_do_to_line_ends_is_tolerated(change):
    assert imported(change(sample())) == sample()


def test_an_archive_of_many_pages(monkeypatch):
    monkeypatch.setattr(archive, "_BYTES_PER_PAGE", 1)
    assert imported(sample()) == sample()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"", "holds no entries"),
        (lambda data: b"note hello\n", ":1: This is not a line of an archive"),
        (lambda data: data.decode().encode("utf-16"), ":1: This is not a line of an archive"),
        (lambda data: data.replace(b"hush", b"hash"), ":7: This line is changed"),
        (lambda data: data[:-20], ":8: This line is changed or cut short"),
        (lambda data: data.partition(b"\n")[2], ":1: .* the one before it is missing"),
        (lambda data: data + data, ":9: "),
    ],
)
def test_a_damaged_archive_is_refused_at_its_line(change, message):
    with pytest.raises(Refused, match=message):
        imported(change(sample()))


def test_a_forgery_with_sound_digests_is_refused_at_its_line():
    entries = entries_of(sample())
    next(event for event in entries[4]["events"] if "to" in event)["to"] = 0
    with pytest.raises(Refused, match=":6: Entry 5 does not follow from its dice"):
        imported(b"\n" + chained(entries))


def test_a_newer_format_asks_for_an_upgrade():
    entries = entries_of(sample())
    entries[2]["format"] = 99
    with pytest.raises(StorageError, match="Upgrade Heatledger"):
        imported(chained(entries))


def test_a_seal_shows_that_the_last_lines_are_missing():
    lines = sample().splitlines(keepends=True)
    seal = seal_of(digest_of(lines[-1]))
    assert imported(sample(), seal) == sample()
    with pytest.raises(Refused, match="No entry has this seal"):
        imported(b"".join(lines[:-1]), seal)


def test_an_overlong_line_is_refused(monkeypatch):
    monkeypatch.setattr(archive, "LINE_BYTES", 5000)
    with pytest.raises(Refused, match=":1: The line is longer than 5,000 bytes"):
        imported(sample()[:100] + b"x" * 20_000)


@settings(max_examples=40)
@given(st.floats(0, 1), st.integers(0, 3), st.binary(max_size=3))
def test_changed_bytes_never_make_another_campaign(where, removed, added):
    data = sample()
    at = int(where * len(data))
    try:
        assert imported(data[:at] + added + data[at + removed :]) == data
    except Refused as error:
        assert "in.jsonl:" in str(error)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@settings(max_examples=80)
@given(st.floats(0, 1, exclude_max=True), JSON_VALUES)
def test_forged_values_are_refused_or_make_a_campaign_that_reads(where, value):
    entries = entries_of(sample())
    found = list(places(entries))
    holder, key = found[int(where * len(found))]
    holder[key] = value
    with TemporaryDirectory() as folder:
        Path(folder, "a").write_bytes(chained(entries))
        try:
            with import_archive(Path(folder, "a"), Path(folder, "b")) as campaign:
                assert len(campaign.log()) == len(entries)
        except (Refused, StorageError):
            assert not Path(folder, "b").exists()


def test_a_url_in_the_archives_place_is_not_repeated(tmp_path):
    with pytest.raises(BadUsage, match="Name it first") as error:
        import_archive("postgresql://gm:walrus@/games", tmp_path / "a.jsonl")
    assert "walrus" not in str(error.value)


def test_a_missing_archive(tmp_path):
    with pytest.raises(BadUsage, match="Cannot read"):
        import_archive(tmp_path / "none.jsonl", tmp_path / "a.campaign")
    assert not list(tmp_path.iterdir())


def test_the_command_reads_standard_input_and_never_overwrites(heatledger, tmp_path):
    said = heatledger("import", "-", "a.campaign", "--json", input=sample().decode()).stdout
    assert json.loads(said)["seal"] == seal_of(digest_of(sample().splitlines()[-1]))
    before = (tmp_path / "a.campaign").read_bytes()
    again = heatledger("import", "-", "a.campaign", input=sample().decode(), status=1)
    assert "never overwritten" in again.stderr
    assert (tmp_path / "a.campaign").read_bytes() == before
