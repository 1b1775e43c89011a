"""A program's nodes laid out as a picture, from its entrances on the left."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from ledger.games.nodes.chart import MapNode, NodeMap
from ledger.games.nodes.commands.maps import ShowMap
from ledger.games.nodes.things import Runner
from projections.values import Card
from projections.view import View

_WIDTH, _HEIGHT = 150, 76
_COLUMN, _ROW = _WIDTH + 30, _HEIGHT + 12
_MAPS = 3


class Box(NamedTuple):
    node: MapNode
    x: int
    y: int


@dataclass(frozen=True)
class Picture:
    graph: NodeMap
    boxes: list[Box]
    links: list[tuple[str, bool]]
    """Each link's SVG path, and whether it starts at a captured node."""
    size: tuple[int, int]
    runner: str | None
    """The runner whom the map keeps in sight."""
    box_size: tuple[int, int] = (_WIDTH, _HEIGHT)

    @property
    def front(self) -> list[MapNode]:
        """The nodes to keep in sight: those that the runner can try, the deepest first."""
        nodes = sorted(self.graph.nodes, key=lambda node: -node.depth)
        open_now = [node for node in nodes if self.runner in node.open_to]
        return open_now or [node for node in nodes if self.runner in node.captured_by][:1]


def picture_of(graph: NodeMap, runner: str | None = None) -> Picture:
    columns: defaultdict[int, list[MapNode]] = defaultdict(list)
    for node in graph.nodes:
        columns[node.depth].append(node)
    rows = max(map(len, columns.values()), default=1)
    boxes: dict[str, Box] = {}
    for depth, nodes in sorted(columns.items()):
        # Near the nodes that it follows, so that few links cross.
        nodes.sort(key=lambda node: fmean([boxes[name].y for name in node.after] or [0]))
        top = (rows - len(nodes)) * _ROW // 2
        for row, node in enumerate(nodes):
            boxes[node.name] = Box(node, depth * _COLUMN, top + row * _ROW)
    links = [
        (_curve(boxes[name], box), bool(boxes[name].node.captured_by))
        for box in boxes.values()
        for name in box.node.after
    ]
    size = max(columns, default=0) * _COLUMN + _WIDTH, (rows - 1) * _ROW + _HEIGHT
    runner = runner or next(iter(graph.runners), None)
    return Picture(graph, list(boxes.values()), links, size, runner)


def _curve(start: Box, end: Box) -> str:
    x1, y1, x2, y2 = start.x + _WIDTH, start.y + _HEIGHT // 2, end.x, end.y + _HEIGHT // 2
    middle = (x1 + x2) // 2
    # A link that skips a column bows, or the nodes in between would hide it.
    bow = _ROW * 2 // 3 if end.x - start.x > _COLUMN and y1 == y2 else 0
    return f"M{x1} {y1}C{middle} {y1 + bow} {middle} {y2 + bow} {x2} {y2}"


def runs_under_way(view: View, cards: list[Card], acted: list[str]) -> dict[str, Picture]:
    """The map of each program that one of these is inside, by the last such runner's card.

    It follows the runner who comes first in `acted`.
    """
    inside: defaultdict[str, list[str]] = defaultdict(list)
    for card in cards:
        for line in card.lines:
            if (card.kind, line.label) == (Runner.kind, "Inside"):
                inside[line.text].append(card.name)
    return {
        runners[-1]: picture_of(
            view.look(ShowMap(program=program, players=view.players).chart),
            next((name for name in acted if name in runners), runners[0]),
        )
        for program, runners in list(inside.items())[:_MAPS]
        if "nodes" in view.card(program).fields
    }
