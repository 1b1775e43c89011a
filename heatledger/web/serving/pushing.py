"""Pushing changes to the open pages.

One loop watches the campaign. At a change each feed is drawn once, however many pages follow it,
and is sent only if it differs. So an entry that an audience may not know sends them nothing.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from heatledger.app.campaign import Campaign
from heatledger.web.serving.access import turn_away
from heatledger.web.serving.links import Links
from heatledger.web.staleness import version_of
from ledger.errors import HeatledgerError, StorageError

# In seconds.
_LOOK = 0.2  # for entries from other processes
_LOOK_AFTER_FAULT = 3
_REST, _LONGEST_REST = 3, 0.7  # for each second of drawing, and at most
_HEARTBEAT = 4  # live.js gives a connection up after three of these

_log = logging.getLogger(__name__)


Door = Callable[[], bool]
"""Whether a seat's link still opens its page. It reads the campaign."""


class Unfinished(Exception):
    """A feed that can wait has done a part of its work, and is to be drawn again."""


class Feed:
    """What the pages of one audience are sent. A page that falls behind skips to the latest."""

    def __init__(self, draw: Callable[[], str], can_wait: bool = False) -> None:
        """One that `can_wait` is drawn after the others, and gives way to the next entry."""
        self.draw, self.can_wait = draw, can_wait
        self.text = self.drawn_at = ""
        self.door: Door | None = None
        self.is_shut = False
        self.pages: set[asyncio.Event] = set()

    def is_behind(self, news: str) -> bool:
        return self.can_wait and self.drawn_at != news and not self.is_shut

    def wake_pages(self) -> None:
        for page in self.pages:
            page.set()


class Pusher:
    def __init__(self, campaign: Campaign, links: Links) -> None:
        self._campaign, self._links = campaign, links
        self._feeds: list[Feed] = []
        self._changed = asyncio.Event()

    def news(self) -> str:
        """The campaign's version, or why it cannot be read. It is for the GM alone."""
        try:
            with self._campaign.reading():
                self._campaign.check_for_loss()
                return version_of(self._campaign.timeline())
        except HeatledgerError as error:
            return str(error)

    def feed(self, draw: Callable[[], str], can_wait: bool = False) -> Feed:
        """One that is kept up to date even while no page follows it."""
        self._feeds.append(feed := Feed(draw, can_wait))
        with suppress(StorageError):  # it stays empty until the campaign is recovered
            feed.drawn_at, feed.text = self.news(), draw()
        return feed

    def look_now(self) -> None:
        """After an entry of this server's own."""
        if any(feed.pages for feed in self._feeds):
            self._changed.set()

    def drop_withdrawn(self) -> None:
        self._changed.set()
        for feed in self._feeds:
            feed.wake_pages()

    async def serve(self, socket: WebSocket, *feeds: Feed, door: Door | None = None) -> None:
        """Send each feed as it is, and then each change. An empty message is a heartbeat.

        A feed with a `door` is drawn only while a page follows it.
        """
        woken, sent = asyncio.Event(), dict.fromkeys(feeds, "")
        await socket.accept()
        for feed in feeds:
            feed.pages.add(woken)
            if feed not in self._feeds:
                feed.door, feed.is_shut, feed.text, feed.drawn_at = door, False, "", ""
                self._feeds.append(feed)
                self._changed.set()
        closed = asyncio.ensure_future(socket.receive())  # a page has nothing else to say
        closed.add_done_callback(lambda _: woken.set())
        try:
            while not closed.done():
                woken.clear()
                is_open = door is not None or self._links.opens(socket.scope["path"])
                if not is_open or any(feed.is_shut for feed in feeds):
                    return await turn_away(socket)
                fresh = {feed: feed.text for feed in feeds if feed.text != sent[feed]}
                for text in fresh.values() or [""]:
                    await socket.send_text(text)
                sent |= fresh
                await _wait(woken, _HEARTBEAT)
        except WebSocketDisconnect:
            pass
        finally:
            closed.cancel()
            for feed in feeds:
                feed.pages.remove(woken)
                if door and not feed.pages:
                    self._feeds.remove(feed)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        watcher = asyncio.create_task(self._watch())
        try:
            yield
        finally:
            watcher.cancel()
            await asyncio.wait([watcher])

    async def _watch(self) -> None:
        while True:
            self._changed.clear()
            await _wait(self._changed, _LOOK if await self._draw() else _LOOK_AFTER_FAULT)

    async def _draw(self) -> bool:
        """After a fault a feed stays as it was: an error's words may count secret entries."""
        try:
            began, news = time.monotonic(), await run_in_threadpool(self.news)
            for feed in [feed for feed in self._feeds if not feed.can_wait]:
                await self._renew(feed, news)
            is_busy, took = self._changed.is_set(), time.monotonic() - began
            while behind := [feed for feed in self._feeds if feed.is_behind(news)]:
                self._feeds.remove(behind[0])  # to the back, so that each gets its turn
                self._feeds.append(behind[0])
                with suppress(Unfinished):
                    await self._renew(behind[0], news)
                if self._changed.is_set():
                    break
            if is_busy:  # entries come faster than pages are drawn, and go first
                await asyncio.sleep(min(_REST * took, _LONGEST_REST))
        except Exception as error:
            expected = isinstance(error, HeatledgerError)
            _log.error("The pages are behind: %s", error, exc_info=not expected)
            return False
        return True

    async def _renew(self, feed: Feed, news: str) -> None:
        def drawn() -> str | None:
            with self._campaign.reading():  # so that the seat is the same for both
                if feed.door and not feed.door():
                    return None
                return (feed.drawn_at == news and feed.text) or feed.draw()

        if feed.door or feed.drawn_at != news:
            text = await run_in_threadpool(drawn)
            feed.drawn_at = "" if text is None else news
            if text is None or text != feed.text:
                feed.text, feed.is_shut = text or "", text is None
                feed.wake_pages()
                await asyncio.sleep(0)  # or each send would wait for the next drawing's thread


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
