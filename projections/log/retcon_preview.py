"""What a retcon would change, without recording it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from ledger.corrections.commands.retcon import Retcon
from ledger.corrections.rewind import corrections
from ledger.corrections.rewriting import Rewrite
from ledger.entries.entry import Revision, Step
from ledger.history.revisions import Revisions
from ledger.history.timeline import Timeline
from ledger.kit.decision import Decision
from ledger.kit.dice import Dice
from ledger.kit.state import State
from ledger.writing.deciding import line_of
from ledger.writing.fair_dice import unprovable_die
from projections.log.telling import field_changes, tell
from projections.values import FieldChange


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
    newer_rules: bool
    """Today's rules would have decided it otherwise even without the retcon."""


@dataclass(frozen=True)
class RetconPreview:
    entries: list[Difference]
    values: list[FieldChange]
    sample_dice: list[str]
    """Dice that the ledger rolled only for this preview. `--apply` rolls them anew."""


def preview(timeline: Timeline, retcon: Retcon) -> RetconPreview:
    now = timeline.state()
    decision = Decision(now, timeline.last + 1, timeline, retcon.secret)
    decision.dice = Dice({}, unprovable_die)
    rewrite, outcome = retcon.work_out(decision)
    then = rewrite.state
    entries = []
    for original, revision in _pairs(rewrite, timeline):
        old = [] if revision.change == "inserted" else original.events
        was = {(e.type, e.thing): e.tell(now) for e in old if e.turning_point()}
        will = {(e.type, e.thing): e.tell(then) for e in revision.events if e.turning_point()}
        entries.append(
            Difference(
                number=original.number,
                change=revision.change,
                command=line_of(revision, then.registry),
                before=tell(old, now),
                after=tell(revision.events, then),
                no_longer=[words for key, words in was.items() if key not in will],
                newly=[words for key, words in will.items() if key not in was],
                unused=[str(die) for die in rewrite.unused.get(revision.number, ())],
                newer_rules=revision.number in rewrite.under_newer_rules,
            )
        )

    diffs = [
        (event.thing, diff)
        for event in corrections(now, outcome)
        for diff in event.shifts
        if diff.field != "elapsed"  # the clock says it
    ]
    values = field_changes(diffs, State(now.base, (outcome.things | now.things).values()))
    return RetconPreview(entries, values, [str(die) for die in decision.dice.rolled])


def _pairs(rewrite: Rewrite, timeline: Timeline) -> Iterator[tuple[Step, Revision]]:
    """In the order of history. An inserted step is paired with the one that it precedes."""
    first, *dropped = rewrite.revisions
    yield rewrite.target, first
    later = Revisions(timeline.registry)
    later.add(0, dropped, rewrite.redecided)
    changed = (step for step in timeline.standing(rewrite.start) if step.number in later.by)
    for step in islice(changed, len(later.by)):
        if revision := later.get(step.number):
            yield step, revision
