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
from ledger.kit.things import Thing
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

    def scene(self, faces):
        firewall = self.rng.randint(1, 12)
        return f"grid intrude Kit {self.safe} -a 3 {faces} --firewall {firewall}"


def play_both(twins, rng, games=tuple(moves.GAMES), turns=50, ways=("--with", "--insert-before")):
    campaigns = [twin.campaign for twin in twins]
    labels = []
    for turn in range(turns):
        for twin in twins:
            twin.plot()
        chance, lines = rng.random(), None
        found = tried(campaigns[0], moves.move(rng, ["A"], campaigns[0].get, games), rng)
        if chance < 0.1:
            faces = f"--roll {rng.randint(1, 100)} --die {rng.randint(1, 8)}"
            lines = [twin.scene(faces) for twin in twins]
        elif chance < 0.25 and labels and found:
            how = rng.choice(["--drop", *(f"{way} {quote(found[0])}" for way in ways)])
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


def assert_alike(campaigns):
    seen = [seen_without_chance(campaign, ["plot", "NyxA"]) for campaign in campaigns]
    assert seen[0].keys() == seen[1].keys()
    for source in seen[0]:
        ours, theirs = (re.split(r"\n|(?<=\}), ", texts[source]) for texts in seen)
        assert ours == theirs, source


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
        assert_alike([twin.campaign for twin in twins])


def detour(campaign, rng, name):
    """Work on a thing that the players do not know of, which leaves it as it was."""
    n, fields = rng.randint(1, 9), campaign.status(name).things[0].fields
    field = rng.choice(["health", "heat", "value", "alert", "strain", "noise", "wounds", "focus"])
    lines = [
        [f'note "plot {n}" --about {name} --label plot{rng.getrandbits(32)}'],
        [f"rename {name} Plot{n}", f"rename Plot{n} {name}"],
        [f"retire {name}", f"restore {name}"],
        [f"roll {n}d6 --by {name} --secret", "reroll"],
        [f"hide {name}", "undo"],
        [f"note plot --about {name}", "undo", "redo"],
    ]
    if field in fields and not name.startswith(("Fuse", "Owls")):
        lines += [[f"adjust {name} {field} {to} --reason plot{n}" for to in (1, fields[field])]] * 4
    with suppress(Refused):
        before = copy(campaign.history.state).things
        done = campaign.batch(rng.choice(lines))
        if campaign.history.state.things != before:
            campaign.batch(["undo"] * len(done))


class Preparer:
    """One twin's preparation: its own way to the cast that comes on, and a cast that never does."""

    def __init__(self, campaign, seed, games):
        self.campaign, self.rng = campaign, random.Random(seed)
        for cast in ("A", f"Z{seed}"):
            campaign.batch([line for game in games for line in moves.GAMES[game].setup(cast)])
        campaign.do("grid runner Kit --logic 20 --instinct 20 --hacking 20 --coding 9 --public")
        for _ in range(5 * len(games)):
            self.plot()

    def plot(self):
        unknown = [t.name for t in self.campaign.history.state.all(Thing) if t.is_unknown]
        for name in self.rng.sample(unknown, self.rng.randint(0, 2)):
            detour(self.campaign, self.rng, name)

    def scene(self, faces):
        """Kit has a past that is the same for both, and a further one that is not."""
        self.campaign.do("hide Kit")
        detour(self.campaign, self.rng, "Kit")
        return "reveal Kit"


@pytest.mark.parametrize(("seed", "games"), [(0, ("grid", "packs"))])
def test_nor_can_they_tell_how_things_were_prepared(seed, games):
    with fresh_table() as one, fresh_table() as other:
        twins = [
            Preparer(each.campaign, 2 * seed + n, games) for n, each in enumerate((one, other))
        ]
        for twin in twins:
            twin.campaign.do("session start")
        # An action that is put in earlier would make later preparation a public change.
        play_both(twins, random.Random(seed), games, 8 * len(games), ways=())
        assert any(thing.unseen_past for thing in one.campaign.history.state.all(Thing))
        assert_alike([twin.campaign for twin in twins])
