"""The tokens in the links. They outlive a restart, and can be withdrawn."""

import hmac
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from secrets import token_bytes
from typing import Self

from heatledger.app.campaign import Campaign
from heatledger.app.files.private import as_token, read_token, write_private
from heatledger.app.files.state_folder import state_folder
from ledger.errors import StorageError

GM, PLAYERS, START = "gm", "players", "start"
_LENGTHS = {GM: 32, PLAYERS: 12, START: 32}  # the players' link may have to be typed on a TV


class Links:
    """Kept in the user's state folder, so that no copy or archive of the campaign holds one."""

    def __init__(self, subject: str, usual: Mapping[str, bytes | None]) -> None:
        """`usual` maps each holder to the secret of its first token. None: a random one."""
        name = sha256(f"links {subject}".encode(errors="replace")).hexdigest()[:16]
        self.folder = state_folder() / "links" / name
        self.tokens = {holder: self._token(holder, secret) for holder, secret in usual.items()}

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
        token = as_token(token_bytes(32), _LENGTHS[holder])
        write_private(self.folder / holder, token, "The link is not withdrawn")
        self.tokens[holder] = token

    def renew_all(self) -> None:
        for holder in self.tokens:
            self.renew(holder)

    def _token(self, holder: str, secret: bytes | None) -> str:
        """A random one that cannot be saved lasts until the server stops."""
        if saved := read_token(self.folder / holder, _LENGTHS[holder]):
            return saved
        token = as_token(secret or token_bytes(32), _LENGTHS[holder])
        if not secret:
            with suppress(StorageError):
                write_private(self.folder / holder, token, "The link is not saved")
        return token
