"""A tail that is kept from one commit to the next reads as a fresh log does."""

import random
from contextlib import suppress

import pytest

from heatledger import Refused
from projections.log.projection import Projection
from projections.values import EVERYTHING, Audience, Span
from projections.view import Tail
from tests.support import random_play

SIZE = 15


def of_secrets(rng, last):
    name = rng.choice(["NyxA", "SlateA", "DoorA", "PipA", "OwlsA", "WantedA"])
    return rng.choice(
        [
            *(f"hide {name}", f"reveal {name}", f"reveal {name} --past", f"reveal {name} --to Ana"),
            *("hide NyxA heat", "reveal NyxA heat", f"rename {name} Was{name}"),
            *(f"{verb} --entry {last - rng.randint(0, 5)}" for verb in ("hide", "reveal")),
            *(f"rename Was{name} {name}", "note psst --to Ana", f"dispute open {last} why"),
        ]
    )


@pytest.mark.parametrize("seed", range(2))
def test_it_follows_play_secrets_and_corrections(campaign, seed):
    rng = random.Random(seed)
    random_play.set_up(campaign)
    seat = campaign.do("seat add Ana --plays NyxA").number
    tails = {each: Tail(SIZE, EVERYTHING) for each in (Audience.GM, Audience(True, seat))}
    for _ in range(50):
        with suppress(Refused):
            if rng.random() < 0.4:
                campaign.do(of_secrets(rng, campaign.get("campaign", "entries")))
            else:
                random_play.play_randomly(campaign, rng, rng.randint(1, 3), True, True)
        with campaign.reading():
            for audience, tail in tails.items():
                fresh = campaign.view(players=audience).log(Span(latest=SIZE, backwards=True))
                assert campaign.view(players=audience).latest(tail) == list(fresh)


def test_after_plain_play_it_reads_only_what_is_new(campaign, monkeypatch):
    tail, read, project = Tail(SIZE, EVERYTHING), [], Projection.project

    def noted(self, span, detail):
        read.append(span.first)
        return project(self, span, detail)

    monkeypatch.setattr(Projection, "project", noted)
    for line in ("note one", "track add Dread --public", "track up Dread", "rename Dread Fear"):
        campaign.do(line)
        with campaign.reading():
            campaign.view(players=True).latest(tail)
    assert read == [1, 3, 4, 1]
