"""How much of a step an audience may read."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from ledger.history.revisions import Version
from ledger.kit.dice import Die
from ledger.kit.events import Event
from projections.visibility.replay import Diffs, Replay
from projections.visibility.things import Visibility


class RedactedEvent(NamedTuple):
    """Stands in for an event whose own sentence would say too much."""

    event: Event
    text: str
    type: str = ""


class VisibleEvents(NamedTuple):
    events: Sequence[Event | RedactedEvent]
    level: Literal["open", "partial", "secret"] = "open"
    """`partial` tells a public thing's part in it. `secret` keeps only what is always public."""
    bare: Diffs = ()
    """The public effects of the events that are withheld."""
    unseen: Collection[Die | int] = ()
    """The dice and things that a rule came to after a hidden read, though the step may be open."""
    then: Visibility | None = None
    """What the audience knew at its moment, if that is less than it knows now."""

    @property
    def open(self) -> bool:
        """Whether its command, label, note and dice are shown."""
        return self.level == "open"


class Steps:
    """The GM reads them whole."""

    def play(
        self, version: Version, replay: Replay, fields: frozenset[str] | None
    ) -> tuple[VisibleEvents, Diffs]:
        """What is read of a step, which is applied, and its changes of those fields."""
        return VisibleEvents(version.step.events), replay.play(version.step.events, fields)

    def visible(self, version: Version) -> VisibleEvents:
        """For a step out of its turn, at the moment for which it was written."""
        return VisibleEvents(version.step.events)

    def label_and_note(self, versions: Sequence[Version]) -> tuple[str | None, str | None]:
        """Of the last of a step's versions, given that it is open."""
        return versions[-1].step.label, versions[-1].step.note
