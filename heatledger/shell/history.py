"""Lines typed earlier. They hold secrets, so they are kept away from the campaign's folder."""

import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from pathlib import Path

from prompt_toolkit.history import FileHistory

from heatledger.app.files.state_folder import state_folder

_KEPT = 2_000


def history_file(campaign: str) -> Path:
    where = campaign if "://" in campaign else Path(campaign).resolve()
    name = sha256(os.fsencode(where)).hexdigest()[:16]
    return state_folder() / "history" / name


class PrivateHistory(FileHistory):
    """Only its owner can read it. Where it cannot be written, the shell does without."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._path = path

    def load_history_strings(self) -> Iterable[str]:
        lines: list[str] = []
        with suppress(OSError):
            lines = list(islice(super().load_history_strings(), 2 * _KEPT))
            if len(lines) == 2 * _KEPT:
                del lines[_KEPT:]
                self._path.write_bytes(b"")
                for line in reversed(lines):
                    self.store_string(line)
        return lines

    def store_string(self, string: str) -> None:
        # A webhook's or a database's address is a credential.
        if "://" not in string:
            with suppress(OSError, UnicodeEncodeError):
                self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                self._path.touch(0o600)
                super().store_string(string)
