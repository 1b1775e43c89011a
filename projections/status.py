"""The state of everything at one moment."""

from dataclasses import dataclass
from itertools import groupby

from ledger.kit.game import GAME_OF, GAMES, KINDS, Row, Tone, Value
from ledger.kit.readings import read_all
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN, Thing
from projections.view import View


@dataclass(frozen=True)
class Line:
    label: str
    text: str
    field: str | None
    gauge: tuple[int, int] | None
    tone: Tone
    loose_end: bool
    other: str | None = None
    """The other thing, if it shows a relation."""


@dataclass(frozen=True)
class Card:
    name: str
    kind: str
    noun: str
    game: str
    description: str
    hidden: bool
    retired: bool
    fields: dict[str, Value | dict[str, Value]]
    """A relation's values are listed by the other thing's name."""
    lines: list[Line]

    def rows(self) -> list[tuple[str, str]]:
        """Each label with the text of all its lines."""
        groups = groupby(self.lines, lambda line: line.label)
        return [(label, ", ".join(line.text for line in lines)) for label, lines in groups]

    def values(self) -> str:
        return " · ".join(f"{label} {text}" for label, text in self.rows())


@dataclass(frozen=True)
class Status:
    title: str
    clock: str
    elapsed: int
    session: int
    in_session: bool
    things: list[Card]


class _Marking:
    """Marks the place of a hidden name, with a character that no text may hold."""

    MARK = "\0"

    def __init__(self, view: View) -> None:
        self.entry, self.clock, self._view = view.entry, view.clock, view

    def name(self, thing: int) -> str:
        return self._view.name(thing) if self._view.sees(thing) else self.MARK


def status(view: View, name: str | None = None, state: State | None = None) -> Status:
    """`state` is an earlier moment to show in place of the view's last."""
    state = view.as_shown(state) if state else view.state
    if name is None:
        things = [
            thing
            for game in GAMES
            for kind in game.kinds
            for thing in state.all(kind.thing)
            if thing.id != CAMPAIGN and not thing.retired and view.sees(thing.id)
        ]
    else:
        found = view.find(name, Thing)
        things = [state.things.get(found.id, found)]
    world = state.world
    cards = [card(view, thing, state) for thing in things]
    return Status(world.title, world.clock(), world.elapsed, world.session, world.in_session, cards)


def card(view: View, thing: Thing, state: State) -> Card:
    kind = KINDS[thing.kind]
    fields: dict[str, Value | dict[str, Value]] = {}
    relations: dict[str, dict[str, Value]] = {
        field.name: {}
        for field in kind.fields
        if field.other and view.sees(thing.id, field.name, state)
    }
    for (field, other), value in read_all(thing, state).items():
        if other is None and view.sees(thing.id, field, state):
            fields[field] = value
        elif other is not None and field in relations and view.sees(other):
            relations[field][view.name(other)] = value
    return Card(
        name=view.name(thing.id),
        kind=thing.kind,
        noun=thing.noun,
        game=GAME_OF[thing.kind].title,
        description=description(view, thing),
        hidden=thing.hidden and not view.players,
        retired=thing.retired,
        fields=fields | relations,
        lines=[
            Line(
                row.label,
                row.text,
                next(iter(row.fields), None),
                row.gauge,
                row.tone,
                row.loose_end,
                view.name(row.about[0])
                if row.about and row.fields[:1] and row.fields[0] in relations
                else None,
            )
            for row in _rows(view, thing, state)
        ],
    )


def description(view: View, thing: Thing) -> str:
    """Without the clauses that name something hidden. Any clause may give a hidden field away."""
    if view.hides(thing.id):
        return ""
    clauses = KINDS[thing.kind].describe(thing, _Marking(view)).split(", ")
    return ", ".join(clause for clause in clauses if _Marking.MARK not in clause)


def _rows(view: View, thing: Thing, state: State) -> list[Row]:
    rows = list(KINDS[thing.kind].rows(thing, state))
    if any(state.things[other].hidden for row in rows for other in row.about):
        rows = list(KINDS[thing.kind].rows(thing, view.as_shown(state)))
    return [
        row
        for row in rows
        if all(view.sees(thing.id, field, state) for field in row.fields)
        and all(map(view.sees, row.about))
    ]


def things_to_watch(state: State, things: list[int]) -> list[str]:
    """What the GM should keep in mind after an action that involved these things."""
    return [
        f"{thing.name}, {row.label}: {row.text}."
        for thing in map(state.things.__getitem__, things)
        if not thing.void and not thing.retired
        for row in KINDS[thing.kind].rows(thing, state)
        if row.watch
    ]
