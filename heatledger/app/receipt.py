"""What a command answers."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

import pydantic_core
from msgspec import json

from ledger.entries.entry import Entry
from ledger.entries.rows import digest_of
from ledger.entries.seal import seal_of
from ledger.kit.dice import Die
from ledger.kit.events import Event
from ledger.kit.queries import Query
from ledger.kit.state import State
from ledger.writing.deciding import line_of
from projections.log.telling import log_event, tell_written
from projections.values import EVERYTHING


class Receipt:
    """A committed entry, for the GM's eyes. `str()` tells it in words."""

    repeat = False
    """Its request id was used before, and nothing was recorded now."""
    void_by: int | None = None
    corrected_by: int | None = None
    """For a repeat: the undo, and the retcon or reroll, that have since overruled the entry."""
    warnings: Sequence[str] = ()
    """What went wrong after the commit, such as the backup at the end of a session."""

    def __init__(self, entry: Entry, row: bytes, state: State, watch: Sequence[str]) -> None:
        self._entry, self._row, self._state = entry, row, state
        self.number = entry.number
        self.watch = watch
        """What to keep in mind now, such as the dice of the next check."""

    @property
    def id(self) -> str:
        return self._entry.id

    @property
    def seat(self) -> str | None:
        return self._entry.seat

    @property
    def dice(self) -> Sequence[Die]:
        return [die.shown() for die in self._entry.dice]

    @property
    def events(self) -> Sequence[Event]:
        return self._entry.events

    @property
    def seal(self) -> str:
        return seal_of(digest_of(self._row))

    @property
    def lines(self) -> list[str]:
        entry = self._entry
        lines = tell_written(entry, self._state)
        return [*lines, f"Seal: {self.seal}"] if entry.command == "session end" else lines

    @property
    def turning_points(self) -> list[str]:
        return [event.tell(self._state) for event in self.events if event.turning_point()]

    @property
    def heading(self) -> str:
        return f"{self.number}{' (secret)' if self._entry.secret else ''}"

    def __str__(self) -> str:
        lines = [*self.lines, *(f"▸ {line}" for line in self.watch)]
        mark = f"{self.heading}: "
        return mark + "\n".join(lines).replace("\n", "\n" + " " * len(mark))

    def __repr__(self) -> str:
        return f"<Receipt {self.number} {self._entry.command}>"

    def data(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "id": self.id,
            "seat": self.seat,
            "command": line_of(self._entry, self._state.registry),
            "dice": [die._asdict() for die in self.dice],
            "events": json.decode(
                json.encode([log_event(e, self._state, EVERYTHING).as_data() for e in self.events])
            ),
            "lines": self.lines,
            "watch": list(self.watch),
            "seal": self.seal,
        }


@dataclass(frozen=True)
class Reply:
    """The answer to a command that wrote no entry. `str()` tells it in words."""

    question: Query[Any]
    answer: Any
    as_json: bool = False
    reading: Callable[[], AbstractContextManager[None]] = field(
        default=nullcontext, repr=False, compare=False
    )
    """The campaign's, so that a forged entry is named also if it only trips the wording."""

    def __str__(self) -> str:
        with self.reading():
            return to_json(self.data()) if self.as_json else self.question.tell(self.answer)

    def data(self) -> Any:
        with self.reading():
            return self.question.data(self.answer)


def to_json(data: Any) -> str:
    return pydantic_core.to_json(data, indent=2).decode()
