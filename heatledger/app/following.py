"""Entries as they are committed."""

import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from ledger.history.history import History
from ledger.recovery.watch import latest_recovery
from projections.values import EVERYTHING, Detail, LogEntry, Span
from projections.view import View

if TYPE_CHECKING:
    from heatledger.app.campaign import Campaign

_PAUSE = 0.1
_AT_A_TIME = 256


def follow(
    campaign: "Campaign",
    followed: History,
    done: int,
    digest: bytes,
    view: Callable[[], View],
    timeout: float | None,
    detail: Detail = EVERYTHING,
) -> Iterator[LogEntry]:
    """The campaign is not held while the caller has an entry, so others can write meanwhile."""
    heard = time.monotonic()
    while True:
        with campaign.reading():
            campaign.catch_up()  # also inside a longer `reading`
            history = campaign.history
            if history is not followed and history.digest_at(done) != digest:
                done = (latest_recovery(history) or done + 1) - 1
            end, followed = campaign.timeline().last, history
            span = Span(first=done + 1, last=min(end, done + _AT_A_TIME))
            entries = list(view().log(span, detail)) if end > done else []
            if end > done:
                done = span.last or end
                digest = history.digest_at(done)
        if entries:
            # What a retcon inserts is no commit of its own: the retcon quotes it.
            yield from (entry for entry in entries if not entry.inserted)
            heard = time.monotonic()
        elif done >= end:
            if timeout is not None and time.monotonic() - heard >= timeout:
                return
            time.sleep(_PAUSE)
