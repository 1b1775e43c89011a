"""Which fields a value may go into. For a roll that must be known beforehand: a provable die cannot
be kept from players, and one that was withheld on one branch alone would tell which that was."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ledger.games.packs import limits
from ledger.games.packs.format.mistakes import Mistake
from ledger.games.packs.steps.code import Code
from ledger.games.packs.steps.syntax import branches

ROLLS = ("roll", "dice", "table")
ANY = "*"
"""A field or kind whose name is worked out."""

Place = ast.AST | tuple[str, str]
"""An expression, a name in a function ("" is the rule itself), a field ("."), or the outcome."""
Edges = defaultdict[Place, list[Place]]
_OUTCOME = "!", "outcome"


class Owners(NamedTuple):
    """How a step may come by the thing whose field it sets."""

    names: tuple[str, ...]
    links: tuple[str, ...]
    kinds: tuple[str, ...]  # given to `things`


class Flows:
    """In one rule and the functions that it calls, whichever way its branches go."""

    def __init__(
        self, rule: Code, functions: Mapping[str, tuple[Sequence[str], Code]], hidden: Sequence[str]
    ) -> None:
        """`hidden` has the fields that the pack declares so."""
        self._functions, self._hidden, self._work = functions, hidden, 0
        self._made_of: Edges = defaultdict(list)
        self._goes_into: Edges = defaultdict(list)
        self._chooses: Edges = defaultdict(list)
        self._sets: list[tuple[ast.stmt, ast.Attribute | ast.Subscript]] = []
        self._rolls: list[ast.Call] = []
        self._returning: set[str] = set()
        self._loops: set[Place] = set()
        """The tests that decide how often a step is reached."""
        self._called: list[str] = []
        self._block(rule.steps, "", [])
        for name in self._called:
            self._loops.add((name, "for"))
            self._block(functions[name][1].steps, name, [(name, "if"), (name, "for")])

    @cached_property
    def of_rolls(self) -> dict[ast.AST, dict[Owners, dict[str, None]]]:
        """The fields, by the call that rolls. What a roll only chooses counts too. Players are told
        an outcome in any case, so of what its roll chooses only the pack's own secrets count."""
        found: dict[ast.AST, dict[Owners, dict[str, None]]] = {}
        for roll in self._rolls:
            chosen = self._reach([roll], self._goes_into, self._chooses)
            counted = self._reach([roll], self._goes_into) if _OUTCOME in chosen else chosen
            for step, target in self._sets:
                if step in counted or (step in chosen and self._hidden):
                    fields = self._fields(target) if step in counted else self._secrets(target)
                    for field in fields:
                        owners = self._owners(target.value)
                        found.setdefault(roll, {}).setdefault(owners, {})[field] = None
        return found

    def names_behind_secrets(self) -> set[str]:
        steps = (step for step, target in self._sets if self._secrets(target))
        return {each.id for each in self._reach(steps, self._made_of) if isinstance(each, ast.Name)}

    def _fields(self, target: ast.Attribute | ast.Subscript) -> list[str]:
        """A name that is worked out may still be one of a few that the steps spell out."""
        if isinstance(target, ast.Attribute):
            return [target.attr]
        fields = set[str]()
        for place in self._reach([target.slice], self._made_of):
            match place:
                case ast.Constant(field):
                    fields.add(str(field))
                case ast.Name() | ast.IfExp() | ast.List() | ast.Tuple():
                    pass
                case ast.AST() | ("", _):  # a name of the rule itself may be typed
                    return [ANY]
        return sorted(fields)

    def _secrets(self, target: ast.Attribute | ast.Subscript) -> list[str]:
        fields = self._fields(target)
        return [each for each in self._hidden if each in fields or ANY in fields]

    def _flow(self, to: Place, values: Iterable[Place], tests: Iterable[Place] = ()) -> None:
        for value in values:
            self._made_of[to].append(value)
            self._goes_into[value].append(to)
        for test in tests:
            self._chooses[test].append(to)

    def _block(self, steps: Iterable[ast.stmt], scope: str, tests: list[Place]) -> None:
        """`tests` decide whether the steps are reached."""
        for step in steps:
            for part in _parts(step):
                self._expression(part, scope, tests)
            match step:
                case ast.Assign([ast.Name(name)], value) | ast.AugAssign(ast.Name(name), _, value):
                    self._flow((scope, name), [value], tests)
                case ast.Assign([ast.Attribute() | ast.Subscript() as target], value):
                    self._set(step, target, value, tests)
                case ast.AugAssign(ast.Attribute() | ast.Subscript() as target, _, value):
                    # That it moved does not tell where it is, but how often it moved does.
                    self._set(step, target, value, self._loops_in(tests))
                case ast.Return(result):
                    self._flow((scope, "return"), filter(None, [result]), tests)
                    self._flow((scope, "else"), (), tests)
                    self._returning.add(scope)
                case ast.For(ast.Name(name), over, body):
                    self._flow((scope, name), [over])
                    self._loops.add(over)
                    self._block(body, scope, [*tests, over])
                case ast.If():
                    (choices, otherwise), inner = branches(step), tests
                    for choice in choices:
                        if choice is not step:
                            self._expression(choice.test, scope, inner)
                        self._block(choice.body, scope, inner := [*inner, choice.test])
                    self._block(otherwise, scope, inner)
            if scope in self._returning and (scope, "else") not in tests:
                tests = [*tests, (scope, "else")]  # no `return` above was reached

    def _loops_in(self, tests: list[Place]) -> list[Place]:
        return [test for test in tests if test in self._loops]

    def _set(
        self,
        step: ast.stmt,
        target: ast.Attribute | ast.Subscript,
        value: ast.expr,
        tests: list[Place],
    ) -> None:
        self._flow(step, [value], [*tests, *_parts(target)])
        self._flow((".", _field_of(target)), [step])
        self._sets.append((step, target))

    def _expression(self, whole: ast.expr, scope: str, outer: list[Place]) -> None:
        waiting = [(whole, outer)]
        for node, tests in waiting:
            parts = _parts(node)
            waiting += [(part, [*tests, *_guards(node, part)]) for part in parts]
            match node:
                case ast.Name(name):
                    self._flow(node, [(scope, name)])
                case ast.Attribute(owner) | ast.Subscript(owner):
                    field = _field_of(node)
                    self._flow(node, [owner] if field == ANY else [owner, (".", field)], parts)
                case ast.Compare() | ast.UnaryOp(ast.Not()):
                    self._flow(node, (), parts)
                case ast.IfExp(test, body, orelse):
                    self._flow(node, [body, orelse], [test])
                case ast.Call(ast.Name(name), given) if name in self._functions:
                    self._flow(node, [(name, "return")])
                    self._flow((name, "if"), (), tests)
                    self._flow((name, "for"), (), self._loops_in(tests))
                    for take, value in zip(self._functions[name][0], given, strict=False):
                        self._flow((name, take), [value])
                    if name not in self._called:
                        self._called.append(name)
                case ast.Call(ast.Name("outcome")):
                    self._flow(_OUTCOME, parts, tests)
                case ast.Call(ast.Name(name)) if name in ROLLS:
                    self._flow(node, (), parts)
                    self._rolls.append(node)
                case _:
                    self._flow(node, parts)

    def _reach(self, start: Iterable[Place], *edges: Edges) -> set[Place]:
        seen, waiting = set[Place](), list(start)
        for place in waiting:
            if place not in seen:
                seen.add(place)
                for each in edges:
                    waiting += each.get(place, ())
        self._work += len(waiting) + len(self._sets)
        if self._work > limits.STEPS_PER_ENTRY:
            raise Mistake("Too much here depends on too much else to follow where a die goes.")
        return seen

    def _owners(self, owner: ast.expr) -> Owners:
        names, links, kinds = set[str](), set[str](), set[str]()
        for node in self._reach([owner], self._made_of):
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


def _guards(node: ast.expr, part: ast.expr) -> list[ast.expr]:
    """The other parts that decide whether this one is worked out."""
    if isinstance(node, ast.BoolOp):
        return node.values[: node.values.index(part)]
    return [node.test] if isinstance(node, ast.IfExp) and part is not node.test else []


def _field_of(node: ast.Attribute | ast.Subscript) -> str:
    if isinstance(node, ast.Attribute):
        return node.attr
    return str(node.slice.value) if isinstance(node.slice, ast.Constant) else ANY
