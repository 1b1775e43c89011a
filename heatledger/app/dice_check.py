"""Checking the ledger's dice from a log alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from exports.shared.dice_lines import BEHIND_THE_WORDS, IN_THE_WORDS, are_told, dice_in
from exports.shared.reading import ReadItem, items_in
from heatledger.app.files.playfile import read_play_file
from heatledger.app.sum_check import wrong_sum
from ledger.errors import BadUsage, Refused
from ledger.kit.wording import count
from ledger.writing.fair_dice import commitment_to, derive
from projections.values import LogDie

_NUMBER = r"(\d{1,12})"
_SALT = re.compile(rf"Dice salt from draw {_NUMBER}: (.*)")
_BOUND = re.compile(rf"Dice (commitment|seed): ([0-9a-f]{{64}}) \({_NUMBER} draws? so far\)")
_SKIPPED = re.compile(rf"Draws {_NUMBER} to {_NUMBER} are skipped")
_UNSHOWN = re.compile(r"(A provable roll was withdrawn|Spent on cards [a-z ]+): draws? ([\d, ]+)\.")
_HOW = "Ask for `export html`, or `export markdown --detail full`."


@dataclass
class _Seed:
    commitment: str
    before: int
    """How many draws came before it."""
    salts: list[tuple[int, str]]
    seed: str = ""
    last: int | None = None

    def gives(self, draw: int) -> bool:
        return self.before < draw and (self.last is None or draw <= self.last)


@dataclass
class Verdict:
    checked: int = 0
    faults: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What the log cannot prove."""

    def as_data(self) -> dict[str, Any]:
        return {"sound": not self.faults, **asdict(self)}

    def __str__(self) -> str:
        dice = count(self.checked, "die", "dice")
        if self.faults:
            lead = f"The log does not check out: {count(len(self.faults), 'fault')} in {dice}."
        elif self.checked:
            lead = f"Sound: {dice} checked against the seed, and no draw is missing."
        else:
            lead = "No die was checked: the log shows none that a revealed seed gave."
        return "\n".join([lead, *self.faults, *self.remarks])


def check_dice(file: str, kept: Sequence[str] = ()) -> Verdict:
    """`kept` are the commitments that a player noted before play."""
    kept = [commitment.lower() for commitment in kept]
    if not all(re.fullmatch("[0-9a-f]{64}", commitment) for commitment in kept):
        raise BadUsage("A commitment has 64 hexadecimal digits.\nCopy all of it.")
    log = read_play_file(file)
    items = items_in(log)
    seeds = list(_seeds(items))
    if not seeds:
        raise Refused(f"{file} holds no dice commitment, so it is no log of a session.\n{_HOW}")
    if "check-dice" not in log:  # a log that lists its dice says what they are for
        raise Refused(f"{file} is only the story, without its dice.\n{_HOW}")
    return _Check(items, seeds, kept).verdict


def _seeds(items: Sequence[ReadItem]) -> Iterator[_Seed]:
    """The salts of `session start` come just before their commitment."""
    salts, live = list[tuple[int, str]](), None
    for line in (line for item in items for line in item.lines):
        if salt := _SALT.fullmatch(line):
            salts.append((int(salt[1]), salt[2]))
        elif (bound := _BOUND.fullmatch(line)) and bound[1] == "commitment":
            yield (live := _Seed(bound[2], int(bound[3]), salts))
        elif bound:
            if live:
                live.seed, live.last = bound[2], int(bound[3])
            salts, live = [], None


class _Check:
    def __init__(self, items: Sequence[ReadItem], seeds: list[_Seed], kept: list[str]) -> None:
        self.verdict, self._seeds = Verdict(), seeds
        self._shown, self._checked = set[int](), set[int]()
        self._unprovable = self._untold = 0
        self._unshown: list[range] = []
        self._withdrawn: list[str] = []
        self._check_seeds(kept)
        for item in items:
            self._check_item(item)
        self._find_missing()
        self.verdict.checked = len(self._checked)
        self.verdict.remarks = list(self._remarks(kept))

    def _check_seeds(self, kept: list[str]) -> None:
        faults = self.verdict.faults
        for each in self._seeds:
            if each.seed and commitment_to(each.seed) != each.commitment:
                faults.append(f"The seed {each.seed} is not that of its commitment.")
        known = {each.commitment for each in self._seeds}
        faults += [
            f"Your commitment {each} is not in the log." for each in kept if each not in known
        ]

    def _check_item(self, item: ReadItem) -> None:
        words: list[str] = []
        for line in item.lines:
            if skipped := _SKIPPED.match(line):
                self._unshown.append(range(int(skipped[1]), int(skipped[2]) + 1))
            elif unshown := _UNSHOWN.fullmatch(line):
                draws = [int(draw) for draw in re.findall(_NUMBER, unshown[2])]
                self._shown.update(draws)
                self._withdrawn += map(str, draws if "withdrawn" in unshown[1] else ())
            if not (dice := line.startswith((IN_THE_WORDS, BEHIND_THE_WORDS)) and dice_in(line)):
                words.append(line)
                continue
            for die in dice:
                self._check_die(die, item.place)
            if line.startswith(BEHIND_THE_WORDS):
                self._untold += len(dice)
            elif not are_told(dice, "\n".join(words)):
                self._fault(item.place, f"the words do not show the faces of “{line}”")
                words = []  # one fault is enough
            for fault in filter(None, (wrong_sum(each, dice) for each in words)):
                self._fault(item.place, fault)
            words = []
        self._check_summary(item)

    def _check_summary(self, item: ReadItem) -> None:
        """Only a plain roll has its result in the story's sentence."""
        roll = re.match(r"(?!“)(?:.{1,200}? rolls|Rolled) (\S.{0,999}?): (-?\d+)[.,]", item.summary)
        told = roll and [line for line in item.lines if f" {roll[1]}: " in line]
        if roll and told and not any(re.search(rf"[:=] {roll[2]}\b", line) for line in told):
            self._fault(item.place, f"the sentence says {roll[2]}, which its dice do not give")

    def _check_die(self, die: LogDie, place: int) -> None:
        self._unprovable += die.by == "ledger" and not die.draw
        if not die.draw:
            return
        self._shown.add(die.draw)
        of = next((each for each in self._seeds if each.seed and each.gives(die.draw)), None)
        if of is None:
            return
        self._checked.add(die.draw)
        salts = [salt for first, salt in of.salts if first <= die.draw]
        if die.face != (due := derive(of.seed, salts, die.draw, max(die.sides, 1))):
            shown = f"draw {die.draw} shows {die.face} on a d{die.sides}"
            self._fault(place, f"{shown}, but the seed gives {due}")

    def _fault(self, place: int, fault: str) -> None:
        self.verdict.faults.append(f"Line {place}: {fault}.")

    def _find_missing(self) -> None:
        """From the first commitment to the last seed. No draw is made between two sessions."""
        done = self._seeds[0].before
        last = max(each.before if each.last is None else each.last for each in self._seeds)
        last = max([last, *self._shown]) if self._seeds[-1].last is None else last
        present = [*(range(draw, draw + 1) for draw in self._shown), *self._unshown]
        for draws in sorted([*present, range(last + 1, last + 2)], key=lambda each: each.start):
            first, end = done + 1, min(draws.start - 1, last)
            if first <= end:
                which = f"Draw {first} is" if first == end else f"Draws {first} to {end} are"
                self.verdict.faults.append(f"{which} missing.")
            done = max(done, draws.stop - 1)

    def _remarks(self, kept: list[str]) -> Iterator[str]:
        if self._withdrawn:
            yield f"Withdrawn by the GM, and not shown: draw {', '.join(self._withdrawn)}."
        if skipped := sum(max(each.stop - each.start, 0) for each in self._unshown):
            yield f"{count(skipped, 'draw was', 'draws were')} skipped, as the log says."
        if waiting := [each for each in self._seeds if not each.seed]:
            yield f"The seed of {waiting[0].commitment} is not revealed yet, so its dice must wait."
        if self._unprovable:
            yield f"Not provable: {self._unprovable} of the ledger's dice."
        if self._untold:
            untold = count(self._untold, "die", "dice")
            yield f"Checked only as listed, since the words do not spell them out: {untold}."
        if unkept := sum(each.commitment not in kept for each in self._seeds):
            yield (
                f"Taken from the log itself: {count(unkept, 'commitment')}. "
                "That proves nothing unless you saw it before play: give yours with --commitment."
            )
