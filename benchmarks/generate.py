"""Campaigns of all games with hundreds of things, of any length."""

import random
from pathlib import Path

from heatledger import Campaign, Refused
from ledger.corrections.faces import faces_of
from ledger.syntax.parse import parse_command
from ledger.syntax.render import render
from tests.support import moves

CASTS = [str(number) for number in range(14)]
SESSION_LENGTH = 120
UNDO_SHARE = 0.005
IDLE = [f"retire Owls{cast}" for cast in CASTS]
"""Before a wait of years, in which these would roll more dice than one command may."""


def generate(path: Path, events: int, games=tuple(moves.GAMES)) -> list[str]:
    """Returns the lines that were played, with every die typed in so that they can be repeated."""
    rng = random.Random(1)
    lines = moves.setup(CASTS)
    with Campaign.new(path) as campaign:
        campaign.batch(lines)
        history = campaign.history

        def record(transaction, line):
            command = parse_command(line, history.state.registry)
            try:
                entry = transaction.record(command)
            except Refused:
                return False
            lines.append(render(command.with_faces(faces_of(entry.dice))))
            return True

        def sessions(transaction):
            until = min(history.state.position.events + 50_000, events)
            while history.state.position.events < until:
                record(transaction, "session start")
                for _ in range(SESSION_LENGTH):
                    stood = record(transaction, moves.move(rng, CASTS, campaign.get, games))
                    if stood and rng.random() < UNDO_SHARE:
                        record(transaction, "undo")
                record(transaction, "session end")

        while history.state.position.events < events:
            campaign.writing(sessions)
    return lines
