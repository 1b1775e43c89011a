"""Each seat's link. Its token is kept in the user's state folder, so no campaign file, archive or
backup holds one. The files are read anew each time, so any process can withdraw a link at once."""

import hmac
from hashlib import sha256
from pathlib import Path
from secrets import token_bytes

from heatledger.app.campaign import Campaign
from heatledger.app.files.private import as_token, read_or_empty, read_token, write_private
from heatledger.app.files.state_folder import state_folder
from ledger.kit.things import Seat

_LENGTH = 32
_USUAL_ADDRESS = "http://localhost:8420"


class SeatLinks:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign

    def token(self, seat: Seat, renew: bool = False) -> str:
        """It is made when it is first asked for. `renew` withdraws the one before."""
        if renew or not self._kept(seat):
            self._keep(seat.id, as_token(token_bytes(32), _LENGTH))
        return self._kept(seat)

    def url(self, seat: Seat, renew: bool = False) -> str:
        address = read_or_empty(self._file(1)) or _USUAL_ADDRESS
        return f"{address}/seat/{self.token(seat, renew)}/"

    def withdraw(self, seat: Seat) -> None:
        if self._file(seat.id).exists():
            self._keep(seat.id, "")

    def seat_of(self, token: str, likely: int = 0) -> Seat | None:
        """None if the link is unknown or withdrawn, or its seat is removed. The seat with the id
        `likely` is tried first."""
        asked = token.encode(errors="replace")
        with self._campaign.reading():
            seats = self._campaign.timeline().state().campaign.seats
            for seat in sorted(seats, key=lambda seat: seat.id != likely):
                if (kept := self._kept(seat)) and hmac.compare_digest(kept.encode(), asked):
                    return seat
        return None

    def serve_at(self, address: str) -> None:
        """A server says where it is reached, so that `seat link` prints whole links."""
        self._keep(1, address.rstrip("/"))

    def _kept(self, seat: Seat) -> str:
        return read_token(self._file(seat.id), _LENGTH)

    def _keep(self, entry: int, text: str) -> None:
        write_private(self._file(entry), text, "The link is unchanged")

    def _file(self, entry: int) -> Path:
        """Named after the nonce of the entry that added the seat or campaign, which is unique."""
        with self._campaign.reading():
            nonce = self._campaign.timeline().entry(entry).nonce
        return (
            state_folder() / "links" / "seats" / sha256(f"seat {nonce}".encode()).hexdigest()[:32]
        )
