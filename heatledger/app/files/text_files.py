"""Reading a file that a user wrote."""

import sys
from contextlib import nullcontext
from pathlib import Path

from ledger.errors import BadUsage
from ledger.storage.store import Location


def read_text(file: Location, most: int) -> str:
    """`-` is standard input. `most` counts bytes."""
    try:
        with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as stream:
            raw = stream.read(most + 1)
        if len(raw) > most:
            size = f"{most >> 20} MiB" if most >> 20 else f"{most >> 10} KiB"
            raise BadUsage(f"{file} is larger than {size}.\nSplit it.")
        return raw.decode("utf-8-sig")
    except OSError as error:
        raise BadUsage(
            f"Cannot read {file}: {error.strerror}.\n"
            "Check the name, and that no other program has it open."
        ) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadUsage(f"{file}:{line}: This is not UTF-8 text.\nSave the file as UTF-8.") from None
