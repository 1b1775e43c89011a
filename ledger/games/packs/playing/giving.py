"""Values that a user types for a pack's fields. Unlike a step's, one past a bound is refused."""

import re
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress

from msgspec.structs import replace

from ledger import limits as ledger_limits
from ledger.errors import Refused
from ledger.games.packs import limits
from ledger.games.packs.playing.rulebook import FieldRule
from ledger.games.packs.steps.frame import Frame
from ledger.games.packs.things import PackThing
from ledger.kit.decision import Decision
from ledger.kit.game import Link, Reading
from ledger.kit.state import State
from ledger.kit.values import printable
from ledger.kit.wording import fold
from ledger.limits import within


def spelt(word: str) -> str:
    """What all spellings of a choice have in common."""
    return fold(word).replace("_", "-").replace(" ", "-")


def chosen(choices: Iterable[str], word: object) -> object:
    """The choice as the pack spells it. Any other word is left as it is."""
    return next((each for each in choices if spelt(each) == spelt(str(word))), word)


def parse(rule: FieldRule, word: str, decision: Decision) -> Reading:
    if rule.sort == "link":
        kind = decision.state.registry.things[rule.kind]
        is_empty = word.lower() == "none" and not isinstance(decision.state.named(word), kind)
        return Link() if is_empty else Link(decision.find(word, kind).id)
    if rule.sort == "text":
        return _text(rule, word)
    if rule.sort == "word" and (choice := str(chosen(rule.choices, word))) in rule.choices:
        return choice
    if rule.sort == "number" and re.fullmatch(r"[+-]?[0-9]{1,12}", word):
        return int(word)
    allowed = ", ".join(rule.choices) or "a whole number"
    raise Refused(f"{rule.name} cannot be {word[:60]!r}.\nUse {allowed}.", fields=[f"{rule.key}_"])


def _text(rule: FieldRule, word: str) -> str:
    try:
        if len(word) > limits.TEXT_LENGTH:
            raise ValueError(f"it is longer than {limits.TEXT_LENGTH:,} characters")
        return "" if word.lower() in ("", "none") else printable(word)
    except ValueError as error:
        raise Refused(f"{rule.name} cannot be that: {error}.", fields=[f"{rule.key}_"]) from None


def refuse_past_bounds(thing: PackThing, given: Mapping[str, Reading], state: State) -> None:
    """A bound that is an expression reads the thing with all these values."""
    rules, then = thing.rules(state), replace(thing, values={**thing.values, **given})
    for name, value in given.items():
        if isinstance(value, int):
            rule = rules.by_spelling[name]
            most = Frame(rules.book, state).most(then, rule)
            most = max(ledger_limits.NUMBER if most is None else most, rule.least)
            if not rule.least <= value <= most:
                way_out = f"Use a whole number from {rule.least:,} to {most:,}."
                raise Refused(f"{name} cannot be {value}.\n{way_out}", fields=[f"{rule.key}_"])


def pulled_in(thing: PackThing, state: State, typed: Container[str] = ()) -> dict[str, Reading]:
    """Each stored field's value or start, within its bounds unless it was typed."""
    rules = thing.rules(state)
    values = {rule.name: thing.values.get(rule.name, rule.start) for rule in rules.stored}
    then = replace(thing, values=values)
    for _ in rules.stored:  # a bound may read a value that is pulled in after it
        before = values.copy()
        for rule in rules.stored:
            if isinstance(value := values[rule.name], int) and rule.name not in typed:
                with suppress(Refused):
                    most = Frame(rules.book, state).most(then, rule)
                    values[rule.name] = max(within(value, rule.least, most), rule.least)
        if values == before:
            break
    return values
