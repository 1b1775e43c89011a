"""A pack's text as a definition, and that as it is stored."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from msgspec import json
from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from ledger.games.packs.format.definition import Definition, Located
from ledger.games.packs.format.lines import lines_of
from ledger.games.packs.format.mistakes import Mistake, refusal, unknown

_CODE = re.compile(r".*\.(steps|tell|is|max|while|when|roll)")
_SHOULD_BE = {
    "int_type": "a whole number",
    "string_type": "text in quotes",
    "bool_type": "true or false",
    "tuple_type": "a list",
    "dict_type": "a table",
    "dataclass_type": "a table, such as { max = 3 }",
    "string_pattern_mismatch": "a name of lower-case letters, digits and _, with a letter first",
}


@cache
def _adapter() -> TypeAdapter[Definition]:
    return TypeAdapter(Definition)


@cache
def schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | _adapter().json_schema()


@lru_cache(maxsize=8)
def read(text: str, file: str) -> Located:
    """Only its shape is checked here. Without a file's name it goes by the game's."""
    try:
        lines = lines_of(text)
        pack = _adapter().validate_python(_tables(text))
    except Mistake as mistake:
        raise refusal(file or "pack", [mistake]) from None
    except ValidationError as error:
        raise refusal(file or "pack", _mistakes(error.errors(), lines)) from None
    return Located(file or pack.game.name, pack, lines)


def stored(located: Located) -> str:
    """Defaults are left out, so that a later key changes no stored pack."""
    pack = _adapter().dump_python(located.pack, exclude_defaults=True)
    lines = {path: line for path, line in located.lines.items() if _CODE.fullmatch(path)}
    return json.encode({"file": located.file, "pack": pack, "lines": lines}).decode()


def _tables(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        typed = text.split("\n")[line - 1]
        hint = " Use straight quotes." if re.search("[“”„‘’]", typed) else ""
        hint = hint or " Use plain spaces." * ("\xa0" in typed)
        raise Mistake(f"This is not TOML: {cause[:1].lower()}{cause[1:100]}.{hint}", line) from None


def _mistakes(errors: Sequence[ErrorDetails], lines: dict[str, int]) -> Iterator[Mistake]:
    """A value that fits none of its types has an error for each. They make one sentence."""
    wanted: dict[tuple[str, int], list[str]] = {}
    for error in errors[:500]:
        parts = [str(part) for part in error["loc"]]
        known = max(n for n in range(len(parts) + 1) if not n or ".".join(parts[:n]) in lines)
        path = ".".join(parts[:known])
        line = lines.get(path, 1)
        if error["type"] == "unexpected_keyword_argument":
            place = ".".join(parts[:-1]) or "A pack"
            yield unknown(f"{place} has no key", parts[-1], _keys(error["loc"][:-1]), line)
        elif error["type"] == "missing":
            yield Mistake(f"{path or 'A pack'} needs `{parts[-1]}`.", line)
        else:
            plain = re.sub(r"^(Value error, it |\w+ )", "", error["msg"])
            should = _SHOULD_BE.get(error["type"])
            wanted.setdefault((path, line), []).append(f"should be {should}" if should else plain)
    for (path, line), causes in wanted.items():
        cause = " or ".join(dict.fromkeys(causes)).replace(" or should be", " or")
        yield Mistake(f"{path[:120]} {cause}.", line)


def _keys(path: Sequence[str | int]) -> list[str]:
    """Those that the schema allows there."""
    node = schema()
    for part in path:
        inner = node.get("properties", {}).get(part) or node.get("items")
        node = inner or next(iter(node["patternProperties"].values()))
        node = node.get("anyOf", [node])[0]
        node = schema()["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
    return list(node["properties"])
