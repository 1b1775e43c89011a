"""Which fields a value may go into. For a roll that must be known beforehand: a provable die cannot
be kept from players, and one that was withheld on one branch alone would tell which that was."""

import ast
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ledger.games.packs import limits
from ledger.games.packs.format.mistakes import Mistake
from ledger.games.packs.steps.code import Code
from ledger.games.packs.steps.syntax import branches

ROLLS = ("roll", "dice", "table")
ANY = "*"
"""A field or kind whose name is worked out."""

Source = ast.AST | tuple[str, str]
"""An expression, a name in a function ("" is the rule itself), or a field (".")."""


class Owners(NamedTuple):
    """How a step may come by the thing whose field it sets."""

    names: tuple[str, ...]
    links: tuple[str, ...]
    kinds: tuple[str, ...]  # given to `things`


class Flows:
    """In one rule and the functions that it calls, whichever way its branches go."""

    def __init__(self, rule: Code, functions: Mapping[str, tuple[Sequence[str], Code]]) -> None:
        self._functions, self._work = functions, 0
        self._sources: defaultdict[Source, list[Source]] = defaultdict(list)
        self._sets: list[tuple[ast.Attribute | ast.Subscript, list[Source]]] = []
        self._called: list[str] = []
        self._block(rule.steps, "", [])
        for name in self._called:
            self._block(functions[name][1].steps, name, [(name, "if")])

    @cached_property
    def of_rolls(self) -> dict[ast.AST, dict[Owners, dict[str, None]]]:
        """The fields, by the call that rolls. A roll that picks the thing or the field counts."""
        found: dict[ast.AST, dict[Owners, dict[str, None]]] = {}
        for target, sources in self._sets:
            rolls = [each for each in self._behind([*sources, *_parts(target)]) if _rolls(each)]
            owners = self._owners(target.value)
            for roll in rolls:
                found.setdefault(roll, {}).setdefault(owners, {})[_field_of(target)] = None
        return found

    def names_behind(self, fields: Container[str]) -> set[str]:
        chosen = (sources for to, sources in self._sets if _field_of(to) in fields)
        behind = self._behind(source for sources in chosen for source in sources)
        return {each.id for each in behind if isinstance(each, ast.Name)}

    def _block(self, steps: Iterable[ast.stmt], scope: str, tests: list[Source]) -> None:
        """`tests` decide whether the steps are reached."""
        for step in steps:
            for part in _parts(step):
                self._expression(part, scope, tests)
            match step:
                case ast.Assign([ast.Name(name)], value) | ast.AugAssign(ast.Name(name), _, value):
                    self._sources[scope, name] += [value, *tests]
                case ast.Assign([ast.Attribute() | ast.Subscript() as target], value):
                    self._set(target, [value, *tests])
                case ast.AugAssign(ast.Attribute() | ast.Subscript() as target, _, value):
                    self._set(target, [value])  # that it moved does not tell where it stands
                case ast.Return(result):
                    self._sources[scope, "return"] += [*filter(None, [result]), *tests]
                case ast.For(ast.Name(name), over, body):
                    self._sources[scope, name].append(over)
                    self._block(body, scope, [*tests, over])
                case ast.If():
                    (choices, otherwise), inner = branches(step), tests
                    for choice in choices:
                        if choice is not step:
                            self._expression(choice.test, scope, inner)
                        self._block(choice.body, scope, inner := [*inner, choice.test])
                    self._block(otherwise, scope, inner)
            if (scope, "return") in self._sources and (scope, "return") not in tests:
                tests = [*tests, (scope, "return")]

    def _set(self, target: ast.Attribute | ast.Subscript, sources: list[Source]) -> None:
        self._sources[".", _field_of(target)] += sources
        self._sets.append((target, sources))

    def _expression(self, whole: ast.expr, scope: str, tests: list[Source]) -> None:
        waiting = [whole]
        for node in waiting:
            waiting += (parts := _parts(node))
            self._sources[node] = sources = list[Source](parts)
            match node:
                case ast.Name(name):
                    sources.append((scope, name))
                case ast.Attribute() | ast.Subscript():
                    sources += [(".", _field_of(node)), (".", ANY)]
                case ast.Call(ast.Name(name), given) if name in self._functions:
                    sources[:] = [(name, "return")]
                    self._sources[name, "if"] += tests
                    for take, value in zip(self._functions[name][0], given, strict=False):
                        self._sources[name, take].append(value)
                    if name not in self._called:
                        self._called.append(name)

    def _behind(self, sources: Iterable[Source]) -> Iterator[ast.AST]:
        seen, waiting = set[Source](), list(sources)
        for source in waiting:
            if source not in seen:
                seen.add(source)
                waiting += self._sources.get(source, ())
                if isinstance(source, ast.AST):
                    yield source
        self._work += len(waiting)
        if self._work > limits.STEPS_PER_ENTRY:
            raise Mistake("Too much here depends on too much else to follow where a die goes.")

    def _owners(self, owner: ast.expr) -> Owners:
        names, links, kinds = set[str](), set[str](), set[str]()
        for node in self._behind([owner]):
            match node:
                case ast.Name(name):
                    names.add(name)
                case ast.Attribute() | ast.Subscript():
                    links.add(_field_of(node))
                case ast.Call(ast.Name("things"), [kind]):
                    kinds.add(str(kind.value) if isinstance(kind, ast.Constant) else ANY)
        return Owners(*(tuple(sorted(each)) for each in (names, links, kinds)))


def _parts(node: ast.AST) -> list[ast.expr]:
    parts = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    return [part for part in parts if isinstance(part, ast.expr)]


def _rolls(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") in ROLLS


def _field_of(node: ast.Attribute | ast.Subscript) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return str(node.slice.value) if isinstance(node.slice, ast.Constant) else ANY
