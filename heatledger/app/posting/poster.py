"""Posting one campaign to one webhook."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Self

from heatledger.app.campaign import Campaign
from heatledger.app.posting.address import Address
from heatledger.app.posting.bookmark import Bookmark, holding_bookmark
from heatledger.app.posting.news import AsStory, MessageParts, in_full, joined, news
from heatledger.app.posting.progress import Progress, identity_of
from heatledger.app.posting.webhook import Blocked, Webhook
from ledger.errors import Refused
from projections.values import STORY, WORDS


class Poster:
    def __init__(self, campaign: Campaign, bookmark: Bookmark, full: bool) -> None:
        self._campaign, self._full = campaign, full
        self.progress = Progress(campaign, bookmark)

    @classmethod
    @contextmanager
    def of(cls, campaign: Campaign, dry_run: bool, full: bool) -> Iterator[Self]:
        """A dry run needs no webhook. Without one, nothing counts as posted."""
        address = Address.from_environment() if Address.is_set() or not dry_run else None
        key, former_keys = (address.key, address.former_keys()) if address else ("none", set())
        with holding_bookmark(identity_of(campaign), key, former_keys) as bookmark:
            yield cls(campaign, bookmark, full)

    @cached_property
    def _webhook(self) -> Webhook:
        return Webhook(Address.from_environment())

    def unsent(self) -> Iterator[str]:
        return (joined(message)[0] for message in self._news())

    def send(self) -> int:
        """Returns how many messages it took. Each is noted only once Discord has confirmed it."""
        with self._campaign.reading():
            self._campaign.check_for_loss()  # Notes what is posted, and stops with no news too.
            last = self._campaign.timeline().last
            sent = sum(map(self._deliver, self._news()))
            self.progress.move(self.progress.after(max(last, self.progress.position.entry)))
        return sent

    def wait_for_news(self) -> None:
        with self._campaign.reading():
            entries = self.progress.unsent(WORDS, timeout=None)
        next(entries)

    def _deliver(self, message: MessageParts) -> int:
        """A blocked message is sent again entry by entry, to find the entry at fault."""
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
        self.progress.move(self.progress.after(number, lines))
        return 1

    def _news(self) -> Iterator[MessageParts]:
        tell = in_full if self._full else AsStory(lambda: self._campaign.view(players=True))
        return news(self.progress.unsent(WORDS if self._full else STORY), tell, self.progress.begun)
