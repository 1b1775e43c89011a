"""Pushing changes to the open pages.

One loop watches the campaign. At a change each feed is drawn once, however many pages follow it,
and is sent only if it differs. So an entry that an audience may not know sends them nothing.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from heatledger.app.campaign import Campaign
from heatledger.web.access import turn_away
from heatledger.web.links import Links
from heatledger.web.staleness import version_of
from ledger.errors import HeatledgerError, StorageError

# In seconds.
_LOOK = 0.2  # for entries from other processes
_LOOK_AFTER_FAULT = 3
_HEARTBEAT = 4  # live.js gives a connection up after three of these

_log = logging.getLogger(__name__)


class Feed:
    """What the pages of one audience are sent. A page that falls behind skips to the latest."""

    def __init__(self, draw: Callable[[], str]) -> None:
        self.draw, self.text = draw, ""
        with suppress(StorageError):  # it stays empty until the campaign is recovered
            self.text = draw()
        self.pages: set[asyncio.Event] = set()

    def wake_pages(self) -> None:
        for page in self.pages:
            page.set()


class Pusher:
    def __init__(self, campaign: Campaign, links: Links) -> None:
        self._campaign, self._links = campaign, links
        self._feeds: list[Feed] = []
        self._changed = asyncio.Event()
        self._drawn_at = self.news()

    def news(self) -> str:
        """The campaign's version, or why it cannot be read. It is for the GM alone."""
        try:
            with self._campaign.reading():
                self._campaign.check_for_loss()
                return version_of(self._campaign.timeline())
        except HeatledgerError as error:
            return str(error)

    def feed(self, draw: Callable[[], str]) -> Feed:
        self._feeds.append(Feed(draw))
        return self._feeds[-1]

    def look_now(self) -> None:
        """After an entry of this server's own."""
        if any(feed.pages for feed in self._feeds):
            self._changed.set()

    def drop_withdrawn(self) -> None:
        for feed in self._feeds:
            feed.wake_pages()

    async def serve(self, feed: Feed, socket: WebSocket) -> None:
        """Send the feed as it is, and then each change. An empty message is a heartbeat."""
        woken, sent = asyncio.Event(), ""
        await socket.accept()
        closed = asyncio.ensure_future(socket.receive())  # a page has nothing else to say
        closed.add_done_callback(lambda _: woken.set())
        feed.pages.add(woken)
        try:
            while not closed.done():
                woken.clear()
                if not self._links.opens(socket.scope["path"]):
                    return await turn_away(socket)
                text = feed.text
                await socket.send_text("" if text == sent else text)
                sent = text
                await _wait(woken, _HEARTBEAT)
        except WebSocketDisconnect:
            pass
        finally:
            feed.pages.remove(woken)
            closed.cancel()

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
            news = await run_in_threadpool(self.news)
            for feed in self._feeds if news != self._drawn_at else ():
                if (text := await run_in_threadpool(feed.draw)) != feed.text:
                    feed.text = text
                    feed.wake_pages()
        except Exception as error:
            expected = isinstance(error, HeatledgerError)
            _log.error("The pages are behind: %s", error, exc_info=not expected)
            self._drawn_at = ""
            return False
        self._drawn_at = news
        return True


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
