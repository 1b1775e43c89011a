"""`status` and `log` laid out as text. Each piece comes with its style on a terminal."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ledger.kit.queries import Piece
from projections.values import Card, CardLine, LogEntry, Status, tell_dice

_COLOURS = {"plain": "", "good": "green", "warning": "yellow", "danger": "bold red"}
_BAR = 20


def status_screen(status: Status) -> Iterator[Piece]:
    session = f"session {status.session}" + (" under way" if status.in_session else " ended")
    yield status.title, "bold"
    yield f"  {status.clock}, {session if status.session else 'before the first session'}", ""
    if not status.things:
        yield "\n\nNothing is in play yet. `heatledger help` lists the games.", "dim"
    for game, cards in groupby(status.things, lambda card: card.game):
        yield f"\n\n{game}", "bold cyan"
        for card in cards:
            yield from _card(card)


def _card(card: Card) -> Iterator[Piece]:
    flags = card.flags
    yield f"\n  {card.name}", "bold"
    yield "".join(f" [{flag}]" for flag in flags), "magenta"
    yield f"  {card.noun}" + (f": {card.description}" if card.description else ""), "dim"
    for label, lines in groupby(card.lines, lambda line: line.label):
        yield f"\n    {label:<11} ", ""
        for index, line in enumerate(lines):
            yield (", " if index else "") + bar(line) + line.text, _COLOURS[line.tone]


def bar(line: CardLine) -> str:
    if not line.gauge or line.gauge[1] <= 0:
        return ""
    width = min(line.gauge[1], _BAR)
    filled = round(line.filled(width, 1))
    return f"{'█' * filled}{'░' * (width - filled)} "


def log_screen(entries: Iterable[LogEntry], in_full: bool = False) -> Iterator[Piece]:
    """`in_full` adds the dice and the changes."""
    gap = ""
    for entry in entries:
        number = "" if entry.number is None else f"{entry.number} "
        yield f"{gap}{number}{entry.id}  {entry.clock}", "dim"
        if entry.number is not None:
            yield f"  {entry.command.partition(chr(10))[0][:160]}", "cyan"
        yield f"  {entry.byline}" if entry.seat else "", "green"
        yield "  [secret]" if entry.secret else "", "magenta"
        yield "  [void]" if entry.void else "", "bold red"
        yield "  [added later]" if entry.inserted else "", "yellow"
        yield from entry_screen(entry, in_full)
        gap = "\n\n" if in_full else "\n"
    if not gap:
        yield "No entries.", "dim"


def entry_screen(entry: LogEntry, in_full: bool) -> Iterator[Piece]:
    """What stands, and then what was overruled."""
    quoted = [f"  {line}" for line in entry.quoted]
    note, points = [f"Note: {entry.note}"] if entry.note else [], entry.turning_points
    for line in [*entry.lines[:1], *quoted, *entry.lines[1:], *note]:
        turning = any(point in line for point in points)
        yield indented(line), "dim strike" if entry.void else "bold red" if turning else ""
    if in_full and entry.dice:
        yield indented(f"Dice: {tell_dice(entry.dice)}."), "cyan"
    for change in entry.changes if in_full else ():
        if change not in entry.bare:  # those are among its lines
            yield indented(f"▸ {change}"), "bold"
    if entry.overruled:
        yield indented(tell_overruling(entry)), "yellow"
        for line in entry.overruled.lines:
            yield indented(f"✗ {line}"), "dim strike"


def tell_overruling(entry: LogEntry) -> str:
    verdict = "" if entry.lines else ", and no longer stands"
    return f"Overruled by entry {entry.revised_by}{verdict}:"


def indented(line: str) -> str:
    return ("\n" + line).replace("\n", "\n    ")
