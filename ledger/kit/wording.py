"""Names and small turns of phrase."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Protocol, TypeVar

from ledger.kit.game import Link, Value
from ledger.kit.registry import Registry

V = TypeVar("V", Value, Value | None)
_APOSTROPHES = str.maketrans("‘’ʼ", "'''")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """What two spellings of one name have in common."""
    plain = unicodedata.normalize("NFKC", name).casefold().translate(_APOSTROPHES)
    return " ".join(unicodedata.normalize("NFKC", plain).split())


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def listing(*parts: object) -> str:
    """Joined by commas. A part that is false is left out."""
    return ", ".join(str(part) for part in parts if part)


def sentence(words: str) -> str:
    """With a full stop, unless someone's own words bring one."""
    return words if words.rstrip("\"'”’").endswith((*".!?…。",)) else f"{words}."


def show_entries(numbers: Sequence[int]) -> str:
    return f"{'entries' if numbers[1:] else 'entry'} {', '.join(map(str, numbers))}"


def show_faces(faces: Iterable[int]) -> str:
    return "+".join(map(str, faces))


def show_modifiers(modifiers: Mapping[str, int]) -> str:
    return ", ".join(f"{by:+} {why}" for why, by in modifiers.items())


def tell_moves(name: str, moves: Sequence[tuple[str, str | None, object, object]]) -> str:
    """Each is a field, the other thing of a relation, and the values before and after."""
    if name == "campaign" and (clocks := [now for field, _, _, now in moves if field == "clock"]):
        rest = [move for move in moves if move[0] not in ("clock", "elapsed")]
        return f"It is now {clocks[0]}. {tell_moves(name, rest)}".strip()
    told = [f"{field}{f' on {on}' if on else ''} {was} → {now}" for field, on, was, now in moves]
    return f"{name}: {', '.join(told)}." if told else ""


class Wording(Protocol):
    """How an event's ids and times read to the person who is looking."""

    @property
    def registry(self) -> Registry: ...

    def name(self, thing: int) -> str: ...

    def entry(self, number: int) -> str: ...

    def clock(self, elapsed: int) -> str: ...


def said(reading: V | Link, say: Wording) -> V:
    """A field's value, with a link as the name of its thing."""
    if isinstance(reading, Link):
        return say.name(reading.thing) if reading.thing else "none"
    return reading
