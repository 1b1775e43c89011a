"""The values of steps, and what the operators do to them. Each result is within the bounds.

A value is a whole number, True or False, a text, a thing, None for an empty link, or a list.
"""

import ast
import operator
from collections.abc import Callable
from typing import Any, Protocol

from ledger.games.packs import limits
from ledger.games.packs.events import Parts
from ledger.games.packs.format.mistakes import Mistake
from ledger.games.packs.things import PackThing

_MOST = limits.NUMBER


class Meter(Protocol):
    def spend(self, steps: int) -> None: ...


class Phrase(str):
    """A text that names things."""

    parts: Parts


def sort_of(value: object) -> str:
    if isinstance(value, PackThing):
        return f"a {value.noun}"
    if value is None:
        return "an empty link"
    return "a number" if isinstance(value, int) else "text" if isinstance(value, str) else "a list"


def number(value: object) -> int:
    if isinstance(value, int):
        return value
    raise Mistake(f"A number belongs here, and this is {sort_of(value)}.")


def text(value: object) -> str:
    if isinstance(value, str):
        return value
    raise Mistake(f"Text belongs here, and this is {sort_of(value)}.")


def items(value: object, meter: Meter) -> list[Any]:
    """Going through them takes a step each."""
    if isinstance(value, list):
        meter.spend(len(value))
        return value
    raise Mistake(f"A list belongs here, and this is {sort_of(value)}.")


def bounded(value: Any, meter: Meter) -> Any:
    if isinstance(value, int):
        if not -_MOST <= value <= _MOST:
            raise Mistake(f"A number grew past {limits.NUMBER:,}.")
    elif isinstance(value, str):
        meter.spend(len(value))
        _refuse_length(value, len(value))
    else:
        inner = [item for each in items(value, meter) if isinstance(each, list) for item in each]
        _refuse_length(value, len(value) + len(items(inner, meter)))
        if any(isinstance(each, list) for each in inner):
            raise Mistake("A list may hold lists, but those may not.")
    return value


def _refuse_length(value: str | list[Any], length: int) -> None:
    if isinstance(value, str) and length > limits.TEXT_LENGTH:
        raise Mistake(f"A text grew past {limits.TEXT_LENGTH:,} characters.")
    if isinstance(value, list) and length > limits.LIST_LENGTH:
        raise Mistake(f"A list grew past {limits.LIST_LENGTH:,} items.")


def shown(value: object, meter: Meter) -> str:
    if isinstance(value, PackThing):
        return value.name
    if isinstance(value, list):
        listed = (repr(e) if isinstance(e, str) else shown(e, meter) for e in items(value, meter))
        return f"[{', '.join([bounded(each, meter) for each in listed])}]"
    return "none" if value is None else str(value)


def joined(pieces: list[Any], meter: Meter) -> str:
    """As an f-string joins them."""
    texts = [each if type(each) is str else shown(each, meter) for each in pieces]
    whole = "".join(texts)
    if len(whole) > limits.TEXT_LENGTH:
        _refuse_length(whole, len(whole))
    meter.spend(len(whole))
    if all(map(operator.is_, pieces, texts)):
        return whole
    parts: list[str | int] = []
    for piece, words in zip(pieces, texts):  # noqa: B905 (a keyword is slow)
        if piece is not words and isinstance(piece, (PackThing, Phrase)):
            parts += parts_of(piece, meter)
        elif parts and type(parts[-1]) is str:
            parts[-1] += words
        elif words:
            parts.append(words)
    if parts == [whole] or not parts:
        return whole
    phrase = Phrase(whole)
    phrase.parts = tuple(parts)
    return phrase


def parts_of(value: object, meter: Meter) -> Parts:
    if isinstance(value, Phrase):
        return value.parts
    if isinstance(value, PackThing):
        return (value.id,)
    return (value if isinstance(value, str) else bounded(shown(value, meter), meter),)


def _add(one: Any, other: Any, meter: Meter) -> Any:
    if isinstance(one, int):
        total = one + (other if isinstance(other, int) else number(other))
        return total if -_MOST <= total <= _MOST else bounded(total, meter)
    if isinstance(one, str):
        return joined([one, text(other)], meter)
    return bounded(one + items(other, meter) if type(one) is list else number(one), meter)


def _multiply(one: Any, other: Any, meter: Meter) -> Any:
    one, times = (one, other) if isinstance(other, int) else (other, one)
    if isinstance(one, (str, list)):
        _refuse_length(one, len(one) * number(times))
        return bounded(one * max(times, 0) if one else one, meter)
    return bounded(number(one) * number(times), meter)


def _divisor(value: object) -> int:
    if not (divisor := number(value)):
        raise Mistake("This divides by 0.")
    return divisor


def _equal(one: Any, other: Any, meter: Meter) -> bool:
    is_same: bool = (bounded(one, meter) if type(one) is list else one) == other
    return is_same


def _within(one: Any, other: Any, meter: Meter) -> bool:
    if isinstance(other, str):
        meter.spend(len(other))
        return text(one) in other
    if type(one) is list:
        return any(_equal(one, each, meter) for each in items(other, meter))
    return one in items(other, meter)


def _ordering(holds: Callable[[Any, Any], bool]) -> Callable[[Any, Any, Meter], bool]:
    def compare(one: Any, other: Any, meter: Meter) -> bool:
        if type(one) is int is type(other):
            return holds(one, other)
        check = text if isinstance(one, str) else number
        return holds(check(one), check(other))

    return compare


OPERATORS: dict[type, Callable[[Any, Any, Meter], Any]] = {
    ast.Add: _add,
    ast.Sub: lambda one, other, meter: bounded(number(one) - number(other), meter),
    ast.Mult: _multiply,
    ast.FloorDiv: lambda one, other, _: number(one) // _divisor(other),
    ast.Mod: lambda one, other, _: number(one) % _divisor(other),
    ast.Eq: _equal,
    ast.NotEq: lambda one, other, meter: not _equal(one, other, meter),
    ast.In: _within,
    ast.NotIn: lambda one, other, meter: not _within(one, other, meter),
    ast.Lt: _ordering(operator.lt),
    ast.LtE: _ordering(operator.le),
    ast.Gt: _ordering(operator.gt),
    ast.GtE: _ordering(operator.ge),
}


def item(sequence: object, place: int | slice, meter: Meter) -> Any:
    if not isinstance(sequence, (list, str)):
        raise Mistake(f"[ ] reads a list or a thing, and this is {sort_of(sequence)}.")
    if isinstance(place, slice):
        return bounded(sequence[place], meter)
    if not -len(sequence) <= place < len(sequence):
        raise Mistake(f"There is no item [{place}] among {len(sequence)}.")
    return sequence[place]
