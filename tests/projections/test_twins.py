"""Two campaigns that differ only in secrets, numbers as well as words, are one to the players."""

import random
import re
from contextlib import suppress

import pytest

from heatledger import BadUsage, Refused
from ledger.corrections.faces import faces_of
from ledger.history.snapshot import copy
from ledger.history.timeline import Timeline
from ledger.kit.commands import Create
from ledger.kit.decision import Decision
from ledger.kit.dice import Die
from ledger.syntax.parse import parse_command
from ledger.syntax.render import render
from ledger.syntax.words import quote
from ledger.writing.deciding import decide
from tests.support import moves
from tests.support.players_eyes import seen_without_chance
from tests.support.table import fresh_table


def tried(campaign, line, rng):
    """The line with every face typed in and its events, or None if it is refused."""

    def roll(name, sides, without):
        return Die(
            name, sides, rng.choice([n + 1 for n in range(sides) if n + 1 not in without]), "table"
        )

    with campaign.reading(), suppress(Refused, BadUsage):
        past, command = campaign.timeline(), parse_command(line, campaign.catalog.registry)
        decision = Decision(copy(past.state()), past.last + 1, Timeline(past.history), False)
        decide(command, decision, roll)
        return render(command.with_faces(faces_of(decision.dice.rolled))), decision.events
    return None


class Plotter:
    """One twin's secrets. None has a public effect."""

    def __init__(self, campaign, seed):
        self.campaign, self.rng, self.cast = campaign, random.Random(seed), f"Z{seed}"
        self.entries = []
        for line in moves.setup([self.cast]):
            creates = isinstance(parse_command(line, campaign.catalog.registry), Create)
            campaign.do(f"{line} --secret" if creates else line)
        campaign.do(f"grid device Safe{seed} --firewall d12 --secret")
        self.safe = f"Safe{seed}"

    def plot(self):
        rng = self.rng
        for _ in range(rng.randint(0, 3)):
            with suppress(Refused):
                rng.choice([self.move, self.move, self.aside, self.correct])()

    def move(self):
        line = moves.move(self.rng, [self.cast], self.campaign.get)
        # A mole would roll during a public wait, and take the faces that are typed for both.
        found = self.cast in line and "mole" not in line and tried(self.campaign, line, self.rng)
        if found and all(event.type != "clock.moved" for event in found[1]):
            self.entries.append(self.campaign.do(found[0]).number)

    def aside(self):
        n = self.rng.randint(1, 9)
        lines = [f"note plot{n}", f"roll {n}d6 --by NyxA", f"adjust Dread value {n} --reason r{n}"]
        self.entries.append(self.campaign.do(f"{self.rng.choice(lines)} --secret").number)
        if n < 3:
            self.campaign.do("undo")

    def correct(self):
        if self.entries:
            entry = self.rng.choice(self.entries[-5:])
            retcon = f"retcon {entry} --reason r --apply"
            lines = [f"reroll {entry}", f"dispute open {entry} why", f"{retcon} --drop"]
            self.campaign.do(
                self.rng.choice([*lines, f'{retcon} --insert-before "note x --secret"'])
            )

    def be_attacked(self, faces):
        firewall = self.rng.randint(1, 12)
        return f"grid intrude Kit {self.safe} -a 3 {faces} --firewall {firewall}"


def play_both(twins, rng):
    campaigns = [twin.campaign for twin in twins]
    labels = []
    for turn in range(50):
        for twin in twins:
            twin.plot()
        chance, lines = rng.random(), None
        found = tried(campaigns[0], moves.move(rng, ["A"], campaigns[0].get), rng)
        if chance < 0.1:
            faces = f"--roll {rng.randint(1, 100)} --die {rng.randint(1, 8)}"
            lines = [twin.be_attacked(faces) for twin in twins]
        elif chance < 0.25 and labels and found:
            how = rng.choice(
                ["--drop", *(f"{way} {quote(found[0])}" for way in ("--with", "--insert-before"))]
            )
            line = f"retcon {rng.choice(labels[-6:])} {how} --reason slip"
            with suppress(Refused):
                if not any(each.run(line).answer.sample_dice for each in campaigns):
                    lines = [f"{line} --apply"] * 2
        elif chance < 0.3 and labels:
            lines = [f"dispute open {rng.choice(labels)} really"] * 2
        elif found:
            labels.append(f"move{turn}")
            lines = [f"{found[0]} --label {labels[-1]}"] * 2
        for campaign, line in zip(campaigns, lines or (), strict=False):
            campaign.batch([line, "undo"] if 0.3 <= chance < 0.36 else [line])


@pytest.mark.parametrize("seed", [0])
def test_players_cannot_tell_them_apart(seed):
    with fresh_table() as one, fresh_table() as other:
        twins = []
        for number, table in enumerate((one, other)):
            table.play("track add Dread --decay 1\nhide Dread value")
            twins.append(Plotter(table.campaign, 2 * seed + number))
            table.play("note hush --secret\n" * number)
            table.play("grid runner Kit --logic 20 --instinct 20 --hacking 20 --coding 9")
            table.campaign.batch([*moves.setup(["A"]), "session start"])
        play_both(twins, random.Random(seed))
        seen = [seen_without_chance(twin.campaign, ["plot", "NyxA"]) for twin in twins]
        assert seen[0].keys() == seen[1].keys()
        for source in seen[0]:
            ours, theirs = (re.split(r"\n|(?<=\}), ", texts[source]) for texts in seen)
            assert ours == theirs, source
