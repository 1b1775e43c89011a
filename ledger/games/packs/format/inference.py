"""Mistakes in steps. Each is followed with the sorts of its values in place of the values."""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ledger.games.packs import limits
from ledger.games.packs.format import sorts
from ledger.games.packs.format.definition import FieldDefinition, Located
from ledger.games.packs.format.mistakes import Mistake, unknown
from ledger.games.packs.format.sorts import ANY, NONE, NUMBER, TEXT, Sort, either, list_of
from ledger.games.packs.steps.code import Code
from ledger.games.packs.steps.functions import FUNCTIONS, notation_of
from ledger.games.packs.steps.syntax import as_f_string, branches, terms

Role = Literal["action", "trigger", "reading", "condition"]
_MOST_VISITS = 150_000
_MOST_MISTAKES = 200


@dataclass
class _Scope:
    role: Role
    names: dict[str, Sort]
    rolled: bool = False
    """A die may have been rolled by now."""
    within: tuple[str, ...] = ()
    """The functions and worked-out fields that it is inside."""
    first_line: int = 0
    words: set[object] = field(default_factory=set)
    """The constants of its source. An author who names a word has thought of it."""
    returns: list[Sort] = field(default_factory=list)


class _GiveUp(Exception):
    pass


def mistakes_in_steps(located: Located) -> list[Mistake]:
    checker, pack = _Checker(located), located.pack
    try:
        for key, kind in pack.kinds.items():
            own = {"self": sorts.thing(key, is_self=True)}
            for name, given in kind.fields.items():
                path = f"kinds.{key}.fields.{name}"
                checker.expression(f"{path}.is", given.is_, _Scope("reading", own, within=(path,)))
                if isinstance(given.max, str):
                    checker.expect(
                        checker.expression(f"{path}.max", given.max, _Scope("reading", own)),
                        "number",
                    )
            for place, trigger in enumerate(kind.triggers):
                path = f"kinds.{key}.triggers.{place}"
                checker.expression(f"{path}.while", trigger.while_, _Scope("condition", own))
                checker.expression(f"{path}.when", trigger.when, _Scope("condition", own))
                checker.follow(f"{path}.steps", trigger.steps, _Scope("trigger", dict(own), True))
        for key, action in pack.actions.items():
            takes = {take.name: sorts.declared(take) for take in action.takes}
            tell = action.tell and as_f_string(action.tell)
            checker.expression(f"actions.{key}.tell", tell, _Scope("reading", takes))
            checker.follow(f"actions.{key}.steps", action.steps, _Scope("action", dict(takes)))
        for key, function in pack.functions.items():
            path, unknowns = f"functions.{key}.steps", dict.fromkeys(function.takes, ANY)
            checker.follow(path, function.steps, _Scope("action", unknowns, within=(path,)))
    except _GiveUp:
        pass
    return list(checker.found.values())


class _Checker:
    def __init__(self, located: Located) -> None:
        self._located, self._pack = located, located.pack
        self._parsed: dict[str, tuple[Code, set[object]]] = {}
        self._followed: dict[object, tuple[Sort, bool]] = {}
        self._line = self._visits = self._muted = self._rolls = 0
        self.found: dict[tuple[int, str], Mistake] = {}

    def _report(self, mistake: Mistake | str) -> Sort:
        mistake = Mistake(mistake) if isinstance(mistake, str) else mistake
        if not self._muted:
            line = mistake.line or self._line
            self.found[line, mistake.cause] = Mistake(mistake.cause, line)
        self._visits += 500  # a "did you mean" is slow
        if len(self.found) >= _MOST_MISTAKES:
            raise _GiveUp
        return ANY

    def expect(self, sort: Sort, name: str) -> None:
        if "any" not in (sort.name, name) and sort.name != name:
            self._report(f"{str(Sort(name)).capitalize()} belongs here, and this is {sort}.")

    def expression(self, path: str, source: str | None, scope: _Scope) -> Sort:
        return self.follow(path, source, scope, is_expression=True) if source else ANY

    def follow(self, path: str, source: str, scope: _Scope, is_expression: bool = False) -> Sort:
        """The sort of what it returns."""
        if path not in self._parsed:
            self._parsed[path] = Code(source, self._located.line(path), is_expression), set()
        code, scope.words = self._parsed[path]
        try:
            nodes = () if scope.words else (node for step in code.steps for node in ast.walk(step))
            scope.words |= {None, *(node.value for node in nodes if isinstance(node, ast.Constant))}
        except Mistake as mistake:
            return self._report(mistake)
        scope.first_line = code.line
        self._block(code.steps, scope)
        return either(scope.returns)

    def _block(self, steps: Sequence[ast.stmt], scope: _Scope) -> bool:
        """Whether it always returns."""
        return any([self._statement(step, scope) for step in steps])  # noqa: C419 (each is checked)

    def _statement(self, step: ast.stmt, scope: _Scope) -> bool:
        self._line = scope.first_line + step.lineno - 1
        match step:
            case ast.Assign([target], value):
                self._assign(target, self._sort(value, scope), scope)
            case ast.AugAssign(target, op, value):
                self._assign(target, self._sort(ast.BinOp(target, op, value), scope), scope)
            case ast.If():
                return self._choice(step, scope)
            case ast.For(ast.Name(name), over, body):
                self.expect(listed := self._sort(over, scope), "list")
                for muted in (1, 0):  # the second time round knows what the first has done
                    self._muted += muted
                    after = replace(scope, names=scope.names | {name: listed.item or ANY})
                    self._block(body, after)
                    self._merge(scope, [scope, after])
                    self._muted -= muted
            case ast.Return(value):
                scope.returns.append(self._sort(value, scope) if value else NONE)
                return True
            case ast.Expr(value):
                self._sort(value, scope)
                if not isinstance(value, ast.Call | ast.IfExp | ast.BoolOp):
                    self._report("This works out a value and does nothing with it.")
        return False

    def _choice(self, step: ast.If, scope: _Scope) -> bool:
        tests, otherwise = branches(step)
        ends = []
        for each in [*tests, None]:
            if each:
                self._line = scope.first_line + each.lineno - 1
                self._sort(each.test, scope)
            branch = replace(scope, names=dict(scope.names))
            if not self._block(each.body if each else otherwise, branch):
                ends.append(branch)
        if ends:
            self._merge(scope, ends)
        return not ends

    def _merge(self, scope: _Scope, ends: list[_Scope]) -> None:
        names = {name for end in ends for name in end.names}
        self._visits += len(names) * len(ends) // 4
        scope.names = {name: either(end.names.get(name) for end in ends) for name in sorted(names)}
        scope.rolled = any(end.rolled for end in ends)

    def _assign(self, target: ast.expr, sort: Sort, scope: _Scope) -> None:
        if isinstance(target, ast.Name):
            scope.names[target.id] = sort
            return
        if scope.role in ("reading", "condition"):
            self._report("A condition, a bound, a `tell` or a worked-out field sets nothing.")
        assert isinstance(target, ast.Attribute | ast.Subscript)
        self.expect(owner := self._sort(target.value, scope), "thing")
        for _, name, given in self._fields(target, owner, scope):
            wanted = sorts.declared(given)
            if given.is_:
                self._report(f"{name} is worked out, and cannot be set.")
            elif not (given.kind and sort == NONE):
                self.expect(sort, wanted.name)
            if given.kind and sort.name == "thing" and given.kind not in (sort.among or ()):
                self._report(f"{name} links to a {given.kind}, and this is none.")
            elif given.choices and sort.name == "text":
                for word in self._strays(sort, given.choices, scope):
                    self._report(unknown(f"{name} cannot be", word, given.choices))

    def _strays(self, sort: Sort, known: Iterable[str], scope: _Scope) -> list[str]:
        """Its words that are not known. Among several, one that the steps name may be guarded."""
        strays = sorted((sort.among or frozenset()).difference(known))
        is_guarded = sort.is_choice and len(strays) < len(sort.among or ())
        return [word for word in strays if not (is_guarded and word in scope.words)]

    def _fields(
        self, node: ast.Attribute | ast.Subscript, owner: Sort, scope: _Scope
    ) -> list[tuple[str, str, FieldDefinition]]:
        """Each that it may be: its kind, its name and its definition."""
        key = self._sort(
            ast.Constant(node.attr) if isinstance(node, ast.Attribute) else node.slice, scope
        )
        kinds = sorted(owner.among or ()) if owner.name == "thing" else []
        kinds = [kind for kind in kinds if kind in self._pack.kinds]
        if kinds:
            self.expect(key, "text")
            if scope.role == "condition" and not owner.is_self:
                self._report("A condition reads only its own thing's fields.")
        fields = [(k, *each) for k in kinds for each in self._pack.kinds[k].fields.items()]
        self._visits += len(fields) // 10
        for word in self._strays(key, (name for _, name, _ in fields), scope) if kinds else ():
            what = f"A {' or '.join(kinds)} has no field"
            self._report(unknown(what, word, (name for _, name, _ in fields)))
        return [each for each in fields if each[1] in (key.among or ())]

    def _inside(
        self, path: str, source: str, names: dict[str, Sort], role: Role, scope: _Scope
    ) -> Sort:
        """A function or a worked-out field."""
        name, line = path.removesuffix(".steps"), self._line
        if path in scope.within:
            return self._report(f"{name.rpartition('.')[2]} depends on itself.")
        if len(scope.within) >= limits.CALL_DEPTH:
            return self._report(
                f"Functions and worked-out fields go at most {limits.CALL_DEPTH} deep."
            )
        key = path, *names.values(), role, scope.rolled, len(scope.within), bool(self._muted)
        if key not in self._followed:
            inner, rolls = _Scope(role, names, scope.rolled, (*scope.within, path)), self._rolls
            is_field = name == path
            sort = self.follow(f"{path}.is" if is_field else path, source, inner, is_field)
            self._followed[key], self._line = (sort, self._rolls > rolls), line
        sort, may_roll = self._followed[key]
        scope.rolled, self._rolls = scope.rolled or may_roll, self._rolls + may_roll
        return sort

    def _sort(self, node: ast.expr, scope: _Scope) -> Sort:
        self._visits += 1
        if self._visits > _MOST_VISITS:
            self._muted = 0
            if not self.found:
                self._report("These steps are too many, or too deeply nested, to check.")
            raise _GiveUp
        match node:
            case ast.Constant(str(word)):
                return Sort("text", frozenset([word]))
            case ast.Constant(constant):
                return NONE if constant is None else NUMBER
            case ast.Name(name):
                known = scope.names.get(name)
                return known or self._report(unknown("Nothing here is called", name, scope.names))
            case ast.Attribute() | ast.Subscript():
                return self._part(node, scope)
            case ast.BinOp():
                first, rest = terms(node)
                sort = self._sort(first, scope)
                for op, term in rest:
                    sort = self._operate(sort, op, self._sort(term, scope))
                return sort
            case ast.Compare(left, ops, others):
                sides = [self._sort(each, scope) for each in (left, *others)]
                for one, test, other in zip(sides, ops, sides[1:], strict=False):
                    self._compare(one, test, other, scope)
                return NUMBER
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, arguments, scope)
        parts = [
            self._sort(each, scope)
            for each in ast.iter_child_nodes(node)
            if isinstance(each, ast.expr)
        ]
        match node:
            case ast.List() | ast.Tuple():
                return list_of(either(parts) if parts else None)
            case ast.BoolOp() | ast.IfExp():
                return either(parts[isinstance(node, ast.IfExp) :])
            case ast.JoinedStr():
                return TEXT
            case (
                ast.UnaryOp(ast.USub() | ast.UAdd())
                | ast.Slice()
                | ast.FormattedValue(format_spec=ast.expr())
            ):
                for part in parts[: 1 + isinstance(node, ast.Slice)]:
                    self.expect(part, "number")
        return NUMBER

    def _part(self, node: ast.Attribute | ast.Subscript, scope: _Scope) -> Sort:
        owner = self._sort(node.value, scope)
        if isinstance(node, ast.Subscript) and owner.name in ("list", "text"):
            self.expect(self._sort(node.slice, scope), "number")
            if owner.name == "text":
                return TEXT
            return owner if isinstance(node.slice, ast.Slice) else owner.item or ANY
        self.expect(owner, "thing")
        found = []
        for kind, name, given in self._fields(node, owner, scope):
            if given.is_:
                role: Role = "condition" if scope.role == "condition" else "reading"
                own, path = {"self": sorts.thing(kind, True)}, f"kinds.{kind}.fields.{name}"
                found.append(
                    self._inside(path, given.is_, own, role, scope)._replace(is_self=False)
                )
            else:
                found.append(sorts.declared(given))
        return either(found) if found else ANY

    def _operate(self, one: Sort, op: ast.operator, other: Sort) -> Sort:
        sequence = next((each for each in (one, other) if each.name in ("list", "text")), None)
        if sequence and isinstance(op, ast.Add | ast.Mult):
            rest, adds = other if sequence is one else one, isinstance(op, ast.Add)
            self.expect(rest, sequence.name if adds else "number")
            if sequence.name == "text":
                return TEXT
            return (
                either([sequence, rest if rest.name == "list" else list_of(ANY)])
                if adds
                else sequence
            )
        self.expect(one, "number")
        self.expect(other, "number")
        return ANY if ANY in (one, other) and isinstance(op, ast.Add | ast.Mult) else NUMBER

    def _compare(self, one: Sort, test: ast.cmpop, other: Sort, scope: _Scope) -> None:
        if isinstance(test, ast.In | ast.NotIn):
            if other.name == "text":
                return self.expect(one, "text")
            self.expect(other, "list")
            other = other.item or ANY
        elif not isinstance(test, ast.Eq | ast.NotEq):
            for side in (one, other):
                self.expect(side, "text" if "text" in (one.name, other.name) else "number")
            return None
        if one.name != other.name and not {one.name, other.name} & {"any", "none"}:
            self._report(f"This compares {one} with {other}, and they are never equal.")
        for choice, word in ((one, other), (other, one)):
            if choice.is_choice and choice.among and word.name == "text" and not word.is_choice:
                for stray in sorted((word.among or frozenset()) - choice.among):
                    if not (scope.within and self._is_taken(stray)):
                        self._report(unknown("This is never", stray, sorted(choice.among)))
        return None

    def _is_taken(self, word: str) -> bool:
        """Some action takes it, and so a function that they share may be given it."""
        takes = [take for action in self._pack.actions.values() for take in action.takes]
        self._visits += len(takes) // 10
        return any(word in (take.choices or ()) for take in takes)

    def _call(self, name: str, arguments: list[ast.expr], scope: _Scope) -> Sort:
        given = [self._sort(each, scope) for each in arguments]
        if name not in FUNCTIONS:
            return self._own_function(name, given, scope)
        function = FUNCTIONS[name]
        try:
            function.refuse_count(name, len(given))
        except Mistake as mistake:
            return self._report(mistake)
        for sort, wanted in zip(given, function.takes, strict=False):
            self.expect(sort, wanted)
        if scope.role in ("reading", "condition") and not function.only_reads:
            self._report(
                f"A condition, a bound, a `tell` or a worked-out field cannot call {name}."
            )
        elif name == "require" and scope.rolled:
            self._report("require cannot stand where a die may have been rolled, nor in a trigger.")
        if name in ("roll", "dice") or (name == "table" and len(given) == 1):
            scope.rolled = True
            self._rolls += 1
        return self._particular(name, arguments[0], given, scope) or Sort(function.gives)

    def _particular(
        self, name: str, first: ast.expr, given: list[Sort], scope: _Scope
    ) -> Sort | None:
        """What only some functions ask, and the sort of their result where it is known better."""
        match name:
            case "outcome" if not isinstance(first, ast.Constant):
                self._report('An outcome is written out, as in outcome("hit").')
            case "roll" if given[0].name == "text":
                for roll in self._strays(given[0], (), scope):
                    self._visits += 20 * len(roll)
                    try:
                        notation_of(roll)
                    except Mistake as mistake:
                        self._report(mistake)
            case "table" | "things" if given[0].name == "text":
                known = self._pack.tables if name == "table" else self._pack.kinds
                what = f"There is no {'table' if name == 'table' else 'kind'}"
                for word in self._strays(given[0], known, scope):
                    self._report(unknown(what, word, known))
                if name == "things":
                    return list_of(Sort("thing", given[0].among) if given[0].among else ANY)
            case "dice" | "range":
                return list_of(NUMBER)
            case "min" | "max":
                if not given[1:]:
                    self.expect(given[0], "list")
                return either(given) if given[1:] else given[0].item or ANY
        return None

    def _own_function(self, name: str, given: list[Sort], scope: _Scope) -> Sort:
        functions = self._pack.functions
        if name not in functions:
            return self._report(unknown("There is no function", name, [*FUNCTIONS, *functions]))
        takes = functions[name].takes
        if len(takes) != len(given):
            return self._report(f"{name} takes {len(takes)} values, and this gives {len(given)}.")
        # Steps that name one of its words may have ruled some out before the call.
        given = [
            TEXT if each.is_choice and not scope.words.isdisjoint(each.among or ()) else each
            for each in given
        ]
        names = dict(zip(takes, given, strict=True))
        return self._inside(
            f"functions.{name}.steps", functions[name].steps, names, scope.role, scope
        )
