"""What `search` and `stats` keep between commands never changes an answer."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

from heatledger import Campaign, Refused
from heatledger.app.context import Caller
from heatledger.app.execute import execute
from heatledger.app.queries.search import Search
from heatledger.app.queries.stats import Stats
from projections.cache.summaries import Summaries
from projections.search.spelling import words_in
from projections.view import View
from tests.support.meddling import meddle
from tests.support.packs import add, with_steps
from tests.support.random_play import play_randomly, set_up

HACK = "grid intrude Nyx Door --aggression 3 --roll 10 --die 5 --firewall 1\n"


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(Summaries, "block", 4)


@pytest.fixture
def read_from(monkeypatch):
    """The first entry of each stretch that is read from now on."""
    firsts, log = [], View.log

    def noting(view, span, detail):
        firsts.extend([span.first] if span.first != span.last else [])
        return log(view, span, detail)

    monkeypatch.setattr(View, "log", noting)
    return firsts


def cache_files(pattern="*"):
    return sorted(Path(os.environ["HEATLEDGER_CACHE"]).glob(f"tables/*/{pattern}"))


def found(campaign, text, **options):
    return [hit.lines for hit in campaign.ask(Search(text=text, **options)).entries]


def told(entry):
    first = entry.first_told
    standing = entry.id, entry.void, entry.secret, entry.clock, entry.lines, entry.quoted
    return *standing, first.command or entry.command, first.lines


def holds(entry, start):
    first = entry.first_told
    remarks = entry.label or first.label or "", entry.note or first.note or ""
    words = words_in(" ".join([*entry.lines, *entry.quoted, *first.lines, *remarks]))
    return not entry.inserted and any(word.startswith(start.encode()) for word in words)


@pytest.mark.parametrize("players", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_answers_are_those_of_the_log_whatever_is_kept(campaign, monkeypatch, seed, players):
    rng = Random(seed)
    set_up(campaign)
    for turn in range(12):
        play_randomly(campaign, rng, rng.randrange(4))
        for _ in range(rng.randint(1, 4)):
            meddle(campaign, rng)
        at = None if turn % 4 else rng.choice(campaign.log(last=10, players=players)).id
        start = rng.choice(["e", "spare", "extra", "nyx", "hidden"])
        asked = {"at": at, "players": players}
        hits = campaign.ask(Search(text=start, last=rng.choice([2, 999]), **asked))
        with campaign.reading():
            due = [told(each) for each in campaign.view(at, players).log() if holds(each, start)]
        assert list(map(told, hits.entries)) == (due[-2:] if hits.more else due)
        figures = campaign.ask(Stats(**asked))
        with monkeypatch.context() as patch:
            patch.setattr(Summaries, "block", 10_000)
            patch.setattr(View, "nameless", lambda view: view)
            assert figures == campaign.ask(Stats(**asked))


@pytest.mark.parametrize("players", [False, True])
def test_a_rename_makes_nothing_be_read_again(grid_table, read_from, players):
    campaign = grid_table.campaign
    grid_table.play(HACK * 3 + "note Filler\n" * 15)
    hits = len(found(campaign, "nyx door", players=players))
    campaign.ask(Stats(players=players))
    campaign.do('rename Nyx "Zoë O\'Hara 🎲"')
    read_from.clear()
    assert found(campaign, "nyx door", players=players) == []
    for text in ("zoe door", "o'hara door", "🎲 door"):
        assert len(found(campaign, text, players=players)) == hits >= 3
    assert campaign.ask(Stats(players=players)).attempts[0].character == "Zoë O'Hara 🎲"
    assert set(read_from) == {21}


def test_a_search_reads_back_only_until_it_has_enough(table, read_from):
    table.play("note cat\n" * 100)
    assert len(found(table.campaign, "cat", last=3)) == 3
    assert min(read_from) > 80


def test_an_undo_is_counted_from_near_by(table, read_from):
    table.play("roll d6\n" * 63)
    table.campaign.ask(Stats())
    read_from.clear()
    table.play("undo")
    table.campaign.ask(Stats())
    assert min(read_from) == 61


def test_what_is_hidden_later_leaves_the_players_cache(table):
    table.play("note Filler\n" * 9 + "note walrus --label it\n" + "note Filler\n" * 9)
    assert found(table.campaign, "walrus", players=True)
    assert any(b"walrus" in file.read_bytes() for file in cache_files("players*"))
    table.play("hide --entry it")
    assert found(table.campaign, "filler", last=1, players=True)
    assert not any(b"walrus" in file.read_bytes() for file in cache_files("players*"))


def test_hiding_a_thing_that_went_backstage_again_takes_away_its_stand_in(table):
    table.play("grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15")
    table.play(f"grid device Door --firewall d4\nsession start\n{HACK}undo\n" + "note Filler\n" * 4)
    assert ["Something hidden rolls."] in found(table.campaign, "something", players=True)
    table.play("hide Nyx")
    assert found(table.campaign, "something", players=True) == []


def test_a_stat_that_was_hidden_and_then_removed_is_not_found(table):
    table.play("add character Kira --stat dex=3 --stat luck=1 --public\nhide Kira dex")
    table.play("adjust Kira luck 7 --reason walrus\n" + "note Filler\n" * 4)
    assert found(table.campaign, "walrus", players=True)
    table.play("hide Kira luck\nedit Kira --stat luck=none")
    assert found(table.campaign, "walrus", players=True) == []


@pytest.mark.parametrize("repair", ["retcon it --drop --reason slip --apply", "undo\n" * 6])
def test_a_node_whose_adding_no_longer_stands_is_not_found_in_the_past(table, repair):
    table.play("nodes program Relais --alert 3 --interception 2 --public")
    table.play("nodes node Relais Walrus --vigilance 1 --threat 1 --label it")
    table.play("note Filler\n" * 5)
    then = table.campaign.log(last=1)[0].id
    assert found(table.campaign, "walrus", players=True)
    table.play(repair)
    assert found(table.campaign, "walrus", players=True, at=then) == []


def test_a_word_or_sign_that_is_only_partly_a_name_is_found(table):
    add(table.campaign, with_steps('say(f"{who}s Hund und Ex{who.boss}, ({who.boss})")'))
    table.play("t unit Bo🎲\nt unit Ann --boss Bo🎲\nt go Ann\n" + "note Filler\n" * 4)
    for text in ("anns", "anns hund", "exbo", "hund 🎲)"):
        assert len(found(table.campaign, text)) == 1
    assert found(table.campaign, "annt") == []


@pytest.mark.parametrize(
    "damage", [lambda data: data.replace(b"walrus", b"walnut"), lambda data: bytes(len(data))]
)
def test_damage_that_the_file_system_does_not_notice_changes_no_answer(table, damage):
    table.play("note walrus\n" * 9)
    before = found(table.campaign, "walrus")
    [file] = cache_files("*.sqlite")
    was = file.stat()
    file.write_bytes(damage(file.read_bytes()))
    os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert found(table.campaign, "walrus") == before and len(before) == 9


def test_rebuild_drops_the_caches_of_seats_too(table):
    table.play("seat add Ann\n" + "note walrus\n" * 9)
    assert execute(table.campaign, Search(text="walrus"), Caller("Ann", seat="Ann")).answer.entries
    assert cache_files("seat-*.sqlite")
    table.campaign.run("rebuild")
    assert not cache_files("*.sqlite")


def test_a_play_file_that_fails_leaves_nothing_in_the_cache(table):
    table.play("note Filler\n" * 9 + "search filler")
    with pytest.raises(Refused):
        table.play("note walrus\n" * 9 + "search walrus\nexpect campaign session 9")
    assert not any(b"walrus" in file.read_bytes() for file in cache_files())


def test_readers_and_writers_at_once_each_find_their_own_entry(campaign, tmp_path):
    def write_and_find(word):
        with Campaign.open(tmp_path / "test.campaign") as own:
            own.do(f"note {word}")
            return found(own, word)

    words = [f"word{letter}" for letter in "abcdefghijkl"]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(write_and_find, words)) == [[[word]] for word in words]
