"""A series as a small chart. It holds no script and no styling, so any page can embed it."""

from html import escape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

import pygal
from pygal.etree import etree
from pygal.style import Style

from projections.reports.series import Series

STYLE = """
.chart { margin: 0; break-inside: avoid; }
.chart figcaption, .chart .span { display: flex; justify-content: space-between; gap: 1em; }
.chart figcaption b { overflow-wrap: anywhere; }
.chart figcaption span, .chart .span { font-size: .8em; opacity: .75; white-space: nowrap; }
.chart svg { display: block; width: 100%; height: auto; }
.chart rect { fill: none; }
.chart text { fill: currentColor; font-size: 11px; opacity: .75; text-anchor: end; }
.chart .guides path { stroke: currentColor; opacity: .15; }
.chart .serie-0 path { fill: var(--chart, #c2410c); fill-opacity: .14; }
.chart .serie-1 path {
  fill: none; stroke: var(--chart, #c2410c); stroke-width: 1.75; stroke-linejoin: round;
}
"""

# pygal would pick lxml wherever that happens to be installed.
etree.to_etree()


def figure(series: Series) -> str:
    """Users' text stays outside the SVG. The x axis counts changes, not game time."""
    first, last = series.points[0], series.points[-1]
    began, ended = map(escape, series.clocks)
    values = [point.value for point in series.points]
    title = escape(f"{series.thing}: {series.field}")
    summary = f"peak {max(values)}, ends at {last.value}"
    return (
        f'<figure class="chart"><figcaption><b>{title}</b>'
        f"<span>{summary}</span></figcaption>"
        f'<div role="img" aria-label="{title}, starts at {first.value}, {summary}">'
        f"{_svg(series, min(0, *values), max(1, *values))}</div>"
        f'<div class="span"><span>{began}</span><span>{ended}</span></div></figure>'
    )


def _svg(series: Series, low: int, high: int) -> str:
    chart = pygal.XY(
        width=320,
        height=120,
        margin=6,
        spacing=2,
        css=(),
        js=(),
        style=Style(label_font_size=11, major_label_font_size=11),
        show_dots=False,
        show_legend=False,
        show_x_labels=False,
        range=(low, high),
        y_labels=sorted({low, (low + high) // 2, high}),
        value_formatter="{:.0f}".format,
    )
    stairs = [(series.points[0].step, series.points[0].value)]
    for before, point in pairwise(series.points):
        stairs += [(point.step, before.value), (point.step, point.value)]
    # The area's own outline would drop to zero at both ends.
    chart.add("", stairs, fill=True)
    chart.add("", stairs)
    svg: Element = chart.render_tree()
    svg.attrib = {"viewBox": svg.attrib["viewBox"]}
    for parent in list(svg.iter()):
        parent[:] = filter(_is_drawn, parent)
    return tostring(svg, encoding="unicode")


def _is_drawn(element: Element) -> bool:
    return element.tag in ("g", "path", "text") and "overlay" not in element.get("class", "")
