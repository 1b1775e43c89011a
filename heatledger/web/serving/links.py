"""The tokens in the links. They outlive a restart, and can be withdrawn."""

import hmac
from base64 import b32encode
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from secrets import token_bytes
from typing import Self

from heatledger.app.campaign import Campaign
from heatledger.app.files.state_folder import state_folder
from ledger.drafts import drafts_in
from ledger.errors import StorageError

GM, PLAYERS, START = "gm", "players", "start"
_LENGTHS = {GM: 32, PLAYERS: 12, START: 32}  # the players' link may have to be typed on a TV


class Links:
    """Kept in the user's state folder, so that no copy or archive of the campaign holds one."""

    def __init__(self, subject: str, usual: Mapping[str, bytes | None]) -> None:
        """`usual` has each holder, with its secret until that is withdrawn. None: a random one."""
        name = sha256(f"links {subject}".encode(errors="replace")).hexdigest()[:16]
        self.folder = state_folder() / "links" / name
        self.tokens = {
            holder: self._kept(holder)
            or (_spelt(secret, holder) if secret else self._first(holder))
            for holder, secret in usual.items()
        }

    @classmethod
    def of_campaign(cls, campaign: Campaign, port: int, copy: str = "") -> Self:
        """`copy` sets one apart from another copy of the same campaign."""
        with campaign.reading():
            nonce = campaign.timeline().entry(1).nonce
        # Until it is withdrawn, the players' link is the same on any computer.
        place = f"{port} {copy!a}" if copy else port
        usual = hmac.digest(nonce.encode(), f"players' screen {place}".encode(), "sha256")
        return cls(f"{nonce} {place}", {GM: None, PLAYERS: usual})

    @classmethod
    def of_folder(cls, folder: Path, port: int) -> Self:
        return cls(f"folder {folder} {port}", {START: None})

    def path(self, holder: str) -> str:
        return f"/{holder}/{self.tokens[holder]}/"

    def opens(self, path: str) -> bool:
        asked = f"{path}/".encode(errors="replace")
        doors = [self.path(holder).encode() for holder in self.tokens]
        return any(hmac.compare_digest(asked[: len(door)], door) for door in doors)

    def renew(self, holder: str) -> None:
        token = _spelt(token_bytes(32), holder)
        try:
            self._keep(holder, token)
        except OSError as error:
            raise StorageError(
                f"The link is not withdrawn: {self.folder}: {error.strerror}.\n"
                "Make that folder writable."
            ) from None
        self.tokens[holder] = token

    def renew_all(self) -> None:
        for holder in self.tokens:
            self.renew(holder)

    def _first(self, holder: str) -> str:
        """If it cannot be kept, it lasts until the server stops."""
        token = _spelt(token_bytes(32), holder)
        with suppress(OSError):
            self._keep(holder, token)
        return token

    def _kept(self, holder: str) -> str:
        with suppress(OSError, UnicodeError):
            token = (self.folder / holder).read_text("ascii")
            return token if token.isalnum() and len(token) == _LENGTHS[holder] else ""
        return ""

    def _keep(self, holder: str, token: str) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        with drafts_in(self.folder) as drafts:
            (drafts / holder).touch(0o600)
            (drafts / holder).write_text(token, "ascii")
            (drafts / holder).replace(self.folder / holder)


def _spelt(secret: bytes, holder: str) -> str:
    return b32encode(secret).decode().lower()[: _LENGTHS[holder]]
