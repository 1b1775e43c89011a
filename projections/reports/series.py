"""The values of charted fields over time."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from projections.values import Detail, Span
from projections.view import View

POINTS = 200


class Point(NamedTuple):
    step: int
    """Counts the entries that move any charted value: the clock often stands still in a run."""
    value: int


@dataclass(frozen=True)
class Series:
    """Each value holds until the next point. All series of one call end at the same step."""

    thing: str
    field: str
    points: list[Point]
    clocks: tuple[str, str]
    """At both ends."""


def series(view: View, span: Span) -> list[Series]:
    """Of the values that move in the span, with at most `POINTS` points each."""
    kinds = map(view.registry.kind, view.registry.things)
    charted = {(k.thing.kind, f.name) for k in kinds for f in k.fields if f.charted and not f.other}
    names = {card.name: card.kind for card in view.cards(depth="name") if not card.void}
    fields = frozenset(name for _, name in charted)
    detail = Detail(words=False, typed=False, figures=False, fields=fields)
    began = view.moment(span.first - 1).clock
    found: defaultdict[tuple[str, str], list[Point]] = defaultdict(list)
    step = 0
    for entry in view.log(span, detail):
        moves = [each for each in entry.changes if (names[each.thing], each.field) in charted]
        step += bool(moves)
        for change in moves:
            points = found[change.thing, change.field]
            if not points:
                points.append(Point(0, int(change.before or 0)))
            points.append(Point(step, int(change.after or 0)))
            if len(points) > 4 * POINTS:
                points[:] = _thin(points, 2 * POINTS)
    clocks = began, view.moment(span.last).clock
    order = {name: place for place, name in enumerate(names)}
    return [
        Series(thing, field, _thin([*points, Point(step + 1, points[-1].value)], POINTS), clocks)
        for (thing, field), points in sorted(found.items(), key=lambda each: order[each[0][0]])
    ]


def _thin(points: list[Point], most: int) -> list[Point]:
    """Keeps both ends, and the lowest and highest point of each stretch between them."""
    if len(points) <= most:
        return points
    kept = {points[0], points[-1]}
    width = points[-1].step // (most // 2 - 1) + 1
    for _, stretch in groupby(points[1:-1], lambda point: point.step // width):
        by_value = sorted(stretch, key=attrgetter("value"))
        kept.update((by_value[0], by_value[-1]))
    return sorted(kept)
