"""Mistakes in steps. Each is followed with the sorts of its values in place of the values."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from ledger.games.packs import limits
from ledger.games.packs.format import sorts
from ledger.games.packs.format.definition import FieldDefinition, Located
from ledger.games.packs.format.fitting import Fitting, GiveUp, Role, Scope, may_be_guarded
from ledger.games.packs.format.mistakes import Mistake, unknown
from ledger.games.packs.format.sorts import ANY, NONE, NUMBER, TEXT, Sort, either, list_of
from ledger.games.packs.steps.code import Code
from ledger.games.packs.steps.functions import FUNCTIONS
from ledger.games.packs.steps.syntax import as_f_string, branches, terms


def mistakes_in_steps(located: Located) -> list[Mistake]:
    fit, pack = Fitting(located.pack), located.pack
    checker = _Checker(located, fit)
    try:
        for key, kind in pack.kinds.items():
            own = {"self": sorts.thing(key, is_self=True)}
            for name, given in kind.fields.items():
                path = f"kinds.{key}.fields.{name}"
                checker.expression(f"{path}.is", given.is_, Scope("reading", own, within=(path,)))
                if isinstance(given.max, str):
                    fit.expect(
                        checker.expression(f"{path}.max", given.max, Scope("reading", own)),
                        "number",
                    )
            for place, trigger in enumerate(kind.triggers):
                path = f"kinds.{key}.triggers.{place}"
                checker.expression(f"{path}.while", trigger.while_, Scope("condition", own))
                checker.expression(f"{path}.when", trigger.when, Scope("condition", own))
                checker.follow(f"{path}.steps", trigger.steps, Scope("trigger", dict(own), True))
        for key, action in pack.actions.items():
            takes = {take.name: sorts.declared(take) for take in action.takes}
            tell = action.tell and as_f_string(action.tell)
            checker.expression(f"actions.{key}.tell", tell, Scope("reading", takes))
            checker.follow(f"actions.{key}.steps", action.steps, Scope("action", dict(takes)))
        for key, function in pack.functions.items():
            path, unknowns = f"functions.{key}.steps", dict.fromkeys(function.takes, ANY)
            checker.follow(path, function.steps, Scope("action", unknowns, within=(path,)))
    except GiveUp:
        pass
    return list(fit.found.values())


def _constants(code: Code) -> tuple[set[object], set[object]]:
    """All of them, and those that stand in a comparison."""
    nodes = [node for step in code.steps for node in ast.walk(step)]
    tests = [node for node in nodes if isinstance(node, ast.Compare)]
    sides = [side for test in tests for side in (test.left, *test.comparators)]
    own = {node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
    for test in tests:  # a list that one of its own names is looked for in
        if isinstance(test.left, ast.Name) and test.left.id in own:
            sides += getattr(test.comparators[0], "elts", ())
    return (
        {node.value for node in nodes if isinstance(node, ast.Constant)},
        {side.value for side in sides if isinstance(side, ast.Constant)},
    )


class _Checker:
    def __init__(self, located: Located, fit: Fitting) -> None:
        self._located, self._pack, self._fit = located, located.pack, fit
        self._parsed: dict[str, tuple[Code, set[object], set[object]]] = {}
        self._followed: dict[object, tuple[Sort, bool]] = {}
        self._rolls = 0

    def expression(self, path: str, source: str | None, scope: Scope) -> Sort:
        return self.follow(path, source, scope, is_expression=True) if source else ANY

    def follow(self, path: str, source: str, scope: Scope, is_expression: bool = False) -> Sort:
        """The sort of what it returns."""
        try:
            if path not in self._parsed:
                code = Code(source, self._located.line(path), is_expression)
                self._parsed[path] = code, *_constants(code)
        except Mistake as mistake:
            return self._fit.report(mistake)
        code, scope.words, scope.tested = self._parsed[path]
        scope.first_line = code.line
        self._block(code.steps, scope)
        return either(scope.returns)

    def _block(self, steps: Sequence[ast.stmt], scope: Scope) -> bool:
        """Whether it always returns."""
        return any([self._statement(step, scope) for step in steps])  # noqa: C419 (each is checked)

    def _statement(self, step: ast.stmt, scope: Scope) -> bool:
        self._fit.line = scope.first_line + step.lineno - 1
        match step:
            case ast.Assign([target], value):
                self._assign(target, self._sort(value, scope), scope)
            case ast.AugAssign(target, op, value):
                self._assign(target, self._sort(ast.BinOp(target, op, value), scope), scope)
            case ast.If():
                return self._choice(step, scope)
            case ast.For(ast.Name(name), over, body):
                self._fit.expect(listed := self._sort(over, scope), "list")
                for muted in (1, 0):  # the second time round knows what the first has done
                    self._fit.muted += muted
                    after = replace(scope, names=scope.names | {name: listed.item or ANY})
                    self._block(body, after)
                    self._merge(scope, [scope, after])
                    self._fit.muted -= muted
            case ast.Return(value):
                scope.returns.append(self._sort(value, scope) if value else NONE)
                return True
            case ast.Expr(value):
                self._sort(value, scope)
                if not isinstance(value, ast.Call | ast.IfExp | ast.BoolOp):
                    self._fit.report("This works out a value and does nothing with it.")
        return False

    def _choice(self, step: ast.If, scope: Scope) -> bool:
        tests, otherwise = branches(step)
        ends = []
        for each in [*tests, None]:
            if each:
                self._fit.line = scope.first_line + each.lineno - 1
                self._sort(each.test, scope)
            branch = replace(scope, names=dict(scope.names))
            if not self._block(each.body if each else otherwise, branch):
                ends.append(branch)
        if ends:
            self._merge(scope, ends)
        return not ends

    def _merge(self, scope: Scope, ends: list[Scope]) -> None:
        names = {name for end in ends for name in end.names}
        self._fit.visits += len(names) * len(ends) // 4
        scope.names = {name: either(end.names.get(name) for end in ends) for name in sorted(names)}
        scope.rolled = any(end.rolled for end in ends)

    def _assign(self, target: ast.expr, sort: Sort, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            scope.names[target.id] = sort
            return
        if scope.role in ("reading", "condition"):
            self._fit.report("A condition, a bound, a `tell` or a worked-out field sets nothing.")
        assert isinstance(target, ast.Attribute | ast.Subscript)
        self._fit.expect(owner := self._sort(target.value, scope), "thing")
        for _, name, given in self._fields(target, owner, scope):
            self._fit.assignment(name, given, sort, scope)

    def _fields(
        self, node: ast.Attribute | ast.Subscript, owner: Sort, scope: Scope
    ) -> list[tuple[str, str, FieldDefinition]]:
        """Each that it may be: its kind, its name and its definition."""
        key = self._sort(
            ast.Constant(node.attr) if isinstance(node, ast.Attribute) else node.slice, scope
        )
        kinds = sorted(owner.among or ()) if owner.name == "thing" else []
        kinds = [kind for kind in kinds if kind in self._pack.kinds]
        if kinds:
            self._fit.expect(key, "text")
            if scope.role == "condition" and not owner.is_self:
                self._fit.report("A condition reads only its own thing's fields.")
        fields = [(k, *each) for k in kinds for each in self._pack.kinds[k].fields.items()]
        self._fit.visits += len(fields) // 10
        for word in self._fit.strays(key, (name for _, name, _ in fields), scope) if kinds else ():
            what = f"A {' or '.join(kinds)} has no field"
            self._fit.report(unknown(what, word, (name for _, name, _ in fields)))
        return [each for each in fields if each[1] in (key.among or ())]

    def _inside(
        self, path: str, source: str, names: dict[str, Sort], role: Role, scope: Scope
    ) -> Sort:
        """A function or a worked-out field."""
        name, line = path.removesuffix(".steps"), self._fit.line
        if path in scope.within:
            return self._fit.report(f"{name.rpartition('.')[2]} depends on itself.")
        if len(scope.within) >= limits.CALL_DEPTH:
            return self._fit.report(
                f"Functions and worked-out fields go at most {limits.CALL_DEPTH} deep."
            )
        key = path, *names.values(), role, scope.rolled, len(scope.within), bool(self._fit.muted)
        if key not in self._followed:
            inner, rolls = Scope(role, names, scope.rolled, (*scope.within, path)), self._rolls
            is_field = name == path
            sort = self.follow(f"{path}.is" if is_field else path, source, inner, is_field)
            self._followed[key], self._fit.line = (sort, self._rolls > rolls), line
        sort, may_roll = self._followed[key]
        scope.rolled, self._rolls = scope.rolled or may_roll, self._rolls + may_roll
        return sort

    def _sort(self, node: ast.expr, scope: Scope) -> Sort:
        self._fit.visit()
        match node:
            case ast.Constant(str(word)):
                return Sort("text", frozenset([word]))
            case ast.Constant(constant):
                return NONE if constant is None else NUMBER
            case ast.Name(name):
                if (known := scope.names.get(name)) == NONE:
                    return ANY  # a guard or a later turn of a loop may see to it
                return known or self._fit.report(
                    unknown("Nothing here is called", name, scope.names)
                )
            case ast.Attribute() | ast.Subscript():
                return self._part(node, scope)
            case ast.BinOp():
                first, rest = terms(node)
                sort = self._sort(first, scope)
                for op, term in rest:
                    sort = self._fit.operate(sort, op, self._sort(term, scope))
                return sort
            case ast.Compare(left, ops, others):
                sides = [self._sort(each, scope) for each in (left, *others)]
                for one, test, other in zip(sides, ops, sides[1:], strict=False):
                    self._fit.compare(one, test, other, scope)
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
                    self._fit.expect(part, "number")
        return NUMBER

    def _part(self, node: ast.Attribute | ast.Subscript, scope: Scope) -> Sort:
        owner = self._sort(node.value, scope)
        if isinstance(node, ast.Subscript) and owner.name in ("list", "text"):
            self._fit.expect(self._sort(node.slice, scope), "number")
            if owner.name == "text":
                return TEXT
            if isinstance(node.slice, ast.Slice):
                return owner
            item = owner.item or ANY
            # In a pair such as ["hp", "Health"], each place has words of its own.
            is_place = isinstance(node.slice, ast.Constant) and not item.is_choice
            return TEXT if is_place and item.name == "text" else item
        self._fit.expect(owner, "thing")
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

    def _call(self, name: str, arguments: list[ast.expr], scope: Scope) -> Sort:
        given = [self._sort(each, scope) for each in arguments]
        if name not in FUNCTIONS:
            return self._own_function(name, given, scope)
        function = FUNCTIONS[name]
        try:
            function.refuse_count(name, len(given))
        except Mistake as mistake:
            return self._fit.report(mistake)
        for sort, wanted in zip(given, function.takes, strict=False):
            self._fit.expect(sort, wanted)
        if scope.role in ("reading", "condition") and not function.only_reads:
            self._fit.report(
                f"A condition, a bound, a `tell` or a worked-out field cannot call {name}."
            )
        elif name == "require" and scope.rolled:
            self._fit.report(
                "require cannot stand where a die may have been rolled, nor in a trigger."
            )
        if name in ("roll", "dice") or (name == "table" and len(given) == 1):
            scope.rolled = True
            self._rolls += 1
        return self._fit.particular(name, arguments[0], given, scope) or Sort(function.gives)

    def _own_function(self, name: str, given: list[Sort], scope: Scope) -> Sort:
        functions = self._pack.functions
        if name not in functions:
            return self._fit.report(unknown("There is no function", name, [*FUNCTIONS, *functions]))
        takes = functions[name].takes
        if len(takes) != len(given):
            return self._fit.report(
                f"{name} takes {len(takes)} values, and this gives {len(given)}."
            )
        given = [TEXT if may_be_guarded(each, scope) else each for each in given]
        names = dict(zip(takes, given, strict=True))
        return self._inside(
            f"functions.{name}.steps", functions[name].steps, names, scope.role, scope
        )
