"""Which sorts of value fit where. What does not fit is noted as a mistake, at the current line."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from ledger.games.packs.format import sorts
from ledger.games.packs.format.definition import Definition, FieldDefinition
from ledger.games.packs.format.mistakes import Mistake, unknown
from ledger.games.packs.format.sorts import ANY, NONE, NUMBER, TEXT, Sort, either, list_of
from ledger.games.packs.steps.functions import notation_of

Role = Literal["action", "trigger", "reading", "condition"]
_MOST_VISITS = 150_000
_MOST_MISTAKES = 200


@dataclass
class Scope:
    role: Role
    names: dict[str, Sort]
    rolled: bool = False
    """A die may have been rolled by now."""
    within: tuple[str, ...] = ()
    """The functions and worked-out fields that it is inside."""
    first_line: int = 0
    words: set[object] = field(default_factory=set)
    """The constants of its source. An author who names a word has thought of it."""
    tested: set[object] = field(default_factory=set)
    """Those that it compares with. Such a word may stand for "nothing yet", as "" may."""
    returns: list[Sort] = field(default_factory=list)


class GiveUp(Exception):
    pass


def _meant(sort: Sort, scope: Scope) -> frozenset[str]:
    """Its words, less those that may only hold the place of one of the others."""
    words = sort.among or frozenset()
    return words - {"", *scope.tested} if len(words) > 1 and not sort.is_choice else words


def may_be_guarded(sort: Sort, scope: Scope) -> bool:
    """Whether the steps may have ruled some of its words out, or use "" for "none"."""
    words = sort.among or frozenset()
    if sort.is_choice:
        return not words.isdisjoint(scope.words)
    return "" in words or (len(words) > 1 and not words.isdisjoint(scope.tested))


class Fitting:
    def __init__(self, pack: Definition) -> None:
        self._pack = pack
        self.line = self.visits = self.muted = 0
        self.found: dict[tuple[int, str], Mistake] = {}

    def visit(self) -> None:
        """Count one piece of work. Other work is added to `visits` by its weight."""
        self.visits += 1
        if self.visits > _MOST_VISITS:
            self.muted = 0
            if not self.found:
                self.report("These steps are too many, or too deeply nested, to check.")
            raise GiveUp

    def report(self, mistake: Mistake | str) -> Sort:
        mistake = Mistake(mistake) if isinstance(mistake, str) else mistake
        if not self.muted:
            line = mistake.line or self.line
            self.found[line, mistake.cause] = Mistake(mistake.cause, line)
        self.visits += 500  # a "did you mean" is slow
        if len(self.found) >= _MOST_MISTAKES:
            raise GiveUp
        return ANY

    def expect(self, sort: Sort, name: str) -> None:
        if "any" not in (sort.name, name) and sort.name != name:
            self.report(f"{str(Sort(name)).capitalize()} belongs here, and this is {sort}.")

    def strays(self, sort: Sort, known: Iterable[str], scope: Scope) -> list[str]:
        """Its words that are not known. Among several, one that the steps name may be guarded."""
        strays = sorted(_meant(sort, scope).difference(known))
        is_guarded = sort.is_choice and len(strays) < len(sort.among or ())
        return [word for word in strays if not (is_guarded and word in scope.words)]

    def assignment(self, name: str, given: FieldDefinition, sort: Sort, scope: Scope) -> None:
        wanted = sorts.declared(given)
        if given.is_:
            self.report(f"{name} is worked out, and cannot be set.")
        elif not (given.kind and sort == NONE):
            self.expect(sort, wanted.name)
        if given.kind and sort.name == "thing" and given.kind not in (sort.among or ()):
            self.report(f"{name} links to a {given.kind}, and this is none.")
        elif given.choices and sort.name == "text":
            for word in self.strays(sort, given.choices, scope):
                self.report(unknown(f"{name} cannot be", word, given.choices))

    def operate(self, one: Sort, op: ast.operator, other: Sort) -> Sort:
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

    def compare(self, one: Sort, test: ast.cmpop, other: Sort, scope: Scope) -> None:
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
            self.report(f"This compares {one} with {other}, and they are never equal.")
        for choice, word in ((one, other), (other, one)):
            if choice.is_choice and choice.among and word.name == "text" and not word.is_choice:
                for stray in sorted(_meant(word, scope) - choice.among):
                    if not (scope.within and self._is_taken(stray)):
                        self.report(unknown("This is never", stray, sorted(choice.among)))
        return None

    def _is_taken(self, word: str) -> bool:
        """Some action takes it, and so a function that they share may be given it."""
        takes = [take for action in self._pack.actions.values() for take in action.takes]
        self.visits += len(takes) // 10
        return any(word in (take.choices or ()) for take in takes)

    def particular(
        self, name: str, first: ast.expr, given: list[Sort], scope: Scope
    ) -> Sort | None:
        """What only some functions ask, and the sort of their result where it is known better."""
        match name:
            case "outcome" if not isinstance(first, ast.Constant):
                self.report('An outcome is written out, as in outcome("hit").')
            case "roll" if given[0].name == "text":
                for roll in self.strays(given[0], (), scope):
                    self.visits += 20 * len(roll)
                    try:
                        notation_of(roll)
                    except Mistake as mistake:
                        self.report(mistake)
            case "table" | "things" if given[0].name == "text":
                known = self._pack.tables if name == "table" else self._pack.kinds
                what = f"There is no {'table' if name == 'table' else 'kind'}"
                for word in self.strays(given[0], known, scope):
                    self.report(unknown(what, word, known))
                if name == "things":
                    return list_of(Sort("thing", given[0].among) if given[0].among else ANY)
            case "len" if given[0].name not in ("list", "text"):
                self.expect(given[0], "list")
            case "sum":
                self.expect(given[0].item or ANY, "number")
            case "dice" | "range":
                if given[2:] and given[2] != NONE:
                    self.expect(given[2], "thing")
                return list_of(NUMBER)
            case "min" | "max":
                if not given[1:]:
                    self.expect(given[0], "list")
                return either(given) if given[1:] else given[0].item or ANY
        return None
