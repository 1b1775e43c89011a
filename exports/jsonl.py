"""The whole campaign as it is stored: one line of JSON for each entry."""

import json
from types import GenericAlias
from typing import Annotated, Any, TextIO

from msgspec import Meta, defstruct
from msgspec.json import schema as json_schema

from exports import Format
from ledger.built_in import BUILT_IN
from ledger.entries.codec import typed
from ledger.entries.entry import Entry, Revision
from ledger.progress import report
from projections.values import Scope
from projections.view import View


def write(view: View, scope: Scope, out: TextIO) -> None:
    timeline, done = view.timeline, 0
    for page in timeline.history.rows(1, timeline.last):
        out.write(b"\n".join([*page, b""]).decode())
        done += len(page)
        report("Exporting", done, timeline.last)


FORMAT = Format("The whole campaign, lossless, for `import`.", ".jsonl", write, gm_only=True)


def schema() -> dict[str, Any]:
    redecided: Any = "redecided", GenericAlias(dict, (int, typed(Revision, BUILT_IN))), {}
    digest = Meta(
        pattern="^[0-9a-f]{64}$",
        description="SHA-256 of the digest before (64 zeros for the first line) "
        "followed by the exact bytes of `entry`.",
    )
    entry = defstruct("Entry", [redecided], bases=(typed(Entry, BUILT_IN),), kw_only=True)
    line = [("digest", Annotated[str, digest]), ("entry", entry)]
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | json_schema(defstruct("ArchiveLine", line))


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1))
