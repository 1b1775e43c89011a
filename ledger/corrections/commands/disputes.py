"""Opening and settling disputes."""

from collections.abc import Iterator
from typing import Annotated

from ledger.corrections.events import DisputeEvent, DisputeOpened, DisputeSettled
from ledger.entries.entry import Step
from ledger.errors import Refused
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg
from ledger.kit.rights import Rights
from ledger.kit.values import EntryRef, Positive, Text

DisputeNumber = Annotated[Positive, Arg("The dispute's number.", "N")]


class OpenDispute(Command):
    """Record a challenge to an entry."""

    words = "dispute open"
    rights = Rights(gives="ref text")
    example = 'dispute open push "That d12 showed 7, not 11."'

    ref: Annotated[EntryRef, Arg("The challenged entry.")]
    text: Annotated[Text, Arg("The challenge.")]

    def decide(self, decision: Decision) -> Iterator[Event]:
        number = decision.state.campaign.disputes + 1
        yield DisputeOpened(dispute=number, entry=decision.past.resolve(self.ref), text=self.text)


class SettleDispute(Command):
    """Record the ruling on a dispute. Any correction is a command of its own."""

    words = "dispute settle"
    example = 'dispute settle 1 "Two players saw the 7. Corrected."'

    number: DisputeNumber
    text: Annotated[Text, Arg("The ruling.")]

    def decide(self, decision: Decision) -> Iterator[Event]:
        campaign = decision.state.campaign
        if self.number not in campaign.open_disputes:
            cause = "is settled already" if self.number <= campaign.disputes else "does not exist"
            waiting = ", ".join(map(str, campaign.open_disputes)) or "none"
            raise Refused(f"Dispute {self.number} {cause}.\nOpen disputes: {waiting}.")
        opened = [event for _, event in dispute_events(decision.past, self.number)][-1]
        yield DisputeSettled(dispute=self.number, entry=opened.entry, ruling=self.text)


def dispute_events(timeline: Timeline, dispute: int) -> list[tuple[Step, DisputeEvent]]:
    """The opening and the ruling of a dispute, as far as they stand."""
    numbers = set(timeline.marked(f"dispute {dispute}"))
    steps = (timeline.step(number) for number in sorted(numbers) if not timeline.voided_by(number))
    return [
        (step, event)
        for step in steps
        for event in step.events
        if isinstance(event, DisputeEvent) and event.dispute == dispute
    ]
