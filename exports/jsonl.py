"""The whole campaign as it is stored: one line of JSON for each entry."""

import json
from dataclasses import dataclass
from typing import Annotated, Any, TextIO

from pydantic import Field, TypeAdapter

from exports import Format
from ledger.progress import report
from ledger.storage.entry import Entry
from projections.view import View


def write(view: View, session: int | None, out: TextIO) -> None:
    timeline, done = view.timeline, 0
    for page in timeline.history.rows(1, timeline.last):
        out.write(b"\n".join([*page, b""]).decode())
        done += len(page)
        report("Exporting", done, timeline.last)


FORMAT = Format("The whole campaign, lossless, for `import`.", ".jsonl", write, gm_only=True)


@dataclass
class ArchiveLine:
    """One line of a Heatledger archive."""

    digest: Annotated[
        str,
        Field(
            pattern="^[0-9a-f]{64}$",
            description="SHA-256 of the digest before (64 zeros for the first line) "
            "followed by the exact bytes of `entry`.",
        ),
    ]
    entry: Entry


def schema() -> dict[str, Any]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | TypeAdapter(ArchiveLine).json_schema()


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1))
