from collections.abc import Iterator
from math import ceil
from typing import Annotated

from heatledger.app.context import Context
from heatledger.app.session_option import SessionOption, chosen
from ledger.kit.params import Arg
from ledger.kit.queries import ViewQuery
from ledger.kit.rights import Rights
from ledger.kit.things import Thing
from ledger.kit.values import Ref
from ledger.kit.wording import count
from projections.stats.fairness import LEVEL, in_ranges
from projections.stats.report import DieFigures, Statistics, statistics

_Section = tuple[str, list[str], list[list[object]]]

_BARS = "·▁▂▃▄▅▆▇█"
_MOST_BARS = 20


class Stats(ViewQuery[Statistics]):
    """Show how the dice have fallen and how attempts have gone. It tests the dice for fairness."""

    words = "stats"
    rights = Rights(gives="name session at players")
    example = "stats Nyx --session 2"

    name: Annotated[Ref | None, Arg("Only this character.", names=Thing)] = None
    session: SessionOption = None

    def answer(self, context: Context) -> Statistics:
        view = context.view(self.at, self.players)
        return statistics(view, chosen(view, self.session), self.name)

    def tell(self, answer: Statistics) -> str:
        from heatledger.app.columns import in_columns

        parts = [
            f"{title}\n{in_columns(headings, rows)}"
            for title, headings, rows in _sections(answer, in_full=self.name is not None)
            if rows
        ]
        if answer.dice:
            parts.append(_conclusion(answer.dice))
        return "\n\n".join(parts) or "There are no dice or attempts to count."


def _sections(answer: Statistics, in_full: bool) -> Iterator[_Section]:
    dice = [die for die in answer.dice if in_full or not die.character or die.verdict == "uneven"]
    for source in ("table", "ledger"):
        yield (
            f"Dice rolled {'at the table' if source == 'table' else 'by the ledger'}",
            ["character", "die", "rolls", "mean", "fair", "low to high", "p", "verdict"],
            [_die_row(die) for die in dice if die.rolled_by == source],
        )
    yield (
        "How high the dice fell (50% is fair"
        + (")" if in_full else "; `stats NAME` has each die)"),
        ["character", "rolled by", "dice", "height"],
        [
            [each.character, each.rolled_by, each.rolls, f"{each.height:.0%}"]
            for each in answer.luck
        ],
    )
    yield (
        "Attempts",
        ["character", "action", "attempts", "successes", "rate"],
        [
            [
                each.character,
                f"{'against ' if each.opposing else ''}{each.command}",
                *(each.attempts, each.successes, f"{each.rate:.0%}"),
            ]
            for each in answer.attempts
        ],
    )
    for figures in answer.games:
        yield (
            figures.title,
            [key.replace("_", " ") for key in figures.rows[0]],
            [
                [f"{value:.2f}" if isinstance(value, float) else value for value in row.values()]
                for row in figures.rows
            ],
        )


def _die_row(die: DieFigures) -> list[object]:
    return [
        die.character or "(everyone)",
        f"d{die.sides}",
        die.rolls,
        f"{die.mean:.1f}",
        f"{die.expected_mean:.1f}",
        _histogram(die),
        None if die.p is None else "<0.001" if die.p < 0.001 else f"{die.p:.3f}",
        f"too few rolls (needs {die.rolls_needed})" if die.p is None else die.verdict,
    ]


def _histogram(die: DieFigures) -> str:
    """A bar for each face, or for each tenth of a large die's faces."""
    heights = in_ranges(die.faces, die.sides, die.sides if die.sides <= _MOST_BARS else 10)
    return "".join(_BARS[ceil(height / max(heights) * (len(_BARS) - 1))] for height in heights)


def _conclusion(dice: list[DieFigures]) -> str:
    tests = sum(die.p is not None for die in dice)
    if not tests:
        return "There are too few rolls to say whether any die is fair."
    allowed = f"p allows for {count(tests, 'test')}"
    if any(die.verdict == "uneven" for die in dice):
        return f"Fair dice are called uneven in about 1 report of {1 / LEVEL:.0f} ({allowed})."
    return f"Nothing here is more than chance would give ({allowed})."
