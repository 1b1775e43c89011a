"""The session log as a journal entry for Foundry Virtual Tabletop, with a page for each session."""

import json
from typing import TextIO

from exports import Format
from exports.shared.hypertext import Html
from exports.shared.layout import chapter_body, credits, heading_of, log_title
from projections.reports.chronicle import chapters
from projections.values import Scope
from projections.view import View

_CORE_VERSION = "11.315"
"""Foundry migrates older data, and refuses data that is newer than itself."""
_HTML = 1
_SORT_GAP = 100_000


def write(view: View, scope: Scope, out: TextIO) -> None:
    name = json.dumps(log_title(view, scope), ensure_ascii=False)
    out.write(f'{{"name": {name}, "_stats": {{"coreVersion": "{_CORE_VERSION}"}}, "pages": [')
    html = Html()
    for index, chapter in enumerate(chapters(view, scope)):
        content = "".join(map(html.block, [*chapter_body(view, chapter, 2), *credits(view)]))
        page = {
            "name": heading_of(chapter),
            "type": "text",
            "title": {"show": True, "level": 1},
            "text": {"format": _HTML, "content": _inert(content)},
            "sort": (index + 1) * _SORT_GAP,
        }
        out.write((",\n" if index else "\n") + json.dumps(page, ensure_ascii=False))
    out.write("\n]}\n")


def _inert(content: str) -> str:
    """Foundry makes a roll of `[[1d6]]`, and links of `@UUID[...]` and URLs, even from entities."""
    return content.replace("[", "[\u200b").replace("@", "@\u200b").replace("://", ":\u200b//")


FORMAT = Format("The session log as a Foundry VTT journal entry.", ".json", write)
