"""Two properties of every output for players: it holds no secret's words, and is the same
whether or not secrets without a public effect exist."""

import random
import re
from contextlib import suppress

import pytest

from heatledger import BadUsage, Refused
from ledger.built_in import BUILT_IN
from ledger.kit.commands import Create
from ledger.kit.things import Thing
from ledger.syntax.parse import parse_command
from ledger.syntax.words import quote
from tests.support import moves
from tests.support.players_eyes import (
    PLAYERS_FORMATS,
    all_that_players_see,
    answer,
    exported,
    seen_without_chance,
)
from tests.support.repository import ROOT
from tests.support.table import fresh_table

MARK = "Zqxj"
NIGHT = (ROOT / "tests/support/night.play").read_text("utf-8").splitlines()


def marked(line):
    """Its free text, unless the quotes hold something that has a grammar."""
    planted = re.sub(r'"[^"]*"', f'"{MARK} words"', line)
    with suppress(BadUsage):
        parse_command(planted, BUILT_IN)
        return planted
    return line


def with_marked_parts(line):
    """Capitalised words that name no thing are parts of one, such as the nodes of a program."""
    return re.sub(r"\b[A-Z][a-z]+\b", rf"\g<0>{MARK}", line)


class Schemer:
    """Plays all games with a public cast and a hidden one, and marks every word it keeps secret."""

    def __init__(self, campaign, rng):
        self.campaign, self.rng = campaign, rng
        self.public, self.secret = [], []
        for line in moves.setup(["A"]):
            creates = isinstance(campaign.parse(line).request, Create)
            campaign.do(f"{line} --public" if creates and rng.random() < 0.5 else line)
        for line in moves.setup([f"{MARK}Prep"]):  # backstage, and never named in play
            campaign.do(line if line.startswith("pack") else marked(with_marked_parts(line)))
        for line in moves.setup([MARK]):
            line = line if line.startswith("pack") else marked(with_marked_parts(line))
            creates = isinstance(campaign.parse(line).request, Create)
            campaign.do(f"{line} --secret" if creates else line)
        campaign.do(f'session start "{MARK} title" --secret --note {MARK}')

    def attempt(self, line, kept=None):
        with suppress(Refused):
            receipt = self.campaign.do(line)
            if kept is not None:
                kept.append(receipt.number)
            return receipt

    def move(self, cast):
        return moves.move(self.rng, [cast], self.campaign.get)

    def envelope(self):
        return f"--note {MARK}note --label {MARK}{self.rng.getrandbits(32)}"

    def open_play(self):
        line = self.move("A")
        if not self.attempt(line, self.public) and "--by" not in line:
            self.attempt(with_marked_parts(line))

    def secret_play(self):
        self.attempt(f"{marked(self.move('A'))} --secret {self.envelope()}", self.secret)

    def hidden_play(self):
        if MARK in (line := self.move(MARK)):
            self.attempt(f"{marked(with_marked_parts(line))} {self.envelope()}", self.secret)

    def mixed_play(self):
        names = list(re.finditer(r"(?<=[a-z])A\b", line := self.move("A")))
        if len(names) > 1:
            at = self.rng.choice(names).start()
            self.attempt(f"{marked(line[:at] + MARK + line[at + 1 :])} {self.envelope()}")

    def second_thoughts(self):
        if note := self.attempt(f'note "{MARK} blurted out" {self.envelope()}'):
            self.campaign.do(f"hide --entry {note.number} --note {MARK}")

    def correct_secret(self):
        if self.secret:
            entry, why = self.rng.choice(self.secret[-4:]), f"--reason {MARK} --apply"
            replacement = quote(f"note {MARK}new --secret")
            line = self.rng.choice(
                [
                    f"reroll {entry} --note {MARK}",
                    f"retcon {entry} --drop {why}",
                    f"retcon {entry} --with {replacement} {why}",
                    f"retcon {entry} --insert-before {replacement} {why}",
                    f"dispute open {entry} {MARK}challenge",
                ]
            )
            if (receipt := self.attempt(line)) and line.startswith("dispute"):
                self.attempt(f"dispute settle {receipt.events[0].dispute} {MARK}ruling")

    def correct_in_secret(self):
        if self.public:
            how = self.rng.choice(["--with", "--insert-before"])
            entry, line = self.rng.choice(self.public[-4:]), quote(f"note {MARK}instead")
            self.attempt(f"retcon {entry} {how} {line} --reason {MARK} --secret --apply")

    def correct_openly(self):
        if self.public:
            entry = self.rng.choice(self.public[-4:])
            lines = [f"reroll {entry}", f"retcon {entry} --drop --reason slip --apply"]
            self.attempt(self.rng.choice([*lines, f"dispute open {entry} really"]))

    def correct_revealed(self):
        if note := self.attempt("note told --secret"):
            self.campaign.do(f"reveal --entry {note.number}")
            for line, flag in ((f"note {MARK}", "--secret"), (f"note {MARK} --secret", "")):
                self.campaign.do(f'retcon {note.number} --with "{line}" --reason r --apply {flag}')

    def hide_correction(self):
        if note := self.attempt("note told"):
            line = f'retcon {note.number} --with "note {MARK}" --reason {MARK} --apply'
            self.campaign.do(f"hide --entry {self.campaign.do(line).number}")

    def take_back(self):
        if receipt := self.attempt(f"note {MARK}undone --secret"):
            self.campaign.batch(
                [f"undo --note {MARK}", f"redo --note {MARK}"][: receipt.number % 3]
            )

    def hide_field(self):
        card = self.rng.choice(self.campaign.status(players=True).things)
        numbers = [name for name, value in card.fields.items() if isinstance(value, int)]
        if numbers and self.attempt(f"hide {card.name} {(field := self.rng.choice(numbers))}"):
            self.attempt(f"adjust {card.name} {field} 1 --reason {MARK} {self.envelope()}")

    def unmask(self):
        name = f"Stranger{self.rng.getrandbits(32)}"
        self.campaign.batch(
            [
                f"grid device {MARK}{name} --secret --note {MARK}",
                f"grid grant WardenA {MARK}{name} 1",
                "note meanwhile",
                f"rename {MARK}{name} {MARK}{name}2 --note {MARK}",
                f"rename {MARK}{name}2 {name}",
                f"reveal {name}",
            ]
        )

    def stay_masked(self):
        name = f"Visitor{self.rng.getrandbits(32)}"
        self.campaign.batch(
            [
                f"grid device {name} --public",
                f"hide {name}",
                f"grid damage {name} 1 {self.envelope()}",
                f"note {MARK} --about {name}",
                f"adjust {name} health 3 --reason {MARK}",
                f"reveal {name}",
            ]
        )

    def play(self, turns):
        often = [self.open_play, self.secret_play, self.hidden_play, self.mixed_play] * 6
        corrections = [self.correct_secret, self.correct_in_secret, self.correct_openly] * 2
        rare = [self.second_thoughts, self.take_back, self.hide_field, self.unmask]
        rare += [self.correct_revealed, self.hide_correction, self.stay_masked]
        acts = [*corrections, *rare, *self.rng.choices(often + corrections, k=turns)]
        self.rng.shuffle(acts)
        for act in acts:
            act()


@pytest.mark.parametrize("format", PLAYERS_FORMATS)
def test_a_secret_note_is_in_no_export_for_the_players(night, format):
    assert "sold them out" in exported(night, format, gm=True)
    for session in (None, 1):
        text = exported(night, format, session)
        assert "Rain on the skybridge" in text and "sold them out" not in text


@pytest.mark.parametrize("seed", range(2))
def test_no_marker_reaches_the_players(campaign, seed):
    Schemer(campaign, random.Random(seed)).play(130)
    live_seed = campaign.history.state.position.seed
    seen = all_that_players_see(campaign)

    leaks = {
        source: found
        for source, text in seen.items()
        if (found := re.findall(f"(?i).{{0,80}}(?:{MARK}|{live_seed}).{{0,40}}", text)[:2])
    }
    assert not leaks, "\n".join(f"{source}: {found}" for source, found in leaks.items())
    assert not campaign.run(f"search {MARK} --players").answer.entries
    assert campaign.run(f"search {MARK}").answer.entries
    for format in PLAYERS_FORMATS:
        for_the_gm = exported(campaign, format, gm=True)
        assert MARK in for_the_gm and live_seed not in for_the_gm
        assert "NyxA" in seen[f"export {format}"]


@pytest.mark.parametrize("game", moves.GAMES)
def test_play_against_hidden_things_names_only_the_characters(campaign, game):
    rng, actors = random.Random(1), set()
    campaign.batch(map(with_marked_parts, moves.GAMES[game].setup("A")))
    for _ in range(40):
        line = with_marked_parts(moves.GAMES[game].move(rng, "A", campaign.get))
        with suppress(Refused):
            events = campaign.do(line.replace(f"{MARK} --guest", " --guest")).events
            actors |= {e.thing for e in events if e.succeeded() is not None and not e.outside_runs}
    for thing in campaign.history.state.all(Thing)[1:]:
        if thing.id not in actors:
            campaign.batch([f"hide {thing.name}", f"rename {thing.name} {MARK}{thing.id}"])

    log = "".join(exported(campaign, "markdown", detail=each) for each in ("story", "full"))

    assert MARK not in log + answer(campaign, "replay --players")
    assert ("'s run" in log) == bool(actors)


TRACELESS = [
    'note "a plot" --secret --label plot{n}',
    "roll {n}d10 --secret",
    "roll 2d6 --by Nyx --secret",
    "roll {n}d6 --by Ghost",
    "grid intrude Ghost Turret --aggression 1 --fail --die 1",
    "grid intrude Ghost Vault --aggression 3",
    "grid grant Nyx Cellar {keys}",
    "track up Betrayal",
    "track add Doom{n} --secret --start 5 --decay 1 --every 1h",
    "note x --secret\nundo",
    "roll d20 --secret\nreroll",
    'roll d8 --secret --label old{n}\nretcon old{n} --with "roll d4" --reason r --apply',
    "rename Betrayal Treason\nrename Treason Betrayal",
    "note x --secret --label asked{n}\ndispute open asked{n} why",
    "hide Ghost heat\nreveal Ghost heat",
]


def view_of_night(extras):
    with fresh_table() as table:
        lines = "\n".join(line for pair in zip(NIGHT, extras, strict=True) for line in pair)
        number = lines.partition("dispute open last")[0].count("dispute open") + 1
        table.play(lines.replace("dispute settle 1", f"dispute settle {number}"))
        return seen_without_chance(table.campaign, searches=["plot", "Nyx"])


def test_secrets_without_a_public_effect_leave_no_trace():
    rng, extras = random.Random(5), [""] * len(NIGHT)
    start = NIGHT.index("track add Betrayal --secret --start 3 --decay 1")
    extras[start] = (
        "grid runner Ghost --logic 9 --instinct 9 --hacking 9 --coding 9 --secret\n"
        "grid device Cellar --secret"
    )
    # Not before an entry that is about the latest one, nor after the Turret is bricked.
    bricked = next(n for n, line in enumerate(NIGHT) if line.startswith("grid use"))
    for n in range(start + 1, len(NIGHT)):
        if not "".join(NIGHT[n + 1 : n + 2]).startswith(("undo", "reroll")):
            fit = [line for line in TRACELESS if n < bricked or "Turret" not in line]
            extras[n] = "\n".join(rng.sample(fit, 4)).format(n=n, keys=n % 3)

    # It changes how the public `wait` turns out, for hidden things alone.
    extras[start] += "\ntrack up Betrayal 9 --label deep"
    extras[-1] += "\nretcon deep --drop --reason r --apply"

    with_secrets, without = view_of_night(extras), view_of_night([""] * len(NIGHT))

    for source, text in without.items():
        assert with_secrets[source] == text, source
