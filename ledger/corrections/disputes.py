"""Opening and settling disputes."""

from collections.abc import Iterator
from typing import Annotated

from ledger.corrections.events import DisputeOpened, DisputeSettled
from ledger.errors import Refused
from ledger.kit.commands import Command
from ledger.kit.events import Event
from ledger.kit.params import Arg
from ledger.kit.turn import Turn
from ledger.kit.values import EntryRef, Positive, Text
from ledger.storage.entry import Step
from ledger.timeline import Timeline

DisputeNumber = Annotated[Positive, Arg("The dispute's number.", "N")]


class OpenDispute(Command):
    """Record a challenge to an entry."""

    words = "dispute open"
    example = 'dispute open push "That d12 showed 7, not 11."'

    ref: Annotated[EntryRef, Arg("The challenged entry.")]
    text: Annotated[Text, Arg("The challenge.")]

    def decide(self, turn: Turn) -> Iterator[Event]:
        number = turn.state.world.disputes + 1
        yield DisputeOpened(dispute=number, entry=turn.past.resolve(self.ref), text=self.text)


class SettleDispute(Command):
    """Record the ruling on a dispute. Any correction is a command of its own."""

    words = "dispute settle"
    example = 'dispute settle 1 "Two players saw the 7. Corrected."'

    number: DisputeNumber
    text: Annotated[Text, Arg("The ruling.")]

    def decide(self, turn: Turn) -> Iterator[Event]:
        world = turn.state.world
        if self.number not in world.open_disputes:
            cause = "is settled already" if self.number <= world.disputes else "does not exist"
            waiting = ", ".join(map(str, world.open_disputes)) or "none"
            raise Refused(f"Dispute {self.number} {cause}.\nOpen disputes: {waiting}.")
        opened = [event for _, event in dispute_events(turn.past, self.number)][-1]
        yield DisputeSettled(dispute=self.number, entry=opened.entry, ruling=self.text)


def dispute_events(
    timeline: Timeline, dispute: int
) -> list[tuple[Step, DisputeOpened | DisputeSettled]]:
    """The opening and the ruling of a dispute, as far as they stand."""
    numbers = set(timeline.marked(f"dispute {dispute}"))
    steps = (timeline.step(number) for number in sorted(numbers) if not timeline.voided_by(number))
    return [
        (step, event)
        for step in steps
        for event in step.events
        if isinstance(event, DisputeOpened | DisputeSettled) and event.dispute == dispute
    ]
