"""A definition, ready to play. Each part is made when it is first needed."""

import ast
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple, cast

from msgspec import json

from ledger.errors import RULE_FAILED, Refused
from ledger.games.packs.format.definition import FieldDefinition, KindDefinition, Located, dashed
from ledger.games.packs.format.mistakes import Mistake
from ledger.games.packs.format.rows import TableRow, row_of
from ledger.games.packs.steps.code import Code
from ledger.games.packs.steps.flows import Flows
from ledger.games.packs.steps.syntax import as_f_string
from ledger.games.packs.things import PackThing, thing_of
from ledger.kit.clock.gametime import parse_duration
from ledger.kit.game import Game, Kind, Link, Reading
from ledger.kit.requests import Request
from ledger.limits import within

if TYPE_CHECKING:
    from ledger.games.packs.playing.runs import Run


class FieldRule:
    def __init__(self, key: str, given: FieldDefinition, path: str, book: "Rulebook") -> None:
        self.key, self.name, self.given, self.sort = key, dashed(key), given, given.sort
        self.choices = given.choices or ()
        self.kind = book.kind_name(given.kind) if given.kind else ""
        self.formula = book.code(f"{path}.is", given.is_, True) if given.is_ else None
        self.least, self.is_quiet = given.min or 0, given.show in ("card", "never")
        self.most: int | Code | None = (
            book.code(f"{path}.max", given.max, True) if isinstance(given.max, str) else given.max
        )
        self.start: Reading = self.choices[0] if self.choices else Link() if given.kind else ""
        if self.sort == "number":
            most = self.most if isinstance(self.most, int) else None
            self.start = within(given.start or 0, self.least, most)


class Trigger(NamedTuple):
    number: int
    steps: Code
    condition: Code | None
    latch: str
    """For a `when`. It is its condition, so that a replaced pack does not fire it again."""
    period: int
    on: str | None


class KindRules:
    def __init__(self, key: str, given: KindDefinition, book: "Rulebook") -> None:
        self.key, self.given, self.book = key, given, book
        self.thing = cast(type[PackThing], thing_of(book.kind_name(key)))

    @cached_property
    def fields(self) -> dict[str, FieldRule]:
        """By their names in steps."""
        return {
            key: FieldRule(key, given, f"kinds.{self.key}.fields.{key}", self.book)
            for key, given in self.given.fields.items()
        }

    @cached_property
    def by_spelling(self) -> dict[str, FieldRule]:
        return {rule.name: rule for rule in self.fields.values()}

    @cached_property
    def stored(self) -> list[FieldRule]:
        return [rule for rule in self.fields.values() if not rule.formula]

    @cached_property
    def triggers(self) -> list[Trigger]:
        found, seen = [], Counter[str]()
        for number, given in enumerate(self.given.triggers):
            path, latch = f"kinds.{self.key}.triggers.{number}", "".join((given.when or "").split())
            source, key = (given.when, "when") if given.when else (given.while_, "while")
            seen[latch] += 1
            found.append(
                Trigger(
                    number,
                    self.book.code(f"{path}.steps", given.steps),
                    self.book.code(f"{path}.{key}", source, True) if source else None,
                    latch and latch + ";" * (seen[latch] - 1),
                    parse_duration(given.every) if given.every else 0,
                    given.on,
                )
            )
        return found

    @cached_property
    def conditional(self) -> list[tuple[Trigger, Code]]:
        return [(each, each.condition) for each in self.triggers if each.condition]

    @cached_property
    def by_occasion(self) -> dict[str, list[Trigger]]:
        occasions = {each.on for each in self.triggers if each.on}
        return {on: [each for each in self.triggers if each.on == on] for on in occasions}

    @cached_property
    def periods(self) -> list[int]:
        return [each.period for each in self.triggers if each.period]


class Rulebook:
    def __init__(self, located: Located) -> None:
        self.located, self.definition = located, located.pack
        self.verb = dashed(self.definition.game.name)
        self.kinds = {
            self.kind_name(key): KindRules(key, given, self)
            for key, given in self.definition.kinds.items()
        }
        self._actions: dict[str, tuple[Code | None, Code]] = {}
        self._flows: dict[Code, Flows] = {}
        self._tables: dict[str, Code] = {}
        self._rows: dict[str, list[TableRow]] = {}

    @cached_property
    def game(self) -> Game:
        given = self.definition
        verbs = (self.verb,) if given.kinds or given.actions or given.tables else ()
        things = tuple(rules.thing for rules in self.kinds.values())
        title, credit = " ".join(given.game.title.split()), " ".join(given.game.credit.split())
        return Game(title, "ledger.games.packs", verbs, things, parts=self, credit=credit)

    def kind(self, name: str) -> Kind:
        from ledger.games.packs.playing.kinds import kind_of

        return kind_of(self.kinds[name])

    @cached_property
    def requests(self) -> Mapping[str, type[Request]]:
        from ledger.games.packs.playing.models import Models

        return Models(self)

    @cached_property
    def run(self) -> type["Run"]:
        from ledger.games.packs.playing.runs import Run

        return Run

    def kind_name(self, key: str) -> str:
        return f"{self.verb}:{dashed(key)}"

    def code(self, path: str, source: str, is_expression: bool = False) -> Code:
        return Code(source, self.located.line(path), is_expression)

    def action(self, key: str) -> tuple[Code | None, Code]:
        """Its opening sentence, and its steps."""
        if key not in self._actions:
            given, line = self.definition.actions[key], self.located.line
            tell = Code(as_f_string(given.tell), line(f"actions.{key}.tell"), True)
            steps = Code(given.steps, line(f"actions.{key}.steps"))
            self._actions[key] = tell if given.tell else None, steps
        return self._actions[key]

    def roll_on(self, table: str) -> Code:
        if table not in self._tables:
            self._tables[table] = self.code(f"tables.{table}.roll", f"table({table!r})")
        return self._tables[table]

    def names_stored_by(self, action: str) -> set[str]:
        """Those that its steps copy into any field, or work into one that is declared hidden."""
        names = set[str]()
        try:
            for node in (node for step in self.action(action)[1].steps for node in ast.walk(step)):
                match node:
                    case ast.Assign([ast.Attribute() | ast.Subscript()], ast.Name(name)):
                        names.add(name)
            if self._hidden:
                names |= self.flows(self.action(action)[1]).names_behind_secrets()
        except Mistake:  # they cannot be followed, so any may be
            return {take.name for take in self.definition.actions[action].takes}
        return names

    @cached_property
    def _hidden(self) -> list[str]:
        kinds = self.definition.kinds.values()
        return [key for kind in kinds for key, given in kind.fields.items() if given.hidden]

    def flows(self, rule: Code) -> Flows:
        if rule not in self._flows:
            self._flows[rule] = Flows(rule, self.functions, self._hidden)
        return self._flows[rule]

    @cached_property
    def functions(self) -> dict[str, tuple[tuple[str, ...], Code]]:
        return {
            key: (given.takes, self.code(f"functions.{key}.steps", given.steps))
            for key, given in self.definition.functions.items()
        }

    def row(self, table: str, total: int) -> str:
        if table not in self._rows:
            self._rows[table] = sorted(
                row_of(*r) for r in self.definition.tables[table].rows.items()
            )
        rows = self._rows[table]
        return rows[min(bisect_left(rows, total, key=lambda row: row.high), len(rows) - 1)].text

    def refusal(self, cause: str, line: int) -> Refused:
        way_out = "If the pack is at fault, mend it and `pack add` it again."
        return Refused(f"{self.located.file}:{line}: {cause}\n{way_out}", code=RULE_FAILED)

    def quote(self, line: int) -> str:
        """A line of steps, and what it belongs to."""
        for owner, steps in self._all_steps():
            lines = steps.source.split("\n")
            if 0 <= (place := line - steps.line) < len(lines) and lines[place].strip():
                return f"{self.located.file}:{line}, {owner}: {lines[place].strip()}"
        return f"{self.located.file}:{line}"

    def _all_steps(self) -> Iterator[tuple[str, Code]]:
        yield from ((dashed(key), self.action(key)[1]) for key in self.definition.actions)
        yield from ((key, code) for key, (_, code) in self.functions.items())
        for rules in self.kinds.values():
            for trigger, given in zip(rules.triggers, rules.given.triggers, strict=True):
                cue = next((key, cue) for key, cue in vars(given).items() if cue and key != "steps")
                yield f"{dashed(cue[0])} {' '.join(cue[1].split())}", trigger.steps


@lru_cache(maxsize=64)
def rulebook(stored: str) -> Rulebook:
    return Rulebook(json.decode(stored, type=Located))
