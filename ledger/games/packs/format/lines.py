"""The line of each key in a TOML text, which `tomllib` does not keep."""

import re
from collections import Counter
from collections.abc import Iterator

from ledger.games.packs.format.mistakes import Mistake

# A string need not be closed, so that no text takes more than one pass.
_TOKEN = re.compile(
    r'''"""(?:\\.|[^"\\]|"(?!""))*+"{0,5}|"(?:\\.|[^"\\\n])*+"?'''
    r"""|'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*|[][{}=,\n]|[^][{}=,.#"'\s]+""",
    re.DOTALL,
)
_DEEPEST = 12  # `tomllib` is slow on very long keys, so this runs first


def lines_of(text: str) -> dict[str, int]:
    """By dotted path, in which a list's items are numbered. A string has its first line."""
    lines: dict[str, int] = {}
    listed: Counter[tuple[str, ...]] = Counter()  # how many of each [[table]]
    table, key, path = list[str](), list[str](), list[str]()
    around: list[tuple[list[str], bool]] = []  # each open list or inline table: is it a list?
    header, in_key = 0, True
    for token, line in _tokens(text):
        if max(len(key), len(path)) > _DEEPEST:
            raise Mistake("This is nested more deeply than anything in a pack.", line)
        if token == "\n":
            if not around:
                key, header, in_key = [], 0, True
        elif in_key and token == "[":
            header += 1
        elif in_key and token == "]":
            if key:
                table, key = _table(key, header > 1, listed), []
                _note(lines, table, line)
        elif in_key and token == "=":
            path, key, in_key = [*(around[-1][0] if around else table), *key], [], False
            _note(lines, path, line)
        elif token in "]}":
            path, in_key = around.pop()[0] if around else path, False
        elif in_key:
            key.append(token.strip("\"'"))
        elif token == ",":
            if around and around[-1][1]:
                path = [*path[:-1], str(int(path[-1]) + 1)] if path[-1].isdecimal() else path
            else:
                in_key = True
        else:
            lines[".".join(path)] = line + token.startswith(("'''\n", '"""\n', '"""\\\n'))
            if token in "[{":
                around.append((path, token == "["))
                path, in_key = [*path, "0"], token == "{"
    return lines


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for token in _TOKEN.findall(text):
        if not token.startswith("#"):
            yield token, line
        line += token.count("\n")


def _table(key: list[str], is_listed: bool, listed: Counter[tuple[str, ...]]) -> list[str]:
    path: list[str] = []
    for place, part in enumerate(key, 1):
        path.append(part)
        listed[tuple(path)] += is_listed and place == len(key)
        if count := listed[tuple(path)]:
            path.append(str(count - 1))
    return path


def _note(lines: dict[str, int], path: list[str], line: int) -> None:
    for length in range(1, len(path) + 1):
        lines.setdefault(".".join(path[:length]), line)
