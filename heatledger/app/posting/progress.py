"""How far a campaign has gone out to one channel, and the entries that are still to go."""

from collections.abc import Iterator
from functools import partial

from heatledger.app.campaign import Campaign
from heatledger.app.following import follow
from heatledger.app.posting.bookmark import Bookmark, Position
from heatledger.app.posting.news import SentUpTo
from ledger.errors import Refused
from ledger.recovery.watch import latest_recovery
from projections.values import Detail, LogEntry


def identity_of(campaign: Campaign) -> str:
    with campaign.reading():
        return campaign.timeline().history.digest_at(1).decode()


class OtherHistory(Refused):
    def __init__(self, recovery: int | None) -> None:
        super().__init__(
            "This is not the history that was posted before: is it an older copy?\n"
            "Say where to go on with --from REF, or --skip."
            + (f" Just after `recover`, run `post --from {recovery}`." if recovery else "")
        )


class Progress:
    """All but `start_at` is for use inside `Campaign.reading`."""

    def __init__(self, campaign: Campaign, bookmark: Bookmark) -> None:
        self._campaign, self._bookmark = campaign, bookmark
        self.position = bookmark.position

    def start_at(self, ref: str | int | None, keep: bool = True, past: bool = False) -> None:
        """Go on from entry `ref`, or just `past` it. With none, from the next to be written."""
        with self._campaign.reading():
            timeline = self._campaign.timeline()
            done = timeline.last if ref is None else timeline.resolve(ref) - (not past)
            self.position = Position(done, timeline.history.digest_at(done))
        if keep:
            self._bookmark.move(self.position)

    def after(self, number: int, lines: int = 0) -> Position:
        """The position once an entry is sent, or only that many of its lines."""
        done = number - bool(lines)
        return Position(done, self._campaign.history.digest_at(done), lines)

    def move(self, position: Position) -> None:
        self.position = position
        self._bookmark.move(position)

    @property
    def begun(self) -> SentUpTo:
        done, _, lines = self.position
        return self._campaign.view().id_of(done + 1) if lines else "", lines

    def unsent(self, detail: Detail, timeout: float | None = 0) -> Iterator[LogEntry]:
        """As the whole table may know them."""
        done, digest, _ = self.position
        history = self._campaign.timeline().history
        if history.digest_at(done) != digest:
            raise OtherHistory(latest_recovery(history))
        view = partial(self._campaign.view, players=True)
        return follow(self._campaign, history, done, digest, view, timeout, detail)
