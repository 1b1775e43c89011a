"""The line of a log that lists an action's dice, written so that `check-dice` can read it back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ledger.games.slice import cards
from projections.values import LogDie

IN_THE_WORDS = "Dice: "
BEHIND_THE_WORDS = "Dice behind it: "
"""For a roll whose words do not spell out each face."""

_DIE = re.compile(r"(card )?d(\d{1,12}) = (\d{1,12}) \((table|not provable|draw (\d{1,12}))\)")
_FATE = {"-": "1", "0": "2", "+": "3"}
_FACES = re.compile(
    r"(?<=\[)[^\[\]]*(?=\])"  # [1, 3]
    r"|(?:(?<=rolls )|(?<=shows )|(?<=Die )|(?<=: )|\bd\d+ )(\d+(?:\+\d+)*)(?![\d+]| [A-Z→])"
    r"|(\w+[♣♦♥♠]|a Joker)"
)


def dice_line(dice: Sequence[LogDie], words: str) -> str:
    label = IN_THE_WORDS if are_told(dice, words) else BEHIND_THE_WORDS
    return label + ", ".join(map(_written, dice))


def dice_in(line: str) -> list[LogDie]:
    return [
        LogDie(card.strip(), int(sides), int(face), "table" if by == "table" else "ledger", draw)
        for card, sides, face, by, number in _DIE.findall(line)
        for draw in [int(number or 0)]
    ]


def are_told(dice: Iterable[LogDie], words: str) -> bool:
    """Whether the words show each of these faces, in a place where faces stand."""
    return Counter(map(_face, dice)) <= Counter(_faces_in(words))


def _faces_in(words: str) -> Iterator[str]:
    in_digits = re.search(r"d66+\b", words)
    for found in _FACES.finditer(words):
        faces = found[1] or found[2] or found[0]
        if re.fullmatch(r"[-+0, ()]+", faces):
            yield from (_FATE[sign] for sign in re.findall("[-+0]", faces))
        for face in re.findall(r"\w+[♣♦♥♠]|a Joker|\d+", faces):
            yield from (face, *face) if in_digits and face[1:] else (face,)


def _is_card(die: LogDie) -> bool:
    return die.name == "card" and 1 <= die.face <= die.sides == len(cards.DECK)


def _face(die: LogDie) -> str:
    return cards.show(cards.DECK[die.face - 1]) if _is_card(die) else str(die.face)


def _written(die: LogDie) -> str:
    source = "table" if die.by == "table" else f"draw {die.draw}" if die.draw else "not provable"
    return f"{'card ' if _is_card(die) else ''}d{die.sides} = {die.face} ({source})"
