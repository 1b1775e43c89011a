"""What holds for any play, over all games in one campaign."""

import random
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from heatledger import BadUsage, Campaign, Rebuild, Refused, Verify, Why
from ledger.corrections.faces import faces_of
from ledger.history.snapshot import freeze
from ledger.syntax.render import render
from ledger.writing.deciding import command_of
from tests.support.random_play import next_line, play_randomly, set_up, values
from tests.support.table import fresh_table

seeds = st.integers(0, 2**32).map(random.Random)
few = settings(max_examples=10)
BOUNDS = {
    "grid.runner": {"heat": range(10**6), "purge-left": range(301)},
    "grid.device": {"health": range(7)},
    "chrome.system": {"alert": range(4)},
    "chrome.hacker": {"layer": range(5), "trace": range(3)},
    "slice.slicer": {"step": range(6), "wounds": range(5), "fatigue": range(4)},
    "nodes.runner": {"focus": range(10**6), "credits": range(10**6)},
}


def things(campaign):
    return [thing for thing in campaign.history.state.things.values() if not thing.void]


def typed(step, campaign):
    """The line that repeats an entry, with all its dice."""
    return render(command_of(step, campaign.catalog.registry).with_faces(faces_of(step.dice)))


@given(seeds)
@few
def test_bounds_hold_refusals_store_nothing_and_the_live_state_equals_a_rebuild(rng):
    with fresh_table() as table:
        campaign = table.campaign
        set_up(campaign)
        earlier = []
        for _ in range(150):
            # An old line, out of its moment, is often one that the rules refuse.
            earlier.append(next_line(campaign, rng))
            line = rng.choice(earlier) if rng.random() < 0.3 else earlier[-1]
            before = freeze(campaign.history.state), campaign.history.store.count()
            try:
                campaign.do(line)
            except (Refused, BadUsage):
                campaign.history.refresh()
                assert (freeze(campaign.history.state), campaign.history.store.count()) == before
        for card in campaign.status().things:
            for field, allowed in BOUNDS.get(card.kind, {}).items():
                assert card.fields[field] in allowed
            assert all(0 <= keys <= 4 for keys in card.fields.get("keys", {}).values())
        live = freeze(campaign.history.state)
        campaign.ask(Rebuild())
        assert freeze(campaign.history.state) == live
        campaign.ask(Verify())


@given(seeds)
@few
def test_undo_gives_exactly_the_earlier_state_and_redo_the_later(rng):
    with fresh_table() as table:
        campaign = table.campaign
        set_up(campaign)
        play_randomly(campaign, rng, 60, corrections=True)
        states = [repr(things(campaign))]
        while len(states) < 15:
            if play_randomly(campaign, rng, 1):
                states.append(repr(things(campaign)))
        for earlier in states[-2::-1]:
            campaign.do("undo")
            assert repr(things(campaign)) == earlier
        for later in states[1:]:
            campaign.do("redo")
            assert repr(things(campaign)) == later


@given(seeds)
@few
def test_at_equals_what_the_table_saw_then(rng):
    with fresh_table() as table:
        campaign = table.campaign
        set_up(campaign)
        seen = {}
        for _ in range(12):
            play_randomly(campaign, rng, 25, corrections=True, secrets=True)
            seen[campaign.get("campaign", "entries")] = values(campaign)
        with Campaign.open(campaign.history.store.name) as other:
            assert {number: values(other, at=number) for number in seen} == seen
        campaign.ask(Verify())


@given(seeds)
@few
def test_a_retcon_equals_a_new_campaign_played_with_the_corrected_line(rng):
    with fresh_table() as table, fresh_table() as fresh:
        campaign = table.campaign
        set_up(campaign)
        numbers = [receipt.number for receipt in play_randomly(campaign, rng, 50)]
        lines = {entry.number: [typed(entry, campaign)] for entry in campaign.history.entries(2)}
        for target in rng.sample(numbers, 12):
            new = lines[rng.choice(numbers)][-1:]
            quoted = '"' + "".join(new).replace('"', '""') + '"'
            change, corrected = rng.choice(
                [
                    ("--drop", []),
                    (f"--with {quoted}", new),
                    (f"--insert-before {quoted}", new + lines[target]),
                ]
            )
            with suppress(Refused, BadUsage):
                done = campaign.do(f"retcon {target} {change} --reason x --apply")
                # A new campaign refuses the faces that a retcon leaves unused.
                entry = next(campaign.history.entries(done.number))
                if done.dice or entry.unused.keys() & entry.redecided.keys():
                    campaign.do("undo")
                else:
                    lines[target] = corrected
        fresh.campaign.batch(line for listed in lines.values() for line in listed)
        assert values(fresh.campaign) == values(campaign)


@given(seeds)
@settings(max_examples=4)
def test_the_changes_in_why_lead_to_the_value(rng):
    with fresh_table() as table:
        campaign = table.campaign
        set_up(campaign)
        play_randomly(campaign, rng, 300, corrections=True)
        for card in rng.sample(campaign.status().things, 9):
            for field, value in card.fields.items():
                for other, now in value.items() if isinstance(value, dict) else [(None, value)]:
                    ask = Why(name=card.name, field=field, other=other, all=True)
                    changes = campaign.ask(ask).changes
                    steps = [step for c in changes for step in (c.before, c.after)] + [now]
                    assert steps[1::2] == steps[2::2], (card.name, field)
                    recent = campaign.ask(ask.model_copy(update={"all": False})).changes
                    assert recent == changes[-len(recent) :]
