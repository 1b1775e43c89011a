"""What a retcon would change, without recording it."""

from dataclasses import dataclass

from ledger.corrections.retcon import Retcon
from ledger.corrections.rewind import corrections
from ledger.fair_dice import unprovable_die
from ledger.kit.dice import Dice
from ledger.kit.turn import Turn
from ledger.timeline import Timeline
from projections.story import Change
from projections.telling import line_of, show_die, tell


@dataclass(frozen=True)
class Difference:
    """One entry, before and after."""

    number: int
    change: str
    command: str
    before: list[str]
    after: list[str]
    no_longer: list[str]
    """Turning points that would not happen."""
    newly: list[str]
    unused: list[str]


@dataclass(frozen=True)
class RetconPreview:
    entries: list[Difference]
    values: list[Change]
    sample_dice: list[str]
    """Dice that the ledger rolled only for this preview. `--apply` rolls them anew."""


def preview(timeline: Timeline, retcon: Retcon) -> RetconPreview:
    now = timeline.state()
    turn = Turn(now, timeline.last + 1, timeline, retcon.secret)
    turn.dice = Dice({}, unprovable_die)
    rewrite, outcome = retcon.work_out(turn)
    then = rewrite.state
    entries = []
    for revision, original in zip(rewrite.revisions, rewrite.originals, strict=True):
        old = [] if revision.change == "inserted" else original.events
        was = {(e.type, e.thing): e.tell(now) for e in old if e.turning_point()}
        will = {(e.type, e.thing): e.tell(then) for e in revision.events if e.turning_point()}
        entries.append(
            Difference(
                number=original.number,
                change=revision.change,
                command=line_of(revision),
                before=tell(old, now),
                after=tell(revision.events, then),
                no_longer=[words for key, words in was.items() if key not in will],
                newly=[words for key, words in will.items() if key not in was],
                unused=[show_die(die) for die in revision.unused],
            )
        )

    def name(thing: int) -> str:
        return (now if thing in now.things else outcome).name(thing)

    values = [
        Change(name(event.thing), field, None if other is None else name(other), before, after)
        for event in corrections(now, outcome)
        for field, other, before, after in event.shifts
    ]
    return RetconPreview(entries, values, [show_die(die) for die in turn.dice.rolled])
