"""The shape of all that an entry stores. Run as a module, it records today's in `schemas.json`."""

import json
import re
from pathlib import Path

from msgspec.json import schema as schema_of
from msgspec.structs import fields

from ledger.built_in import BUILT_IN
from ledger.core.commands.sessions import Begin
from ledger.entries.entry import Entry, Revision
from ledger.kit.commands import Command
from ledger.kit.params import params_of
from tests.support.catalog import catalog


def stored_schemas():
    events = {f"event {name}": _fields(schema_of(e)) for name, e in BUILT_IN.events.items()}
    things = {
        f"thing {name}": _fields(schema_of(kind.thing))
        for name, kind in ((name, BUILT_IN.kind(name)) for name in BUILT_IN.things)
    }
    commands = {
        f"command {form.words}": {
            p.field: "required" if p.required else repr(p.default) for p in params_of(form)
        }
        for form in [Begin, *catalog.models()]
        if issubclass(form, Command)
    }
    entries = {
        shape.__name__: {f.name: "required" if f.required else "optional" for f in fields(shape)}
        for shape in (Entry, Revision)
    }
    return events | things | commands | entries


def still_reads(now, old):
    """Whether all that was stored in the old shape fits today's."""
    if now is None:
        return False
    now, old = _plain(now), _plain(old)
    return all(name in old or optional for name, (optional, _) in now.items()) and all(
        name in now and optional <= now[name][0] and words <= now[name][1]
        for name, (optional, words) in old.items()
        if name != "type"
    )


def _plain(shape):
    """By field: whether it may be left out, and the words of its type or its default."""
    is_typed = any(name.endswith("?") for name in shape)  # a command gives defaults, not types
    return {
        name.removesuffix("?"): (
            name.endswith("?") if is_typed else value != "required",
            set(re.findall(r"[\w.-]+", str(value))) - {"required"},
        )
        for name, value in shape.items()
    }


def _fields(schema, root=None):
    """In our own short words, so that a new pydantic's wording of a schema changes nothing."""
    root = root or schema
    if "$ref" in schema:
        return _fields(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "properties" in schema:
        return {
            name + ("" if name in schema.get("required", ()) else "?"): _fields(each, root)
            for name, each in schema["properties"].items()
        }
    if "const" in schema or "enum" in schema:
        return "|".join(map(str, schema.get("enum") or [schema["const"]]))
    inner = schema.get("items") or schema.get("additionalProperties")
    parts = schema.get("anyOf") or schema.get("prefixItems") or [inner] * isinstance(inner, dict)
    kind = schema.get("type", "any")
    return f"{kind}({', '.join(str(_fields(part, root)) for part in parts)})" if parts else kind


def schemas_text():
    lines = (
        f" {json.dumps(name)}: {json.dumps(shape)}"
        for name, shape in sorted(stored_schemas().items())
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    Path(__file__).with_name("schemas.json").write_text(schemas_text())
