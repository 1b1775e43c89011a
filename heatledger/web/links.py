"""The tokens in the links. They outlive a restart, and can be withdrawn."""

import hmac
from base64 import b32encode
from contextlib import suppress
from hashlib import sha256
from secrets import token_bytes

from heatledger.app.campaign import Campaign
from heatledger.app.state_folder import state_folder
from ledger.drafts import drafts_in
from ledger.errors import StorageError

GM, PLAYERS = "gm", "players"
_LENGTHS = {GM: 32, PLAYERS: 12}  # the players' link may have to be typed on a TV


class Links:
    """Kept in the user's state folder, so that no copy or archive of the campaign holds one."""

    def __init__(self, campaign: Campaign, port: int) -> None:
        with campaign.reading():
            nonce = campaign.timeline().entry(1).nonce
        name = sha256(f"links {nonce} {port}".encode()).hexdigest()[:16]
        self._folder = state_folder() / "links" / name
        # Until it is withdrawn, the players' link is the same on any computer.
        usual = hmac.digest(nonce.encode(), f"players' screen {port}".encode(), "sha256")
        self.tokens = {
            GM: self._kept(GM) or self._first(GM),
            PLAYERS: self._kept(PLAYERS) or _spelt(usual, PLAYERS),
        }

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
                f"The link is not withdrawn: {self._folder}: {error.strerror}.\n"
                "Make that folder writable."
            ) from None
        self.tokens[holder] = token

    def _first(self, holder: str) -> str:
        """If it cannot be kept, it lasts until the server stops."""
        token = _spelt(token_bytes(32), holder)
        with suppress(OSError):
            self._keep(holder, token)
        return token

    def _kept(self, holder: str) -> str:
        with suppress(OSError, UnicodeError):
            token = (self._folder / holder).read_text("ascii")
            return token if token.isalnum() and len(token) == _LENGTHS[holder] else ""
        return ""

    def _keep(self, holder: str, token: str) -> None:
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        with drafts_in(self._folder) as drafts:
            (drafts / holder).touch(0o600)
            (drafts / holder).write_text(token, "ascii")
            (drafts / holder).replace(self._folder / holder)


def _spelt(secret: bytes, holder: str) -> str:
    return b32encode(secret).decode().lower()[: _LENGTHS[holder]]
