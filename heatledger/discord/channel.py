"""Running a table in its own thread, and sending its news so that each message arrives once."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from http import HTTPStatus
from typing import Any, Self, TypeVar

import discord
from aiohttp import ClientError

from heatledger.app.posting.progress import OtherHistory
from heatledger.discord.feed import Outgoing
from heatledger.discord.table import Table
from heatledger.discord.transport import send_arguments
from heatledger.discord.wording import Message
from ledger.errors import HeatledgerError

R = TypeVar("R")

UNREACHABLE = (discord.DiscordException, ClientError, OSError)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    read_message_history=True,
)
RETRY_SECONDS = 15
_NONCE_LENGTH = 25
_FAULT = "Heatledger fails on an entry.\nGo on past it with /heatledger resume."


class Channel:
    def __init__(self, table: Table, thread: ThreadPoolExecutor) -> None:
        self.table, self._thread = table, thread
        self.sending = asyncio.Lock()
        """Whoever changes the binding or the position holds it."""
        self._retry_at = 0.0

    @classmethod
    async def open(cls, location: str) -> Self:
        thread = ThreadPoolExecutor(1)
        return cls(
            await asyncio.get_running_loop().run_in_executor(thread, Table, location), thread
        )

    async def run(self, work: Callable[..., R], *arguments: Any) -> R:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    async def close(self) -> None:
        await self.run(self.table.close)
        self._thread.shutdown()

    @property
    def is_due(self) -> bool:
        is_idle = not self.sending.locked() and time.monotonic() >= self._retry_at
        return is_idle and bool(self.table.binding.channel)

    async def send_news(self, client: discord.Client) -> None:
        """discord.py waits out rate limits. What fails stays unsent, and is tried again."""
        table = self.table
        async with self.sending:
            channel = client.get_partial_messageable(table.binding.channel)
            try:
                if table.binding.sending:
                    await self._find_out(channel, client)
                while posts := await self.run(table.unsent):
                    for post in posts:
                        await self.run(table.note_sending, post.then)
                        await self.run(table.note_arrived, await self._send(channel, post))
                        if await self.run(table.has_moved_on):
                            break  # A new entry may hide what was to come.
                table.trouble = ""
            except OtherHistory as error:
                table.trouble = f"{error.cause}\nSay where to go on with /heatledger resume."
            except (discord.Forbidden, discord.NotFound):
                table.trouble = "The bot may not use the channel.\nCheck its permissions there."
            except UNREACHABLE:
                table.trouble = "Discord fails. The bot keeps trying."
            except HeatledgerError as error:
                table.trouble = str(error)
            except Exception:
                if table.trouble != _FAULT:
                    logging.getLogger("heatledger").exception("The bot failed.")
                table.trouble = _FAULT
            self._retry_at = time.monotonic() + RETRY_SECONDS if table.trouble else 0

    async def _find_out(self, channel: discord.PartialMessageable, client: discord.Client) -> None:
        """Look for the message that was on its way. The bot sends the channel no others."""
        latest = self.table.binding.latest
        async for message in channel.history(limit=None, after=discord.Object(latest)):
            if message.author == client.user and not message.interaction_metadata:
                return await self.run(self.table.note_arrived, message.id)
            latest = message.id
        return await self.run(self.table.note_sending, None, latest)

    async def _send(self, channel: discord.PartialMessageable, post: Outgoing) -> int:
        # By the nonce, Discord knows a request that discord.py repeats, or that was only delayed.
        place = self.table.binding.channel, self.table.binding.resumed, post.then
        nonce = sha256(repr(place).encode()).hexdigest()[:_NONCE_LENGTH]
        try:
            sent = await channel.send(
                **send_arguments(post.message), nonce=nonce, suppress_embeds=True
            )
        except discord.HTTPException as error:
            if error.status not in (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE):
                raise
            text = f"Discord refused the message for entry `{post.entry}`. /log has it."
            sent = await channel.send(
                **send_arguments(Message(text, post.message.buttons)), nonce=nonce
            )
        return sent.id
