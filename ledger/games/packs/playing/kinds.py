"""A pack's kind as the ledger reads it: fields, and the rows of a card."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from ledger.errors import Refused
from ledger.games.packs.format.mistakes import Mistake
from ledger.games.packs.playing import giving
from ledger.games.packs.playing.rulebook import FieldRule, KindRules
from ledger.games.packs.steps.frame import Frame, reading_of
from ledger.games.packs.things import PackThing
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.game import Field, Kind, Link, Read, Reading, Row
from ledger.kit.state import State
from ledger.kit.wording import said


def kind_of(rules: KindRules) -> Kind:
    """It has no description: its card says all, and each first value is an event of its own."""
    fields = [_field(rule, rules) for rule in rules.fields.values()]
    minor = [rule.name for rule in rules.fields.values() if rule.is_quiet]
    return Kind(rules.thing, fields, lambda thing, say: "", partial(_rows, rules), minor)


def _field(rule: FieldRule, rules: KindRules) -> Field:
    name = rule.name

    def stored(thing: PackThing, state: State) -> Any:
        return thing.values.get(name)

    def worked_out(thing: PackThing, state: State) -> Any:
        return reading_of(thing, name, state)[0]

    def reads(thing: PackThing, state: State) -> list[Read]:
        return reading_of(thing, name, state)[1]

    if rule.formula:
        return Field(name, read=worked_out, follows=_named_in(rule, rules), reads=reads)
    return Field(
        name,
        partial(_adjust, name),
        rule.choices,
        stored,
        partial(giving.parse, rule),
        reads=reads if rule.kind else None,
        prose=rule.sort == "text",
        charted=rule.given.chart,
    )


def _named_in(rule: FieldRule, rules: KindRules) -> list[str]:
    """The fields that its formula reads as `self.NAME`. `reads` knows of any others."""
    found = []
    with suppress(Mistake):
        for node in ast.walk(rule.formula.steps[0]) if rule.formula else ():
            match node:
                case ast.Attribute(ast.Name("self"), key) if key in rules.fields:
                    found.append(rules.fields[key].name)
    return list(dict.fromkeys(found))


def _adjust(name: str, thing: PackThing, to: Reading, decision: Decision) -> Iterator[Event]:
    giving.refuse_past_bounds(thing, {name: to}, decision.state)
    run = thing.rules(decision.state).book.run(decision)
    run.give(thing, name, to)
    return run.settled()


def _rows(rules: KindRules, thing: PackThing, state: State) -> list[Row]:
    """The fields of a group are together, where the first of them stands."""
    rows: dict[str, list[Row]] = {}
    for rule in rules.fields.values():
        value = (
            reading_of(thing, rule.name, state)[0] if rule.formula else thing.values.get(rule.name)
        )
        is_unchanged = value == (0 if rule.formula else rule.start)
        hides = rule.given.show == "never" or (rule.given.show != "always" and is_unchanged)
        if not (hides or value is None or value in ("", Link())):
            row = _row(rule, rules, thing, value, state)
            rows.setdefault(row.label, []).append(row)
    return [row for group in rows.values() for row in group]


def _row(rule: FieldRule, rules: KindRules, thing: PackThing, value: Reading, state: State) -> Row:
    given, title, shown = rule.given, rule.name.replace("-", " "), said(value, state)
    about = (value.thing,) if isinstance(value, Link) else ()
    if given.group:
        return Row(given.group, f"{title} {shown}", (rule.name,), about, gist="")
    row = Row(title.capitalize(), str(shown), (rule.name,), about)
    if not isinstance(value, int):
        return row
    frame, most = Frame(rules.book, state), None
    with suppress(Refused):
        most = frame.most(thing, rule)
    length, floor = most if given.gauge is None else given.gauge, min(rule.least, 0)
    return row._replace(
        text=f"{value} of {length}" if length and not floor else str(value),
        gauge=(value - floor, length - floor) if length and length > floor else None,
        loose_end=given.loose_end and value < (length or 0),
        reads=[*frame.reads] if given.gauge is None else (),
    )
