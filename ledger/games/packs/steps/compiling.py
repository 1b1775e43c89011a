"""Allowed syntax as plain functions of a frame. Nothing here reaches `eval` or an attribute."""

import ast
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from ledger.games.packs import limits
from ledger.games.packs.format.mistakes import unknown
from ledger.games.packs.steps import values
from ledger.games.packs.steps.flows import ROLLS
from ledger.games.packs.steps.frame import Frame
from ledger.games.packs.steps.functions import FUNCTIONS
from ledger.games.packs.steps.syntax import branches, terms
from ledger.games.packs.steps.values import OPERATORS, number
from ledger.games.packs.things import PackThing

Expression = Callable[[Frame], Any]
Statement = Callable[[Frame], tuple[Any] | None]
"""It gives what a `return` has returned, if one was reached."""


class Compiler:
    def __init__(self, first_line: int) -> None:
        self._before = first_line - 1
        self._line = self._size = 0
        self._calls: Counter[int] = Counter()

    def block(self, steps: Sequence[ast.stmt]) -> Statement:
        compiled = [self._measured(step.lineno, step, self._statement) for step in steps]

        def run(frame: Frame) -> tuple[Any] | None:
            for line, size, step in compiled:
                frame.line = line
                frame.steps_left -= size
                if frame.steps_left < 0:
                    frame.spend(0)
                if returned := step(frame):
                    return returned  # type: ignore[no-any-return]
            return None

        return run

    def _measured(self, line: int, node: Any, make: Callable[[Any], Any]) -> tuple[int, int, Any]:
        """With its line in the pack, and the steps that it costs apart from inner blocks."""
        outer, self._line, self._size = self._size, line, 1
        made, size, self._size = make(node), self._size, outer
        return self._before + line, size, made

    def _statement(self, step: ast.stmt) -> Statement:
        match step:
            case ast.Assign([target], value):
                return self._assignment(target, None, self._expression(value))
            case ast.AugAssign(target, op, value):
                return self._assignment(target, OPERATORS[type(op)], self._expression(value))
            case ast.If():
                return self._choice(step)
            case ast.For(ast.Name(name), over, body):
                return _loop(name, self._expression(over), self.block(body))
            case ast.Return(result):
                give = self._expression(result or ast.Constant(None))
                return lambda frame: (give(frame),)
            case ast.Expr(value):
                do = self._expression(value)
                return lambda frame: (do(frame), None)[1]
        return lambda _: None

    def _assignment(self, target: ast.expr, change: Any, value: Expression) -> Statement:
        if isinstance(target, ast.Name):
            name, old = target.id, self._expression(target)

            def set_name(frame: Frame) -> None:
                new = change(old(frame), value(frame), frame) if change else value(frame)
                frame.names[name] = new

            return set_name
        assert isinstance(target, ast.Attribute | ast.Subscript)
        owner = self._expression(target.value)
        key = self._expression(
            ast.Constant(target.attr) if isinstance(target, ast.Attribute) else target.slice
        )

        def set_field(frame: Frame) -> None:
            thing, field = owner(frame), key(frame)
            was = frame.get(thing, field)
            frame.set(thing, field, change(was, value(frame), frame) if change else value(frame))

        return set_field

    def _choice(self, step: ast.If) -> Statement:
        tests, rest = branches(step)
        compiled = [
            (*self._measured(each.lineno, each.test, self._expression), self.block(each.body))
            for each in tests
        ]
        otherwise = self.block(rest)

        def choose(frame: Frame) -> tuple[Any] | None:
            for line, size, test, body in compiled:
                frame.line = line
                frame.steps_left -= size  # the next statement looks at what is left
                if test(frame):
                    return body(frame)
            return otherwise(frame) if rest else None

        return choose

    def _expression(self, node: ast.expr) -> Expression:
        self._size += 1
        make = self._expression
        match node:
            case ast.Constant(constant):
                return lambda _: constant
            case ast.Name(name):
                return _variable(name)
            case ast.Attribute(value, field):
                owner = make(value)
                return lambda frame: frame.get(owner(frame), field)
            case ast.Subscript(value, key):
                return _subscript(make(value), make(key))
            case ast.Slice(lower, upper):
                ends = [end and make(end) for end in (lower, upper)]
                return lambda frame: slice(*[end and number(end(frame)) for end in ends])
            case ast.List(members) | ast.Tuple(members):
                fixed = [each.value for each in members if isinstance(each, ast.Constant)]
                if len(fixed) == len(members) <= limits.LIST_LENGTH:
                    return lambda _: fixed  # no step changes a list in place
                parts = [*map(make, members)]
                return lambda frame: values.bounded([part(frame) for part in parts], frame)
            case ast.JoinedStr(members):
                parts = [*map(make, members)]
                return lambda frame: values.joined([part(frame) for part in parts], frame)
            case ast.FormattedValue(value, format_spec=signed):
                inner = make(value)
                return (lambda frame: f"{number(inner(frame)):+}") if signed else inner
            case ast.UnaryOp(ast.Not(), operand):
                inner = make(operand)
                return lambda frame: not inner(frame)
            case ast.UnaryOp(op, operand):
                inner, sign = make(operand), -1 if isinstance(op, ast.USub) else 1
                return lambda frame: sign * number(inner(frame))
            case ast.Compare(left, [ast.Eq()], [ast.Constant(constant)]):
                inner = make(left)
                return lambda frame: inner(frame) == constant
            case ast.Compare(left, [operator], [right]):
                return _binary(make(left), OPERATORS[type(operator)], make(right))
            case ast.BinOp(left, plus, right) if not isinstance(left, ast.BinOp):
                return _binary(make(left), OPERATORS[type(plus)], make(right))
            case ast.BinOp():
                first, rest = terms(node)
                return _arithmetic(make(first), [(OPERATORS[type(o)], make(t)) for o, t in rest])
            case ast.Compare(left, ops, others):
                pairs = zip(ops, others, strict=True)
                return _comparison(make(left), [(OPERATORS[type(o)], make(t)) for o, t in pairs])
            case ast.BoolOp(logic, members):
                return _logic([*map(make, members)], stops_at=isinstance(logic, ast.Or))
            case ast.Call(ast.Name("require"), [test, words]):
                # Its text is worked out only for a refusal, so it reads nothing otherwise.
                holds = make(test)
                refuse = self._call("require", [lambda _: False, make(words)], node)
                return lambda frame: None if holds(frame) else refuse(frame)
            case ast.IfExp(test, body, orelse):
                holds, then, otherwise = map(make, (test, body, orelse))
                return lambda frame: then(frame) if holds(frame) else otherwise(frame)
        assert isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        return self._call(node.func.id, [*map(make, node.args)], node)

    def _call(self, name: str, arguments: list[Expression], node: ast.expr) -> Expression:
        # Counted from the first of these steps, so that an edit elsewhere moves no die.
        self._calls[self._line] += 1
        place, built_in = f"{self._line}.{self._calls[self._line]}", FUNCTIONS.get(name)

        only = arguments[0] if len(arguments) == 1 else None
        fits = built_in and built_in.needs <= len(arguments) <= len(built_in.takes)
        rolls = name in ROLLS

        def call(frame: Frame) -> Any:
            given = [only(frame)] if only else [argument(frame) for argument in arguments]
            frame.call = place
            # The pack's own comes first, in case a later release takes its name.
            if name in frame.book.functions or not built_in:
                return frame.call_function(name, given)
            if not fits:
                built_in.refuse_count(name, len(given))
            if rolls:
                frame.foresee(node)
            return built_in.run(frame, *given)

        return call


def _variable(name: str) -> Expression:
    def read(frame: Frame) -> Any:
        try:
            return frame.names[name]
        except KeyError:
            raise unknown("Nothing here is called", name, frame.names) from None

    return read


def _subscript(owner: Expression, key: Expression) -> Expression:
    def read(frame: Frame) -> Any:
        value, place = owner(frame), key(frame)
        if type(value) is list and type(place) is int and 0 <= place < len(value):
            return value[place]
        if value is None or isinstance(value, PackThing):
            return frame.get(value, place)
        return values.item(value, place if isinstance(place, slice) else number(place), frame)

    return read


def _binary(left: Expression, operate: Any, right: Expression) -> Expression:
    return lambda frame: operate(left(frame), right(frame), frame)


def _arithmetic(first: Expression, rest: list[tuple[Any, Expression]]) -> Expression:
    def work_out(frame: Frame) -> Any:
        value = first(frame)
        for operate, term in rest:
            value = operate(value, term(frame), frame)
        return value

    return work_out


def _comparison(first: Expression, rest: list[tuple[Any, Expression]]) -> Expression:
    def compare(frame: Frame) -> bool:
        value = first(frame)
        for holds, term in rest:
            other = term(frame)
            if not holds(value, other, frame):
                return False
            value = other
        return True

    return compare


def _logic(parts: list[Expression], stops_at: bool) -> Expression:
    def decide(frame: Frame) -> Any:
        for part in parts:
            if bool(value := part(frame)) is stops_at:
                break
        return value

    return decide


def _loop(name: str, over: Expression, body: Statement) -> Statement:
    def run(frame: Frame) -> tuple[Any] | None:
        outer, returned = frame.place, None
        for each in values.items(over(frame), frame):
            frame.names[name] = each
            frame.place = f"{outer}#{each.id}" if isinstance(each, PackThing) else outer
            if returned := body(frame):
                break
        frame.place = outer
        return returned

    return run
