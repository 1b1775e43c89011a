"""The functions that steps can call."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, Literal, NamedTuple

from ledger import limits as ledger_limits
from ledger.core.events import Retired
from ledger.errors import HeatledgerError, Refused
from ledger.games.packs import limits
from ledger.games.packs.events import Announced, Concluded, Hinted, Rolled, RowRead, Said
from ledger.games.packs.format.definition import dashed
from ledger.games.packs.format.mistakes import Mistake, unknown
from ledger.games.packs.steps.frame import Frame
from ledger.games.packs.steps.values import bounded, items, number, parts_of, shown, sort_of, text
from ledger.games.packs.things import PackThing

Sort = Literal["any", "number", "text", "list", "thing", "none"]


class Function(NamedTuple):
    run: Callable[..., Any]
    takes: tuple[Sort, ...]
    needs: int
    """How many values must be given."""
    gives: Sort
    only_reads: bool = False
    """It may stand in a condition, a bound or a worked-out field."""

    def refuse_count(self, name: str, given: int) -> None:
        if not self.needs <= given <= len(self.takes):
            span = str(self.needs) + f" to {len(self.takes)}" * (len(self.takes) > self.needs)
            raise Mistake(
                f"{name} takes {span} value{'s' * (span != '1')}, and this gives {given}."
            )


@lru_cache(maxsize=512)
def notation_of(roll: str) -> Any:
    from ledger.games.dice.parsing import parse  # loading it takes longer than most actions

    try:
        return parse(roll)
    except HeatledgerError as error:
        raise Mistake(" ".join([f"{roll[:40]!r}:", error.cause, *error.ways_out])) from None


def _thrown(frame: Frame, roll: str) -> dict[str, Any]:
    frame.spend(10 * len(roll))
    notation = notation_of(roll)
    total, working, dice = frame.run.thrower.total(frame, notation)
    frame.spend(len(working))
    return {"expression": notation.written, "working": working, "total": total, "dice": dice}


def _roll(frame: Frame, roll: object) -> Any:
    thrown = _thrown(frame, text(roll))
    frame.emit(Rolled, **thrown)
    return thrown["total"]


def _dice(frame: Frame, many: object, sides: object, who: object = None) -> list[int]:
    many, sides = int(number(many)), int(number(sides))
    if many < 1:
        return []
    if many > ledger_limits.DICE or not 1 <= sides <= 1_000_000:
        raise Mistake(f"{many}d{sides} is past what a roll may be: 1,000 dice of 1,000,000 sides.")
    frame.spend(many)
    faces = frame.run.thrower.pool(frame, many, sides)
    whose = None if who is None else _thing(who).id
    frame.emit(Rolled, whose, expression=f"{many}d{sides}", working=str(faces), dice=many)
    return sorted(faces, reverse=True)


def _table(frame: Frame, name: object, *total: object) -> str:
    if (name := text(name)) not in frame.book.definition.tables:
        raise unknown("There is no table", name, frame.book.definition.tables)
    if total:
        thrown: dict[str, Any] = {"expression": "", "working": "", "total": int(number(total[0]))}
    else:
        thrown = _thrown(frame, frame.book.definition.tables[name].roll)
    row = frame.book.row(name, thrown["total"])
    frame.spend(len(row))
    frame.emit(RowRead, table=dashed(name), text=row, **thrown)
    return row


def _count(frame: Frame, among: object, low: object, *high: object) -> int:
    if not high:
        return items(among, frame).count(bounded(low, frame) if type(low) is list else low)
    least, most = number(low), number(high[0])
    return sum([least <= number(each) <= most for each in items(among, frame)])


def _extreme(pick: Callable[[list[Any]], Any], frame: Frame, *given: object) -> Any:
    if not (among := list(given) if given[1:] else items(given[0], frame)):
        raise Mistake(f"An empty list has no {pick.__name__}.")
    return pick([*map(text if isinstance(among[0], str) else number, among)])


def _sum(frame: Frame, among: object) -> Any:
    return bounded(sum(map(number, items(among, frame))), frame)


def _length(frame: Frame, value: object) -> int:
    return len(value if isinstance(value, str) else items(value, frame))


def _range(frame: Frame, *ends: object) -> Any:
    return bounded(list(range(*map(number, ends))[: limits.LIST_LENGTH + 1]), frame)


def _things(frame: Frame, kind: object) -> list[PackThing]:
    if (kind := text(kind)) not in frame.book.definition.kinds:
        raise unknown("There is no kind", kind, frame.book.definition.kinds)
    rules = frame.book.kinds[frame.book.kind_name(kind)]
    found = frame.run.decision.state.all(rules.thing)
    in_play = [thing for thing in items(found, frame) if not thing.retired]
    return [frame.note(thing) for thing in in_play if thing.id not in frame.run.retired]


def _thing(value: object) -> PackThing:
    if not isinstance(value, PackThing):
        raise Mistake(f"A thing belongs here, and this is {sort_of(value)}.")
    return value


def _retire(frame: Frame, given: object) -> None:
    thing = _thing(given)
    if not thing.retired and thing.id not in frame.run.retired:
        frame.run.retired.add(thing.id)
        frame.run.events += [Retired(thing=thing.id), *thing.after_retiring(frame.state)]


def _outcome(frame: Frame, name: object) -> None:
    """A later one takes the place of an earlier one."""
    events, made = frame.run.events, frame.emit(Concluded, outcome=str(text(name)))
    if frame.outcome:
        frame.spend(len(events))
        events[:] = [event for event in events if event is not frame.outcome]
    frame.outcome = made


def _say(event: type[Said], frame: Frame, words: object) -> None:
    frame.spend(len(words) if isinstance(words, str) else 0)
    frame.emit(event, text=parts_of(words, frame))


def _require(frame: Frame, condition: object, words: object) -> None:
    if frame.run and not condition:
        cause = shown(words, frame)
        options = re.findall(r"(?<!\S)--([a-z][a-z0-9-]*)", cause)  # a form can put those right
        raise Refused(cause, fields=[f"{option.replace('-', '_')}_" for option in options])


_ANY: tuple[Sort, ...] = ("any",)
_MANY = _ANY * limits.CHAIN
FUNCTIONS = {
    "roll": Function(_roll, ("text",), 1, "number"),
    "dice": Function(_dice, ("number", "number", "any"), 2, "list"),
    "table": Function(_table, ("text", "number"), 1, "text"),
    "things": Function(_things, ("text",), 1, "list"),
    "retire": Function(_retire, ("thing",), 1, "none"),
    "outcome": Function(_outcome, ("text",), 1, "none"),
    "say": Function(partial(_say, Said), ("any",), 1, "none"),
    "announce": Function(partial(_say, Announced), ("any",), 1, "none"),
    "hint": Function(partial(_say, Hinted), ("any",), 1, "none"),
    "require": Function(_require, ("any", "text"), 2, "none"),
    "count": Function(_count, ("list", "any", "number"), 2, "number", True),
    "min": Function(partial(_extreme, min), _MANY, 1, "any", True),
    "max": Function(partial(_extreme, max), _MANY, 1, "any", True),
    "sum": Function(_sum, ("list",), 1, "number", True),
    "len": Function(_length, ("any",), 1, "number", True),
    "abs": Function(lambda _, value: abs(number(value)), ("number",), 1, "number", True),
    "range": Function(_range, ("number", "number"), 1, "list", True),
}
