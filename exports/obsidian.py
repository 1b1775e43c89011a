"""The campaign as linked notes for Obsidian: one for each session, and one for each thing."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from exports import Format
from exports.shared.document import Block, Heading, Item, Items, Paragraph, Text
from exports.shared.layout import chapter_body, credits, heading_of
from exports.shared.markup import Markdown
from exports.shared.vault import Vault
from ledger.errors import Refused
from projections.reports.chronicle import Chapter, chapters
from projections.values import Card, Scope, by_label
from projections.view import View

_BREAKS_AN_ALIAS = re.compile(r"[\\`*_\[\]<>|~#$^%=&]")
Property = str | int | list[str]
# Properties that every thing's note has, or that Obsidian itself acts on.
_TAKEN = {"campaign", "kind", "aliases", "tags", "cssclasses"}


class _Notes(Markdown):
    """The name of a thing becomes a link to its note. `top` leads to the export's own folder."""

    def __init__(self, notes: Mapping[str, str], top: str = "..") -> None:
        super().__init__()
        self._top = top
        self._links = {name: _link(note, name) for name, note in notes.items()}

    def span(self, span: Text) -> str:
        if span.style == "link":
            return _link(span.text, top=self._top)
        if span.style == "thing" and span.text in self._links:
            return self._links[span.text]
        return super().span(span)


def _link(note: str, shown: str = "", top: str = "..") -> str:
    """Obsidian looks in the whole vault for any path that does not begin with a dot."""
    name = note.rpartition("/")[2]
    alias = name if not shown or _BREAKS_AN_ALIAS.search(shown) else shown
    return f"[[{top}/{note}|{alias}]]"


def save(view: View, scope: Scope, folder: Path) -> None:
    """With a session, the folder keeps the other sessions that it has. They are written anew,
    so that their links and secrets are up to date."""
    with Vault.updating(folder, view) as vault:
        wanted = None if scope.session is None else {n for n, _ in view.sessions(scope.session)}
        sessions = None if wanted is None or vault.is_whole else {*wanted, *vault.sessions}
        vault.covers(sessions)
        cards = [card for card in view.cards()[1:] if not card.void]
        notes = {each.name: vault.reserve("Things", each.name) for each in cards}
        markdown = _Notes(notes)
        index = vault.reserve("", view.title)
        appearances: defaultdict[str, list[str]] = defaultdict(list)
        logs = []
        for chapter in _chapters(view, sessions, scope):
            logs.append(note := vault.reserve("Sessions", heading_of(chapter)))
            cast = [name for name in chapter.cast if name in notes]
            properties = _properties(chapter, index) | {"things": [_link(notes[n]) for n in cast]}
            blocks = [
                Heading(1, heading_of(chapter)),
                *chapter_body(view, chapter, 2, stands_alone=True),
            ]
            vault.write(note, _front_matter(properties) + markdown.text(blocks))
            for name in cast:
                appearances[name].append(note)
        kinds = map(view.registry.kind, view.registry.things)
        numbers = {field.name for kind in kinds for field in kind.fields if field.charted}
        for each in cards:
            about = {"campaign": _link(index), **_thing_properties(each, numbers)}
            body = markdown.text(_thing(each, appearances[each.name]))
            vault.write(notes[each.name], _front_matter(about) + body)
        contents = [Heading(1, view.title), *_links("Sessions", logs)]
        contents += [*_links("Things", notes.values()), *credits(view)]
        vault.write(index, _Notes({}, ".").text(contents))


def _chapters(view: View, sessions: set[int] | None, scope: Scope) -> Iterator[Chapter]:
    if sessions is None:
        yield from chapters(view, replace(scope, session=None))
    for session in sorted(sessions or ()):
        with suppress(Refused):  # the folder may be ahead of a restored campaign
            yield from chapters(view, replace(scope, session=session))


def _properties(chapter: Chapter, index: str) -> dict[str, Property]:
    number: dict[str, Property] = {"session": chapter.session} if chapter.session else {}
    dates = {"date": chapter.dates[0], "game-time": chapter.clocks[0]}
    return {"campaign": _link(index), **number, **dates, "seal": chapter.seal}


def _thing_properties(card: Card, numbers: set[str]) -> dict[str, Property]:
    """In a vault, a property has one type. So words make way where another game has a number."""
    properties: dict[str, Property] = {"kind": card.noun, "aliases": [_unlinked(card.name)]}
    for name, value in card.fields.items():
        field = f"{name}-field" if name in _TAKEN else name
        if isinstance(value, str):
            properties[f"{field}-state" if name in numbers else field] = _unlinked(value)
        elif isinstance(value, int):
            properties[field] = value
    return properties


def _unlinked(text: str) -> str:
    return text.replace("[", "[\u200b") if "[[" in text else text


def _front_matter(properties: Mapping[str, Property]) -> str:
    """JSON values are YAML too, and always quoted."""
    lines = (
        f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in properties.items()
    )
    return f"---\n{''.join(lines)}---\n\n"


def _thing(card: Card, appearances: list[str]) -> Iterator[Block]:
    flags = card.flags
    yield Heading(1, card.name)
    noun = ", ".join([card.noun, *flags])
    yield Paragraph([[Text(f"{noun}: {card.description}" if card.description else noun, "aside")]])
    rows = [[Text(label, "strong"), Text(f" {text}")] for label, text in by_label(card.lines)]
    yield Items([Item([row]) for row in rows])
    others = [line.other for line in card.lines if line.other]
    if others:
        yield Heading(2, "Related")
        yield Items([Item([[Text(other, "thing")]]) for other in dict.fromkeys(others)])
    yield from _links("Appears in", appearances)


def _links(heading: str, notes: Iterable[str]) -> Iterator[Block]:
    if items := [Item([[Text(note, "link")]]) for note in notes]:
        yield Heading(2, heading)
        yield Items(items)


FORMAT = Format("A folder of linked notes for Obsidian.", "", save=save, is_folder=True)
