"""Documents as Discord messages."""

import re
from collections.abc import Iterable, Iterator

from exports.shared.document import Block, Break, Heading, Line, Text
from exports.shared.markup import Markdown

MESSAGE_LENGTH = 2_000
_ROW_LENGTH = 900
"""Escaping at most doubles a row, which then still fits a message with all its marks."""


class Discord(Markdown):
    # A broken "://" is no link, in which Discord would show the backslashes.
    special = re.compile(r"[\\`*_\[\]<>|~:](?:(?<!:)|(?=//))")
    line_break = ""

    def escape(self, text: str) -> str:
        """A zero-width space keeps a mention from pinging, even when it is pasted by hand."""
        return super().escape(text).replace("@", "@\u200b")

    def block(self, block: Block) -> list[str]:
        if isinstance(block, Break):  # Discord draws no rules
            return ["· · ·"]
        if isinstance(block, Heading):
            text = block.text if len(block.text) <= _ROW_LENGTH else f"{block.text[:_ROW_LENGTH]}…"
            block = Heading(min(block.level, 3), text)
        lines = super().block(block)
        return [f"{line} \u200b" if line == ">" else line for line in lines]

    def rows(self, line: Line) -> list[Line]:
        rows, size = super().rows(line), 0
        for span in line:
            size += len(span.text) + 2
        return rows if size <= _ROW_LENGTH else [piece for row in rows for piece in _cut(row)]


def _cut(row: Line) -> Iterator[list[Text]]:
    piece: list[Text] = []
    room = _ROW_LENGTH
    for text, style in row:
        while len(text) > room:
            space = text.rfind(" ", room // 2, room)
            end = 0 if style == "code" else space if space > 0 else room
            yield [*piece, Text(text[:end], style)] if end else piece
            piece, room, text = [], _ROW_LENGTH, text[end:]
        piece.append(Text(text, style))
        room = max(room - len(text) - 2, 0)
    yield piece


def length(text: str) -> int:
    """In UTF-16 units, the stricter of the two ways to count."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def messages(lines: Iterable[str]) -> Iterator[list[str]]:
    """The lines of each message. A heading stays with what follows it."""
    message: list[str] = []
    used = 0
    for line in lines:
        size = length(line)
        if used + size > MESSAGE_LENGTH:
            keep = len(message)
            while keep and (not message[keep - 1] or message[keep - 1].startswith("#")):
                keep -= 1
            if not keep or length("\n".join([*message[keep:], line])) > MESSAGE_LENGTH:
                keep = len(message)
            yield message[:keep]
            message = message[keep:]
            used = sum(length(each) + 1 for each in message)
        message.append(line)
        used += size + 1
    if message:
        yield message
