"""The dice that were really thrown. Leaving out those that someone disliked would skew any test.

Each of the ledger's dice counts, undone or not. The table's count as corrected, with both tries of
a reroll: an undone or retconned face may have been mistyped, and never thrown.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ledger.entries.entry import Entry
from ledger.history.revisions import Version
from ledger.history.timeline import Timeline
from ledger.kit.dice import Die
from projections.log.telling import actor_of, is_complete
from projections.values import LogDie, Throw
from projections.visibility.steps import Steps
from projections.visibility.things import Visibility

_Thrown = tuple[Sequence[Version], list[Die]]
"""Dice, after the steps that tell of them. The last step is the action."""


class Throws:
    """For the steps from `first` to `last`. A correction's dice go with what it revises."""

    def __init__(self, visibility: Visibility, steps: Steps, first: int, last: int) -> None:
        self._visibility, self._steps = visibility, steps
        self._ledger: defaultdict[int, list[_Thrown]] = defaultdict(list)
        self._table: dict[int, list[_Thrown]] = {}
        timeline = visibility.timeline
        for number, start in timeline.history.index.rewrites_since(first):
            if start <= last and number <= timeline.last:
                self._add(timeline, timeline.entry(number), start)

    def _add(self, timeline: Timeline, correction: Entry, start: int) -> None:
        by = correction.number
        tries = [(Version(correction), Version(each, by, by)) for each in correction.revisions]
        self._ledger[start].append((tries[0], _by("ledger", correction.dice)))
        for told in () if timeline.voided_by(by) else tries:
            step = told[1].step
            if correction.command == "retcon":
                self._table[step.number] = [(told, _by("table", step.dice))]
                continue
            if step.number not in self._table:
                first = timeline.entry(step.number)
                self._table[step.number] = [([Version(first)], _by("table", first.dice))]
            # Any that `--only` does not name is kept from the try before, unless it was typed anew.
            only = [
                name.lower().removeprefix("--") for name in correction.arguments.get("only", ())
            ]
            kept = [
                die
                for die in self._table[step.number][-1][0][-1].step.dice
                if die.option not in only
            ]
            anew = [die for die in _by("table", step.dice) if not only or die not in kept]
            self._table[step.number].append((told, anew))

    def of(self, first: Version, is_void: bool, stands_complete: bool) -> list[Throw]:
        step = first.step
        later = [*self._ledger.get(step.number, ()), *self._table.get(step.number, ())]
        own = _by("ledger", step.dice) if is_void or step.number in self._table else step.dice
        shown = [each for each in later if each[1] and all(map(self._is_complete, each[0]))]
        if own and not first.by and (self._is_complete(first) if later else stands_complete):
            shown.append(([first], own))
        return [
            Throw(actor_of(told[-1].step.events, self._visibility), seen)
            for told, dice in shown
            if (seen := self._seen(dice, told[-1]))
        ]

    def _is_complete(self, version: Version) -> bool:
        return is_complete(version.step, self._steps.visible(version), self._visibility)

    def _seen(self, dice: list[Die], version: Version) -> list[LogDie]:
        may_be_unseen = self._visibility.players and any(die.is_placed for die in dice)
        unseen = self._steps.visible(version).unseen if may_be_unseen else ()
        return [LogDie(*die.shown()) for die in dice if die not in unseen]


def _by(roller: str, dice: Iterable[Die]) -> list[Die]:
    return [die for die in dice if die.by == roller]
