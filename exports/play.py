"""The history that stands, as commands with all their dice typed in."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TextIO

from exports import Format
from ledger.corrections.disputes import dispute_events
from ledger.corrections.events import DisputeOpened
from ledger.corrections.rewriting import faces_of
from ledger.deciding import command_of
from ledger.games.table.events import CampaignBegan, EntryRevealed
from ledger.kit.commands import Command
from ledger.progress import report
from ledger.storage.entry import Step
from ledger.syntax.render import render
from ledger.syntax.words import quote
from ledger.timeline import Timeline
from projections.view import View

_HEADING = """\
# A Heatledger campaign, secrets included, with every correction worked in.
# Play it into a new one: heatledger new COPY.campaign; heatledger -c COPY.campaign play FILE
"""


def write(view: View, session: int | None, out: TextIO) -> None:
    out.write(_HEADING)
    script = _Script(view.timeline)
    for done, step in enumerate(view.timeline.standing()):
        out.writelines(f"{line}\n" for line in script.lines(step))
        if not done % 1024:
            report("Exporting", step.number, view.timeline.last)


class _Script:
    """Numbers and ids do not survive in a new campaign, so lines name each other by label."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        world = timeline.state().world
        disputed = (
            event.entry
            for dispute in range(1, world.disputes + 1)
            for _, event in dispute_events(timeline, dispute)
        )
        self._named = {*world.revealed_entries, *disputed}
        self._labels: dict[int, str] = {}
        self._secret: set[int] = set()
        # A retcon can put a reveal ahead of the entry that it reveals.
        self._early_reveals: defaultdict[int, list[Command]] = defaultdict(list)

    def lines(self, step: Step) -> Iterator[str]:
        event = step.events[0] if step.events else None
        if isinstance(event, CampaignBegan):
            yield _beginning(event)
            return
        command = command_of(step).with_faces(faces_of(step.dice))
        if step.number in self._named:
            self._labels[step.number] = label = step.label or self._new_label(step)
            command = command.model_copy(update={"label": label})
            if step.secret:
                self._secret.add(step.number)
        if step.command == "session start":
            yield ""
        if isinstance(event, EntryRevealed):
            self._early_reveals[event.entry].append(command)
            yield from self._reveals(event.entry)
        elif isinstance(event, DisputeOpened):
            line = render(command.model_copy(update={"ref": self._labels.get(event.entry, "1")}))
            is_here = event.entry in self._labels or event.entry == 1
            yield line if is_here else f"{line}  # the disputed entry is not in this file"
        else:
            yield render(command)
        yield from self._reveals(step.number)

    def _reveals(self, number: int) -> Iterator[str]:
        if number in self._secret:
            for reveal in self._early_reveals.pop(number, ()):
                yield render(reveal.model_copy(update={"entry": self._labels[number]}))

    def _new_label(self, step: Step) -> str:
        label = f"entry-{step.number}"
        while self._timeline.marked(f"label {label}"):
            label += "x"
        return label


def _beginning(began: CampaignBegan) -> str:
    # `edit` parses its options a second time, when their quotes are gone.
    glue = "=" if began.title.startswith("--") else " "
    start = quote(str(began.start)) if began.start else "none"
    return f"edit campaign --title{glue}{quote(began.title)} --start {start}"


FORMAT = Format("The history that stands, as a play file to edit.", ".play", write, gm_only=True)
