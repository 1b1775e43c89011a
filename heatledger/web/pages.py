"""Rendering templates."""

import json
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate, groupby
from typing import Any

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined

from heatledger.app.screens import tell_overruling
from heatledger.web.wording import in_page_terms, label_of, line_in_page_terms
from ledger.kit.odds import Odds
from ledger.kit.requests import Request, summary
from ledger.kit.wording import show_entries
from ledger.syntax.words import quote
from projections.reports.odds import show_value
from projections.values import CardLine, tell_dice

_OUTCOMES = 5
_KEPT, _LONGEST_KEPT = 1000, 10_000


def _verb(model: type[Request]) -> str:
    return label_of(model.words.split()[-1])


def _rows(lines: list[CardLine]) -> list[list[CardLine]]:
    """Lines with one label share a row."""
    return [list(row) for _, row in groupby(lines, lambda line: line.label)]


def _in_brief(odds: Odds) -> dict[str, str]:
    """Percentages for a button: of the outcomes, if exactly one will happen, or else the first."""
    chances = [row for row in odds.rows if not row.is_mean]
    totals = [*accumulate(row.values[0] for row in chances[:_OUTCOMES])]
    shown = chances[: totals.index(Fraction(1)) + 1 if 1 in totals else 1]
    return {
        row.label: "-".join(dict.fromkeys(_percent(end(row.values)) for end in (min, max)))
        for row in shown
    }


def _percent(chance: Fraction) -> str:
    """Only what is certain shows as 0 or 100."""
    return str(min(max(round(chance * 100), 1), 99) if 0 < chance < 1 else chance * 100)


def _kept(macro: Callable[..., str], *args: object, **named: object) -> str:
    """Most cards and entries are drawn again as they were, and for several pages."""
    key = macro, msgspec.json.encode([args, named])
    if (drawn := _drawn.get(key)) is None:
        drawn = macro(*args, **named)
        if len(_drawn) >= _KEPT:
            _drawn.clear()
        if len(drawn) <= _LONGEST_KEPT:
            _drawn[key] = drawn
    return drawn


_drawn: dict[object, str] = {}
_templates = Environment(
    loader=PackageLoader("heatledger.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals["kept"] = _kept
_templates.filters |= {
    "dice": tell_dice,
    "in_brief": _in_brief,
    "longest": lambda lists: [*max(lists, key=len, default=())],
    "chance": show_value,
    "overruling": tell_overruling,
    "json": json.dumps,
    "summary": lambda model: in_page_terms(summary(model)),
    "worded": in_page_terms,
    "worded_line": line_in_page_terms,
    "quote": quote,
    "verb": _verb,
    "rows": _rows,
    "entries": show_entries,
}


def render(template: str, /, **context: Any) -> str:
    return _templates.get_template(f"{template}.html").render(context)
