"""What every kind of store must do."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from heatledger import Campaign, Play, Refused, StorageError
from heatledger.app.cli_commands import CliCommand
from ledger.kit.commands import Command
from ledger.storage.store import Conflict, Store
from tests.support.catalog import catalog
from tests.support.repository import SCENARIOS


@pytest.fixture
def store(location):
    with Store.create(location) as draft:
        draft.append(1, [b"one", b"two"])
    with closing(Store.open(location)) as store:
        yield store


@pytest.fixture
def other(store, location):
    with closing(Store.open(location)) as other:
        yield other


def test_rows_come_back_in_order_and_byte_for_byte(store, other):
    odd = bytes(range(256)) * 100
    store.append(3, [odd, b'"\\(,)'])
    assert other.count() == 4
    assert other.read(0, 99) == [(1, b"one"), (2, b"two"), (3, odd), (4, b'"\\(,)')]
    assert other.read(1, 1) == [(2, b"two")]
    assert other.read(4, 9) == []


def test_the_opening_of_a_row_of_any_length(store, other):
    store.append(3, [b"long" * 100_000, b""])
    assert [other.opening(n, 6) for n in range(6)] == [b"", b"one", b"two", b"longlo", b"", b""]


def test_a_long_append_is_whole(store):
    rows = [b"%d" % number for number in range(3, 9003)]
    store.append(3, rows)
    assert store.read(2, 10_000) == list(enumerate(rows, 3))


def test_the_second_writer_of_a_number_stores_nothing(store, other):
    other.append(3, [b"first"])
    with pytest.raises(Conflict):
        store.append(3, [b"second", b"and more"])
    assert store.read(2, 9) == [(3, b"first")]
    store.append(4, [b"next"])
    assert other.count() == 4


def test_a_gap_cannot_be_appended(store):
    with pytest.raises(StorageError, match="cannot follow entry 2"):
        store.append(4, [b"late"])
    assert store.count() == 2


def test_a_turn_lets_readers_in_and_keeps_writers_waiting(store, other):
    with ThreadPoolExecutor() as threads:
        with store.write_lock():
            assert other.count() == 2
            with pytest.raises(StorageError, match="locked"):
                other.cache([("state", 1, b"x")])
            store.cache([("state", 1, b"kept")])
            rival = threads.submit(other.append, 3, [b"rival"])
            with pytest.raises(TimeoutError):
                rival.result(0.1)
            store.append(3, [b"mine"])
        assert isinstance(rival.exception(), Conflict)
    assert other.read(2, 9) == [(3, b"mine")]
    assert other.cached("state", None, None) == [(1, b"kept")]


def test_a_turn_ends_with_its_block(store, other):
    with pytest.raises(KeyError), store.write_lock():
        raise KeyError
    other.append(3, [b"free"])
    assert store.count() == 3


def test_caches_are_filed_replaced_and_dropped(store, other):
    store.cache([("a", 1, b"old"), ("a", 2, b"two"), ("b", 0, b"\0")])
    store.cache([("a", 1, b"new")])
    assert other.cached("a", None, None) == [(2, b"two"), (1, b"new")]
    assert other.cached("a", None, 1) == [(2, b"two")]
    assert other.cached("a", 1, 5) == [(1, b"new")]
    other.drop_caches()
    assert (store.cached("b", None, None), store.count()) == ([], 2)
    store.cache([("b", 0, b"again")])
    assert other.cached("b", None, None) == [(0, b"again")]


def test_a_draft_is_unseen_and_a_failed_one_leaves_nothing(location, tmp_path):
    with pytest.raises(KeyError), Store.create(location) as draft:
        draft.append(1, [b"one"])
        draft.cache([("a", 1, b"x")])
        with pytest.raises(StorageError, match="no campaign"):
            Store.open(location)
        raise KeyError
    assert list(tmp_path.iterdir()) == []
    with Store.create(location) as draft:
        assert (draft.count(), draft.cached("a", None, None)) == (0, [])


def test_nothing_is_overwritten(store, location):
    with pytest.raises(Refused, match="already exists"), Store.create(location):
        pass
    assert store.count() == 2


def test_a_closed_store_says_so(store):
    store.close()
    store.close()
    with pytest.raises(StorageError, match="closed"):
        store.count()


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_scenario(location, scenario):
    with Campaign.new(location) as campaign:
        campaign.play(scenario)
        live = campaign.status()
    with Campaign.open(location) as campaign:
        assert campaign.status() == live
        assert campaign.run("verify").answer.entries == campaign.run("rebuild").answer.entries
        assert campaign.status() == live


def test_every_question_gets_the_same_answer_on_both_stores(table, url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table.play("""
        session start
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15
        track add Doom
        track up Doom
        note The noodle bar burns
        dispute open 2 Really?
        seat add Ana --plays Nyx
        session end
    """)
    table.campaign.run(f"backup {url}")
    lines = {
        "dispute show": "dispute show 1",
        "expect": "expect Doom value 1",
        "export": "export markdown",
        "get": "get Doom value",
        "log": "log",
        "odds": "odds roll 2d6",
        "pack check": "pack check blades",
        "refuse": "refuse track up Nobody",
        "replay": "replay",
        "search": "search noodle",
        "stats": "stats",
        "status": "status",
        "verify": "verify",
        "why": "why Doom value",
    }
    asked = [form for form in catalog.models() if not issubclass(form, Command | CliCommand | Play)]
    with Campaign.open(url) as shared:
        for form in asked:
            # A game's own questions see only the state, never the store.
            of_a_game = form.__module__.startswith("ledger.games")
            if not of_a_game and form.words not in ("backup", "post", "seat link"):
                line = lines.get(form.words, form.example)
                one, other = (
                    each.seat("Ana") if form.words == "actions" else each
                    for each in (shared, table.campaign)
                )
                assert str(one.run(line)) == str(other.run(line)), line
