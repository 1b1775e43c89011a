"""Random play of all games, with corrections and secrets: every view tells the same history."""

import random
from collections import defaultdict
from contextlib import suppress

import pytest

from heatledger import Export, Refused, Replay, RunQuery, Why
from tests.support.random_play import play_randomly, set_up
from tests.support.table import fresh_table
from tests.support.views import charted


def play_with_secrets(campaign, rng):
    set_up(campaign)
    for _ in range(6):
        play_randomly(campaign, rng, 40, corrections=True, secrets=True)
        card = rng.choice(campaign.status().things)
        entry = rng.randint(2, campaign.get("campaign", "entries"))
        lines = [f"hide {card.name}", f"hide {card.name} {rng.choice(list(card.fields))}"]
        lines += [
            f"reveal {card.name} --past",
            f"hide --entry {entry}",
            f"reveal --entry {entry}",
            "session start",
            "session end",
        ]
        for line in rng.sample(lines, 3):
            with suppress(Refused):
                campaign.do(line)


@pytest.fixture(scope="module", params=range(3))
def played(request):
    with fresh_table() as table:
        play_with_secrets(table.campaign, random.Random(request.param))
        yield table.campaign


def moves_in(entries):
    found = defaultdict(list)
    for change in (change for entry in entries for change in entry.changes):
        found[change.thing, change.field, change.other].append((change.before, change.after))
    return found


def values_of(campaign, players):
    for card in campaign.status(players=players).things:
        for field, value in card.fields.items():
            for other, now in value.items() if isinstance(value, dict) else [(None, value)]:
                yield card, field, other, now


@pytest.mark.parametrize("players", [False, True])
def test_the_log_leads_to_each_value_as_why_does(played, players):
    moves = moves_in(played.log(players=players))
    state = played.history.state
    assert len(moves) > 30
    for place, (card, field, other, now) in enumerate(values_of(played, players)):
        if not (logged := moves[card.name, field, other]) and place % 5:
            continue  # most values never move
        assert played.get(card.name, field, other, players=players) == now
        why = Why(name=card.name, field=field, other=other, all=True, players=players)
        causes = [(cause.before, cause.after) for cause in played.ask(why).changes]
        assert [(was, to) for was, to in causes if was not in (None, to)] == logged, (card, field)
        # Players do not see it move while it would give something hidden away.
        if not (players and state.kind(state.named(card.name)).field(field).follows_participants):
            steps = [value for move in logged for value in move] + [now]
            assert steps[1::2] == steps[2::2], (card.name, field)


@pytest.mark.parametrize("players", [False, True])
def test_replay_charts_and_tables_are_the_log(played, players):
    log = played.log(players=players)
    moves = moves_in(log)
    assert played.ask(Replay(players=players)) == log
    assert played.log(last=25, players=players) == log[-25:]
    charts = charted(played, players)
    assert charts
    for (thing, field), values in charts.items():
        logged = moves[thing, field, None]
        assert values == [logged[0][0], *(after for _, after in logged)]
    sql = "SELECT thing, field, other, was, became FROM changes ORDER BY rowid"
    rows = played.ask(RunQuery(sql=sql, players=players)).rows
    changes = (change for entry in log for change in entry.changes)
    assert rows == [[c.thing, c.field, c.other, c.before, c.after] for c in changes]


def test_the_log_is_that_of_a_campaign_played_without_its_slips(played):
    with fresh_table() as clean:
        clean.play(played.ask(Export(format="play", gm=True)).text)
        for players in (False, True):
            ours, theirs = (each.log(players=players) for each in (clean.campaign, played))
            assert moves_in(ours) == moves_in(theirs)


def test_players_see_no_change_that_the_gm_does_not(played):
    for_the_gm = moves_in(played.log())
    for key, moves in moves_in(played.log(players=True)).items():
        # A node that is hidden later never counted for them.
        assert key[1] == "nodes" or set(moves) <= set(for_the_gm[key]), key
