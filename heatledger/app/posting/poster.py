"""One campaign on its way to one webhook."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Self

from heatledger.app.campaign import Campaign
from heatledger.app.following import follow
from heatledger.app.posting.address import Address
from heatledger.app.posting.bookmark import Bookmark, Position, holding_bookmark
from heatledger.app.posting.news import AsStory, Message, in_full, joined, news
from heatledger.app.posting.webhook import Blocked, Webhook
from ledger.errors import Refused
from ledger.recovery.watch import latest_recovery
from projections.values import STORY, WORDS, LogEntry


class Poster:
    def __init__(self, campaign: Campaign, bookmark: Bookmark, full: bool) -> None:
        self._campaign, self._bookmark, self._full = campaign, bookmark, full
        self._position = bookmark.position

    @classmethod
    @contextmanager
    def of(cls, campaign: Campaign, dry_run: bool, full: bool) -> Iterator[Self]:
        """A dry run needs no webhook. Without one, nothing counts as posted."""
        address = Address.from_environment() if Address.is_set() or not dry_run else None
        key, former_keys = (address.key, address.former_keys()) if address else ("none", set())
        with campaign.reading():
            identity = campaign.timeline().history.digest_at(1).decode()
        with holding_bookmark(identity, key, former_keys) as bookmark:
            yield cls(campaign, bookmark, full)

    @cached_property
    def _webhook(self) -> Webhook:
        return Webhook(Address.from_environment())

    def start_at(self, ref: str | int | None, keep: bool, past: bool) -> None:
        """With no entry, at the next one to be written."""
        with self._campaign.reading():
            timeline = self._campaign.timeline()
            done = timeline.last if ref is None else timeline.resolve(ref) - (not past)
            self._position = Position(done, timeline.history.digest_at(done))
        if keep:
            self._bookmark.move(self._position)

    def unsent(self) -> Iterator[str]:
        return (joined(message)[0] for message in self._news())

    def send(self) -> int:
        """Returns how many messages it took. Each is noted only once Discord has confirmed it."""
        with self._campaign.reading():
            self._campaign.check_for_loss()  # Notes what is posted, and stops with no news too.
            last = self._campaign.timeline().last
            sent = sum(map(self._deliver, self._news()))
            self._move(max(last, self._position.entry))
        return sent

    def wait_for_news(self) -> None:
        with self._campaign.reading():
            entries = self._following(timeout=None)
        next(entries)

    def _deliver(self, message: Message) -> int:
        """One that is blocked goes again entry by entry, to find the entry at fault."""
        text, (id, lines) = joined(message)
        number = self._campaign.timeline().resolve(id)
        try:
            self._webhook.send(text)
        except Blocked as blocked:
            if len(message) > 1:
                return sum(self._deliver([part]) for part in message)
            raise Refused(
                f"Discord blocked entry {number} ({id}): {blocked}\n"
                f"To leave it out and go on, run `post --after {number}`."
            ) from None
        self._move(number - bool(lines), lines)
        return 1

    def _move(self, entry: int, lines: int = 0) -> None:
        self._position = Position(entry, self._campaign.history.digest_at(entry), lines)
        self._bookmark.move(self._position)

    def _news(self) -> Iterator[Message]:
        entries, (done, _, lines) = self._following(timeout=0), self._position
        begun = self._campaign.view().id_of(done + 1) if lines else "", lines
        tell = in_full if self._full else AsStory(lambda: self._campaign.view(players=True))
        return news(entries, tell, begun)

    def _following(self, timeout: float | None) -> Iterator[LogEntry]:
        done, digest, _ = self._position
        history = self._campaign.timeline().history
        if history.digest_at(done) != digest:
            recovery = latest_recovery(history)
            raise Refused(
                "This is not the history that was posted before: is it an older copy?\n"
                "Say where to go on with --from REF, or --skip."
                + (f" Just after `recover`, run `post --from {recovery}`." if recovery else "")
            )
        detail = WORDS if self._full else STORY
        view = partial(self._campaign.view, players=True)
        return follow(self._campaign, history, done, digest, view, timeout, detail)
