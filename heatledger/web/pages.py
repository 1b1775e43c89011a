"""Rendering templates."""

import json
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from heatledger.app.screens import tell_overruling
from heatledger.web.wording import in_page_terms, label_of
from ledger.kit.requests import Request, summary
from ledger.kit.wording import show_entries
from ledger.syntax.words import quote
from projections.reports.odds import show_value
from projections.values import CardLine, tell_dice


def _verb(model: type[Request]) -> str:
    return label_of(model.words.split()[-1])


def _rows(lines: list[CardLine]) -> list[list[CardLine]]:
    """Lines with one label share a row."""
    return [list(row) for _, row in groupby(lines, lambda line: line.label)]


_templates = Environment(
    loader=PackageLoader("heatledger.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "dice": tell_dice,
    "chance": show_value,
    "overruling": tell_overruling,
    "json": json.dumps,
    "summary": lambda model: in_page_terms(summary(model)),
    "worded": in_page_terms,
    "quote": quote,
    "verb": _verb,
    "rows": _rows,
    "entries": show_entries,
}


def render(template: str, /, **context: Any) -> str:
    return _templates.get_template(f"{template}.html").render(context)
