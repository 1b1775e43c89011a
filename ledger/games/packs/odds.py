"""The chances of a pack's action. Its steps are run for each way that the dice can fall, or, where
those are too many, for a sample of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod, sqrt
from random import Random

from ledger.errors import Refused
from ledger.games.dice.distribution import Reckoner
from ledger.games.dice.syntax import Notation
from ledger.games.packs.events import Announced, Concluded, RowRead
from ledger.games.packs.playing.commands import Deed
from ledger.games.packs.playing.runs import Run
from ledger.games.packs.playing.throwing import OPTION, PlacedDice
from ledger.games.packs.steps.frame import Frame
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.dice import Dice, Die
from ledger.kit.odds import Chance, Odds
from ledger.kit.wording import said
from ledger.syntax.render import render

# Work is counted in the pack's steps, so the same question always gets the same answer.
# This many take about a second.
_BUDGET = 2_000_000
_STEPS_PER_RUN = 60
_MOST_WAYS = 20_000
_SAMPLES = 10_000
_MOST_VALUES = 12

Ways = Sequence[tuple[Fraction, object]]
Fact = tuple[int, str, object]
"""A row's section, its subject, and the change if it is one."""
_OUTCOME, _REFUSED, _TOLD, _CHANGE, _RETIRED = range(5)
_NOTHING = "It names no outcome, and changes no field."


class _TooMany(Exception):
    pass


def odds(command: Command, decision: Decision) -> Odds:
    if not isinstance(command, Deed):
        raise Refused(f"{command.words} has no odds.\nName an action.")
    title, trial = f"Chances of {render(command)}.", _Trial(command, decision)
    try:
        counter = _Counter(trial)
        rows = list(_rows(counter.tally(), trial.lines))
        remark = "Aces are followed until rarer than one in a billion." * counter.cut_short
        return Odds(title, ["Chance"], rows, remark if rows else _NOTHING)
    except _TooMany:
        tally, samples = _sampled(trial)
    margin = 0.98 / sqrt(samples)
    remark = (
        f"There are too many ways to count, so these come from {samples:,} sample rolls. "
        f"A chance is within {margin * 100:.1f} points, 19 times in 20."
    )
    return Odds(title, ["Chance"], list(_rows(tally, trial.lines)), remark, samples, margin)


class _Trial:
    """A command, to be run again and again on one state."""

    def __init__(self, command: Deed, decision: Decision) -> None:
        self.command, self._decision = command, decision
        self._unsettled = Run(copy(decision)).unsettled()
        self.lines: dict[tuple[int, str], int] = {}
        """The first line of the pack that gives each row."""

    def attempt(self, thrower: Callable[[Decision], PlacedDice]) -> tuple[list[Fact], int]:
        """What one run comes to, each fact once, and the steps that it took."""
        decision = copy(self._decision)
        run = Run(decision, thrower=thrower(decision), unsettled=self._unsettled)
        try:
            self.command.perform(run)
            run.settle()
            facts = list(dict.fromkeys([*self._told(run), *_changes(run)]))
        except Refused as error:
            facts = [(_REFUSED, f"Refused: {error.cause}", None)]
            decision.effort += _BUDGET // 1000 + run.steps_cut_short
        return facts, decision.effort + _STEPS_PER_RUN + 5 * len(decision.dice.rolled)

    def _told(self, run: Run) -> Iterator[Fact]:
        state = run.decision.state
        for event in run.events:
            if isinstance(event, Concluded):
                row = _OUTCOME, event.outcome[:1].upper() + event.outcome[1:]
            elif isinstance(event, RowRead):
                row = _TOLD, _cut(event.text)
            elif isinstance(event, Announced):
                row = _TOLD, _cut(event.words(state))
            else:
                continue
            self.lines[row] = min(event.line, self.lines.get(row, event.line))
            yield *row, None


def _changes(run: Run) -> Iterator[Fact]:
    state = run.decision.state
    yield from ((_RETIRED, f"{state.name(id)} is retired.", None) for id in run.retired)
    for id, values in run.changed.items():
        thing = state.things[id]
        for name, to in values.items():
            if (
                to != (was := thing.values[name])
                and not thing.rules(state).by_spelling[name].is_quiet
            ):
                change = to - was if isinstance(to, int) else _cut(f"→ {said(to, state) or 'none'}")
                yield _CHANGE, f"{thing.name}: {name.replace('-', ' ')}", change


def _cut(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 60 else f"{text[:59]}…"


def _rows(tally: dict[Fact, Fraction], lines: dict[tuple[int, str], int]) -> Iterator[Chance]:
    """Outcomes in the order of the pack's lines, and then each field's changes."""
    subjects: defaultdict[tuple[int, str], dict[object, Fraction]] = defaultdict(dict)
    for (section, subject, value), chance in tally.items():
        subjects[section, subject][value] = chance

    def place(key: tuple[int, str]) -> tuple[int, object]:
        return key[0], lines.get(key, key[1])

    for section, subject in sorted(subjects, key=place):
        chances = subjects[section, subject]
        numbers = {value: chance for value, chance in chances.items() if isinstance(value, int)}
        if section != _CHANGE or len(chances) > _MOST_VALUES:
            label = f"{subject} changes" if section == _CHANGE else subject
            yield Chance(label, [sum(chances.values(), Fraction())])
        else:
            for value in sorted(chances, key=lambda each: each if numbers else str(each)):  # type: ignore[arg-type,return-value]
                yield Chance(f"{subject} {value:{'+' if numbers else ''}}", [chances[value]])
        if numbers and [*numbers.values()] != [1]:
            mean = sum((value * chance for value, chance in numbers.items()), Fraction())
            yield Chance(f"{subject}, mean change", [mean], is_mean=True)


class _Counter:
    """Walks the tree of rolls. `_path` has each roll's ways, and the one that this run takes."""

    def __init__(self, trial: _Trial) -> None:
        self._trial = trial
        self._path: list[tuple[Ways, int]] = []
        self._depth = self._spent = 0
        self._totals: dict[str, Ways] = {}
        self.cut_short = False

    def tally(self) -> dict[Fact, Fraction]:
        tally: defaultdict[Fact, Fraction] = defaultdict(Fraction)
        while True:
            self._depth = 0
            facts, steps = self._trial.attempt(lambda decision: _Chosen(decision, self))
            self._spent += steps + 15 * len(facts)
            chance = prod((ways[taken][0] for ways, taken in self._path), start=Fraction(1))
            for fact in facts:
                tally[fact] += chance
            while self._path and self._path[-1][1] == len(self._path[-1][0]) - 1:
                self._path.pop()
            if not self._path:
                return tally
            if self._spent > _BUDGET:
                raise _TooMany
            ways, taken = self._path.pop()
            self._path.append((ways, taken + 1))

    def choose(self, ways: Ways) -> object:
        if self._depth == len(self._path):
            self._path.append((ways, 0))
            if prod(len(each) for each, _ in self._path) > 50 * _MOST_WAYS or self._depth > 50:
                raise _TooMany
        self._depth += 1
        return ways[self._path[self._depth - 1][1]][1]

    def dice(self) -> Dice:
        def source(name: str, sides: int, without: object) -> Die:
            return Die(name, sides, self.choose(_pools(1, sides))[0], "ledger")  # type: ignore[index]

        return Dice(self._trial.command.faces(), source)

    def totals(self, notation: Notation) -> Ways:
        if notation.written not in self._totals:
            reckoner = Reckoner(self.dice(), given=0)
            try:
                totals = reckoner.distribution(notation.tree)
            except Refused:
                raise _TooMany from None
            self._spent += _BUDGET // 100 + 2 * reckoner.spent
            if self._spent > _BUDGET or len(totals) > _MOST_WAYS:
                raise _TooMany
            self.cut_short |= reckoner.cut_short
            whole = totals.denominator()
            self._totals[notation.written] = [
                (Fraction(n, whole), t) for t, n in totals.items() if n
            ]
        return self._totals[notation.written]


class _Chosen(PlacedDice):
    """A roll is one choice, unless the table has given some of its faces."""

    def __init__(self, decision: Decision, counter: _Counter) -> None:
        decision.dice, self._counter = counter.dice(), counter
        super().__init__(decision)

    def pool(self, frame: Frame, many: int, sides: int) -> list[int]:
        given = min(self._dice.left(OPTION), many)
        faces = super().pool(frame, given, sides) if given else []
        return [*faces, *self._counter.choose(_pools(many - given, sides))]  # type: ignore[misc]

    def total(self, frame: Frame, notation: Notation) -> tuple[int, str, int]:
        if self._dice.left(OPTION):
            return super().total(frame, notation)
        return self._counter.choose(self._counter.totals(notation)), "", 0  # type: ignore[return-value]


@lru_cache(maxsize=32)
def _pools(many: int, sides: int) -> Ways:
    """Each set of faces, whatever their order."""
    if comb(many + sides - 1, many) * max(many // 10, 1) > _MOST_WAYS:
        raise _TooMany
    return [
        (
            Fraction(factorial(many) // prod(map(factorial, Counter(faces).values())), sides**many),
            faces,
        )
        for faces in combinations_with_replacement(range(1, sides + 1), many)
    ]


def _sampled(trial: _Trial) -> tuple[dict[Fact, Fraction], int]:
    # Of its methods, only `random` gives the same numbers on every Python.
    draw, tally, samples, spent = Random(0).random, Counter[Fact](), 0, 0

    def thrower(decision: Decision) -> PlacedDice:
        decision.dice = Dice(
            trial.command.faces(),
            lambda name, sides, _: Die(name, sides, int(draw() * sides) + 1, "ledger"),
        )
        return PlacedDice(decision)

    while samples < _SAMPLES and spent < _BUDGET:
        facts, steps = trial.attempt(thrower)
        tally.update(facts)
        samples, spent = samples + 1, spent + steps
    return {fact: Fraction(times, samples) for fact, times in tally.items()}, samples
