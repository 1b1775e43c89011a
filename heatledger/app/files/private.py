"""Small files that only this user may read, such as the token of a link."""

from base64 import b32encode
from contextlib import suppress
from pathlib import Path

from ledger.drafts import drafts_in
from ledger.errors import StorageError


def write_private(file: Path, text: str, failure: str) -> None:
    """Whole or not at all. `failure` begins the error's message."""
    try:
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        with drafts_in(file.parent) as drafts:
            (drafts / file.name).touch(0o600)
            (drafts / file.name).write_text(text, "utf-8")
            (drafts / file.name).replace(file)
    except OSError as error:
        raise StorageError(
            f"{failure}: {file.parent}: {error.strerror}.\nMake that folder writable."
        ) from None


def read_or_empty(file: Path) -> str:
    with suppress(OSError, UnicodeError):
        return file.read_text("utf-8")
    return ""


def as_token(secret: bytes, length: int) -> str:
    return b32encode(secret).decode().lower()[:length]


def read_token(file: Path, length: int) -> str:
    """Empty if it is missing or damaged, so that a file cut short is no easy token."""
    token = read_or_empty(file)
    return token if token.isalnum() and len(token) == length else ""
