"""The session log as one web page that needs no network and runs no script."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from html import escape
from importlib.resources import files
from typing import TextIO

from exports import Format
from exports.shared import charts
from exports.shared.document import Block, Charts, Heading, Item, Items, Line, noun_of
from exports.shared.histories import Histories
from exports.shared.hypertext import Html
from exports.shared.layout import log_title, session_log
from projections.reports.chronicle import Chapter, chapters
from projections.reports.series import series
from projections.reports.standing import characters
from projections.values import Card, CardLine, Scope, Span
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
    def __init__(self, view: View, is_long: bool) -> None:
        super().__init__()
        self._view, self._is_long = view, is_long
        self._chapters: list[list[str]] = []
        """For each, the link to it and those to its scenes."""

    def block(self, block: Block) -> str:
        if isinstance(block, Heading) and self._is_long:
            return self._heading(block)
        return self._charts(*block) if isinstance(block, Charts) else super().block(block)

    def _heading(self, heading: Heading) -> str:
        level, text = heading.level, escape(heading.text)
        if level == 1:
            return f'<h1>{text}</h1>\n<a class="jump" href="#contents">Contents</a>\n'
        if heading.is_chapter:
            self._chapters.append([])
        elif not heading.is_scene:
            return super().block(heading)
        id = f"c{len(self._chapters)}-{len(self._chapters[-1])}"
        self._chapters[-1].append(f'<a href="#{id}">{text}</a>')
        return f'<h{level} id="{id}">{text}</h{level}>\n'

    def contents(self, characters: Iterable[Card]) -> str:
        """It comes last, when the titles are known. A wide screen shows it beside the log."""
        told = _list(link + _list(scenes) for link, *scenes in self._chapters)
        pages = _list(
            f'<a href="#p{number}">{escape(card.name)}</a>'
            for number, card in enumerate(characters)
        )
        pages = pages and f'<div class="pages"><h2>Characters</h2>\n{pages}</div>'
        return f'<nav id="contents"><h2>Contents</h2>\n{told}{pages}</nav>\n'

    def history(
        self, number: int, card: Card, told: Iterable[tuple[int, list[Item]]]
    ) -> Iterator[str]:
        """A page of its own, which shows in place of the log while the address names it."""
        yield f'<article id="p{number}"><h1>{escape(card.name)}</h1>\n'
        yield '<a class="jump" href="#contents">Back to the log</a>\n'
        yield self.cards(self.card(card))
        for chapter, items in told:
            yield f"<h2>{self._chapters[chapter][0]}</h2>\n{self.block(Items(items, 'play'))}"
        yield "</article>\n"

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
        words = self.lines(item.lines)
        if item.more:
            more = f"<div>{ref}{self.lines(item.more)}</div>"
            words, ref = f"<details><summary>{words}</summary>{more}</details>", ""
        return f'<li class="{item.role}">{ref}{words}</li>\n'

    def lines(self, lines: Iterable[Line]) -> str:
        return "".join([f"<span>{self.line(line)}</span>\n" for line in lines])

    def _charts(self, span: Span, title: str) -> str:
        moving = [each for each in series(self._view, span) if span.about in (None, each.thing)]
        busiest = sorted(moving, key=lambda each: -len(each.points))[:_MOST_CHARTS]
        figures = "\n".join(charts.figure(each) for each in moving if each in busiest)
        heading = title and f'<h2 class="part">{title}</h2>\n'
        return f'{heading}<div class="charts">\n{figures}\n</div>\n' if figures else ""


def _list(items: Iterable[str]) -> str:
    listed = "".join(f"<li>{item}</li>\n" for item in items)
    return listed and f"<ul>\n{listed}</ul>\n"


def _gauge(row: CardLine) -> str:
    if not row.gauge or row.gauge[1] <= 0:
        return ""
    return f'<span class="gauge"><span style="width: {row.filled(100, 4):.0f}%"></span></span>'


def write(view: View, scope: Scope, out: TextIO) -> None:
    style = files("exports.shared").joinpath("log.css").read_text("utf-8") + charts.STYLE
    out.write(_HEAD.format(title=escape(log_title(view, scope)), style=style))
    is_long = sum(bool(number) for number, _ in view.sessions(scope.session)) > 1
    page = _Page(view, is_long)
    # In full, a history would repeat most of the log.
    has_pages = is_long and not (scope.full or scope.about)
    end = view.span_of(scope.session).last
    cards = characters(view, end) if has_pages else []
    with closing(Histories({card.name for card in cards})) as histories:

        def gathered() -> Iterator[Chapter]:
            for number, chapter in enumerate(chapters(view, scope)):
                if has_pages:
                    histories.add(number, chapter)
                yield chapter

        out.writelines(map(page.block, session_log(view, scope, gathered(), unfolds=True)))
        cards = characters(view, end, histories.names) if has_pages else []
        cards = [card for card in cards if histories.has(card.name)]
        out.write((page.contents(cards) if is_long else "") + "</main>\n")
        for number, card in enumerate(cards):
            out.writelines(page.history(number, card, histories.of(card.name)))
    out.write("</body>\n</html>\n")


FORMAT = Format("The session log as one offline web page, with charts.", ".html", write)
