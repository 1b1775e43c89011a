"""Campaigns of all games with hundreds of things, seats, secrets and corrections, of any length."""

import random
from itertools import pairwise
from pathlib import Path

from heatledger import Campaign, Refused
from ledger.corrections.faces import faces_of
from ledger.syntax.parse import parse_command
from ledger.syntax.render import render
from ledger.syntax.words import split
from ledger.writing.composing import Origin
from ledger.writing.deciding import command_of
from ledger.writing.transaction import NO_SEAT
from tests.support import moves

CASTS = [str(number) for number in range(14)]
SEATS = [f"Player{cast}" for cast in CASTS[:6]]
SESSION_LENGTH = 120
# Shares of the moves.
SEATED, SECRET, UNDONE, REROLLED, RETCONNED = 0.3, 0.02, 0.005, 0.005, 0.001
IDLE = [f"retire Owls{cast}" for cast in CASTS]
"""Before a wait of years, in which these would roll more dice than one command may."""
_TABLE = [
    *(f"seat add Player{cast} --plays Nyx{cast} --plays Pip{cast}" for cast in CASTS[:6]),
    *(f"hide Vault{CASTS[-1]}", f"hide Wanted{CASTS[-1]}", f"hide Owls{CASTS[-1]} mole"),
    f"reveal Wanted{CASTS[-1]} --to {SEATS[0]}",
]


def generate(path: Path, events: int, games=tuple(moves.GAMES)) -> list[str]:
    """Returns the lines that were played, with every die typed in so that they can be repeated."""
    rng = random.Random(1)
    lines = [*moves.setup(CASTS), *_TABLE]
    with Campaign.new(path) as campaign:
        campaign.batch(lines)
        history = campaign.history

        def record(transaction, line, origin=NO_SEAT):
            command = parse_command(line, history.state.registry)
            try:
                entry = transaction.record(command, origin=origin)
            except Refused:
                return None
            lines.append(_with_faces(command, entry, history.state.registry))
            return entry

        def move(transaction):
            line, origin = moves.move(rng, CASTS, campaign.get, games), NO_SEAT
            if (chance := rng.random()) < SECRET:
                line += " --secret"
            elif chance < SECRET + SEATED:
                origin = Origin(rng.choice(SEATS))
            entry = record(transaction, line, origin)
            if entry and (correction := _correction(rng, entry.number)):
                record(transaction, correction)

        def sessions(transaction):
            until = min(history.state.position.events + 50_000, events)
            while history.state.position.events < until:
                record(transaction, "session start")
                record(transaction, f'note "The door was left open." --to {rng.choice(SEATS)}')
                for _ in range(SESSION_LENGTH):
                    move(transaction)
                record(transaction, "session end")

        while history.state.position.events < events:
            campaign.writing(sessions)
    return lines


def _correction(rng: random.Random, latest: int) -> str | None:
    missed = f'--insert-before "track up Wanted{rng.choice(CASTS)} 1"'
    retcon = f"retcon {latest - rng.randint(1, 30)} {missed} --reason slip --apply"
    shares = UNDONE, REROLLED, RETCONNED
    return rng.choices(["undo", "reroll", retcon, None], [*shares, 1 - sum(shares)])[0]


def _with_faces(command, entry, registry) -> str:
    if command.words != "reroll":
        return render(command.with_faces(faces_of(entry.dice)))
    second = entry.revisions[0]
    faces = faces_of(second.dice)
    words = split(render(command_of(second, registry).with_faces(faces)))
    given = (pair for pair in pairwise(words) if pair[0][:2] == "--" and pair[0][2:] in faces)
    return " ".join(["reroll", *map("=".join, given)])
