"""The session log as one web page that needs no network and runs no script."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files
from typing import TextIO

from exports import Format
from exports.shared import charts
from exports.shared.document import Block, Charts, Item, Line, noun_of
from exports.shared.hypertext import Html
from exports.shared.layout import log_title, session_log
from projections.reports.series import series
from projections.values import Card, CardLine, Sessions, Span
from projections.view import View

_MOST_CHARTS = 12

_HEAD = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<main>
"""


class _Page(Html):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view

    def block(self, block: Block) -> str:
        return self._charts(*block) if isinstance(block, Charts) else super().block(block)

    def cards(self, cards: str) -> str:
        return f'<div class="cards">\n{cards}</div>\n'

    def card(self, thing: Card) -> str:
        rows, label = "", None
        for row in thing.lines:
            if row.label != label:
                rows += f"<dt>{escape(label := row.label)}</dt>"
            rows += f'<dd class="{row.tone}">{escape(row.text)}{_gauge(row)}</dd>'
        name = f"<b>{escape(thing.name)}</b> <small>{escape(noun_of(thing))}</small>"
        return f'<div class="card"><p>{name}</p><dl>{rows}</dl></div>\n'

    def item(self, item: Item) -> str:
        ref = f'<code class="ref">{escape(item.ref)}</code>' if item.ref else ""
        return f'<li class="{item.role}">{ref}{self.lines(item.lines)}</li>\n'

    def lines(self, lines: Iterable[Line]) -> str:
        return "".join([f"<span>{self.line(line)}</span>\n" for line in lines])

    def _charts(self, span: Span) -> str:
        moving = series(self._view, span)
        busiest = sorted(moving, key=lambda each: -len(each.points))[:_MOST_CHARTS]
        figures = "\n".join(charts.figure(each) for each in moving if each in busiest)
        return f'<div class="charts">\n{figures}\n</div>\n' if figures else ""


def _gauge(row: CardLine) -> str:
    if not row.gauge or row.gauge[1] <= 0:
        return ""
    return f'<span class="gauge"><span style="width: {row.filled(100, 4):.0f}%"></span></span>'


def write(view: View, session: Sessions | None, out: TextIO) -> None:
    style = files("exports.shared").joinpath("log.css").read_text("utf-8") + charts.STYLE
    out.write(_HEAD.format(title=escape(log_title(view, session)), style=style))
    out.writelines(map(_Page(view).block, session_log(view, session)))
    out.write("</main>\n</body>\n</html>\n")


FORMAT = Format("The session log as one offline web page, with charts.", ".html", write)
