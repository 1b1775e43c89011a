"""Each seat's link. Its token is kept in the user's state folder, so no campaign file, archive or
backup holds one. The files are read anew each time, so any process can withdraw a link at once."""

import hmac
from base64 import b32encode
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from secrets import token_bytes

from heatledger.app.campaign import Campaign
from heatledger.app.files.state_folder import state_folder
from ledger.drafts import drafts_in
from ledger.errors import StorageError
from ledger.kit.things import Seat

_LENGTH = 32
_USUAL_ADDRESS = "http://localhost:8420"


class SeatLinks:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign

    def token(self, seat: Seat, renew: bool = False) -> str:
        """It is made when it is first asked for. `renew` withdraws the one before."""
        if renew or not self._kept(seat):
            _keep(self._file(seat.id), b32encode(token_bytes(20)).decode().lower())
        return self._kept(seat)

    def url(self, seat: Seat, renew: bool = False) -> str:
        address = _read(self._file(1)) or _USUAL_ADDRESS
        return f"{address}/seat/{self.token(seat, renew)}/"

    def withdraw(self, seat: Seat) -> None:
        if self._file(seat.id).exists():
            _keep(self._file(seat.id), "")

    def seat_of(self, token: str) -> Seat | None:
        """None if the link is unknown or withdrawn, or its seat is removed."""
        asked = token.encode(errors="replace")
        with self._campaign.reading():
            for seat in self._campaign.timeline().state().campaign.seats:
                if (kept := self._kept(seat)) and hmac.compare_digest(kept.encode(), asked):
                    return seat
        return None

    def serve_at(self, address: str) -> None:
        """A server says where it is reached, so that `seat link` prints whole links."""
        _keep(self._file(1), address.rstrip("/"))

    def _kept(self, seat: Seat) -> str:
        token = _read(self._file(seat.id))
        return token if token.isalnum() and len(token) == _LENGTH else ""

    def _file(self, entry: int) -> Path:
        """By the nonce of the entry that added the seat or campaign, which no other one has."""
        with self._campaign.reading():
            nonce = self._campaign.timeline().entry(entry).nonce
        return (
            state_folder() / "links" / "seats" / sha256(f"seat {nonce}".encode()).hexdigest()[:32]
        )


def _read(file: Path) -> str:
    with suppress(OSError, UnicodeError):
        return file.read_text("utf-8")
    return ""


def _keep(file: Path, text: str) -> None:
    try:
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        with drafts_in(file.parent) as drafts:
            (drafts / file.name).touch(0o600)
            (drafts / file.name).write_text(text, "utf-8")
            (drafts / file.name).replace(file)
    except OSError as error:
        raise StorageError(
            f"The link is unchanged: {file.parent}: {error.strerror}.\nMake that folder writable."
        ) from None
