"""Things as an audience sees them at one moment."""

from collections.abc import Iterator, Set
from typing import Literal

from msgspec.structs import replace

from ledger.kit.game import Kind, Row, Value
from ledger.kit.readings import read_all
from ledger.kit.state import State
from ledger.kit.things import Attachment, Thing
from ledger.kit.wording import said
from projections.values import Card, CardLine, labelled
from projections.visibility.things import Visibility

Depth = Literal["name", "lines", "all"]
"""How much of a card is filled in. With thousands of things, the rest takes long."""


class Cards:
    def __init__(self) -> None:
        # Most things end a session as they began it.
        self._latest: dict[int, tuple[list[Row], list[CardLine]]] = {}

    def of(self, thing: Thing, state: State, visibility: Visibility, depth: Depth) -> Card:
        """`state` is the visibility's own, or has been through `as_shown`."""
        lines = (self._lines, self._attached) if depth != "name" else ()
        gm, whole = not visibility.players, depth == "all"
        return Card(
            visibility.name(thing.id),
            thing.kind,
            thing.noun,
            game.title if (game := state.registry.game_of.get(thing.kind)) else "",
            gm and thing.hidden,
            thing.retired,
            thing.void,
            [*thing.hidden_fields] if gm else [],
            [line for each in lines for line in each(thing, state, visibility)],
            _description(visibility, thing, state) if whole else "",
            _fields(visibility, thing, state) if whole else {},
            gm and thing.backstage and not thing.hidden,
        )

    def _lines(self, thing: Thing, state: State, visibility: Visibility) -> list[CardLine]:
        kind = state.kind(thing)
        rows = list(kind.rows(thing, state))
        if visibility.players:
            unseen = visibility.unseen_fields(thing.id, state)
            rows = [row for row in rows if _is_seen(row, kind, unseen, visibility, state)]
        if thing.id not in self._latest or self._latest[thing.id][0] != rows:
            self._latest[thing.id] = rows, [_line(row, kind, visibility) for row in rows]
        return self._latest[thing.id][1]

    def _attached(self, thing: Thing, state: State, visibility: Visibility) -> Iterator[CardLine]:
        """Their fields and loose ends stay with their own cards."""
        for each in state.all(Attachment):
            if each.on == thing.id and not each.retired and visibility.sees(each.id):
                name = visibility.name(each.id)
                if each.is_unknown and not visibility.players:
                    name += " [hidden]" if each.hidden else " [backstage]"
                for line in self._lines(each, state, visibility):
                    if line.field:
                        yield replace(line, label=name, field=None, loose_end=False)


def _line(row: Row, kind: Kind, visibility: Visibility) -> CardLine:
    field = row.fields[0] if row.fields and row.fields[0] != "*" else None
    is_relation = field and row.about and kind.field(field).other
    other = visibility.name(row.about[0]) if is_relation else None
    matters = row.loose_end or (field and field not in kind.minor)
    gist = labelled(row.label, row.text) if row.gist is None and matters else row.gist or ""
    return CardLine(row.label, row.text, field, row.gauge, row.tone, row.loose_end, other, gist)


def _is_relation(row: Row, kind: Kind) -> bool:
    """It says no more of the other thing than its name."""
    return len(row.about) == 1 and any(f.other and f.name in row.fields[:1] for f in kind.fields)


def _is_seen(row: Row, kind: Kind, unseen: Set[str], visibility: Visibility, state: State) -> bool:
    if row.about and not all(map(visibility.sees, row.about)):
        return False
    if any(map(visibility.hides_setting, row.about)) and not _is_relation(row, kind):
        return False
    if row.reads and not all(visibility.knows(*read) for read in row.reads):
        return False
    if "*" in row.fields:
        return not unseen and not any(visibility.unseen_fields(each, state) for each in row.about)
    return unseen.isdisjoint(row.fields)


def _fields(
    visibility: Visibility, thing: Thing, state: State
) -> dict[str, Value | dict[str, Value]]:
    unseen = visibility.unseen_fields(thing.id, state)
    fields: dict[str, Value | dict[str, Value]] = {}
    relations: dict[str, dict[str, Value]] = {
        each.name: {} for each in state.kind(thing).fields if each.other and each.name not in unseen
    }
    for (field, other), reading in read_all(thing, state).items():
        value = said(reading, visibility)
        if other is None and field not in unseen:
            fields[field] = value
        elif other is not None and field in relations and visibility.sees(other):
            relations[field][visibility.name(other)] = value
    return fields | relations


def _description(visibility: Visibility, thing: Thing, state: State) -> str:
    """Without the clauses that name something hidden. Any clause may give a hidden field away."""
    if visibility.hides(thing.id) or state.kind(thing).rows_describe:
        return ""
    clauses = state.kind(thing).describe(thing, _Marking(visibility)).split(", ")
    return ", ".join(clause for clause in clauses if _Marking.MARK not in clause)


class _Marking:
    """Marks the place of a hidden name, with a character that no text may hold."""

    MARK = "\0"

    def __init__(self, visibility: Visibility) -> None:
        self._visibility, self.registry = visibility, visibility.registry
        self.entry, self.clock = visibility.entry, visibility.clock

    def name(self, thing: int) -> str:
        return self._visibility.name(thing) if self._visibility.sees(thing) else self.MARK
