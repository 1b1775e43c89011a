"""The gateway's client: it finds the campaigns, registers commands, and routes interactions."""

import asyncio
import hmac
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import nullcontext, suppress
from itertools import chain
from typing import Any, cast

import discord
from discord.ext import tasks

from exports.shared.chat import length
from heatledger.discord import slash, wording
from heatledger.discord.channel import PERMISSIONS, RETRY_SECONDS, UNREACHABLE, Channel
from heatledger.discord.sender import Sender
from heatledger.discord.table import NO_SEAT
from heatledger.discord.transport import defer, form_opened, reply, text_in_form
from heatledger.discord.wording import Message
from ledger.errors import HeatledgerError, Refused
from ledger.storage.store import default_title

_COMPLETION_SECONDS = 2
_log = logging.getLogger("heatledger")


class Client(discord.Client):
    def __init__(
        self, locations: Callable[[], Sequence[str]], say: Callable[[str], None], **options: Any
    ) -> None:
        """`say` prints for whoever runs the bot."""
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(intents=discord.Intents(guilds=True), **options)
        self._locations, self._say = locations, say
        self._channels: dict[str, Channel] = {}
        self._codes: dict[str, str] = {}
        self._said: dict[object, str] = {}
        self._registered: dict[int, list[slash.Json]] = {}
        self._running: dict[object, asyncio.Task[None]] = {}
        self._not_before: dict[object, float] = {}
        self._claiming = asyncio.Lock()

    async def setup_hook(self) -> None:
        assert self.application_id
        link = discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS)
        self._say(f"Invite the bot: {link}\nCtrl-C stops it.")
        self._watch.start()

    async def close(self) -> None:
        self._watch.cancel()
        for task in self._running.values():
            task.cancel()
        await super().close()
        while self._channels:
            await self._channels.popitem()[1].close()

    @tasks.loop(seconds=1)
    async def _watch(self) -> None:
        """Each job has a task of its own, so that none waits for another."""
        if self._watch.next_iteration and self._watch.next_iteration < discord.utils.utcnow():
            self._watch.restart()  # or it would make up for each second that the computer slept
        for location in self._locations():
            if location not in self._channels:
                self._start(location, self._open)
        for channel in self._channels.values():
            if channel.is_due:
                self._start(channel, self._send_news)
        for server in self.guilds:
            self._start(server.id, self._register)

    def _start(self, key: Any, job: Callable[[Any], Awaitable[None]]) -> None:
        async def run() -> None:
            try:
                await job(key)
            except Exception as error:
                self._not_before[key] = time.monotonic() + RETRY_SECONDS
                if self._said.get(key) != repr(error):
                    _log.exception("The bot failed, and tries again shortly.")
                self._said[key] = repr(error)

        is_running = key in self._running and not self._running[key].done()
        if not is_running and time.monotonic() >= self._not_before.get(key, 0):
            self._running[key] = asyncio.create_task(run())

    def _say_once(self, key: object, text: str) -> None:
        if text and text != self._said.get(key):
            self._say(text)
        self._said[key] = text

    async def _open(self, location: str) -> None:
        try:
            self._channels[location] = await Channel.open(location)
        except HeatledgerError as error:
            self._not_before[location] = time.monotonic() + RETRY_SECONDS
            self._say_once(location, f"{default_title(location)} is not served. {error}")
        else:
            self._new_code(location)

    def _new_code(self, location: str) -> None:
        self._codes[location] = code = secrets.token_hex(10)
        is_bound = self._channels[location].table.binding.channel
        how = "is bound. To move it" if is_bound else "has no channel. In the one for it"
        self._say(f"{default_title(location)} {how}, send: /{slash.SET_UP} bind code:{code}")

    async def _send_news(self, channel: Channel) -> None:
        await channel.send_news(self)
        name = next(default_title(key) for key, each in self._channels.items() if each is channel)
        self._say_once(channel, channel.table.trouble and f"{name}: {channel.table.trouble}")

    async def _register(self, server: int) -> None:
        """Commands are registered for each server, so that none sees the packs of another."""
        tables = [each.table for each in self._channels.values()]
        if any(key not in self._channels and key not in self._said for key in self._locations()):
            return  # A campaign is still opening, and Discord counts each command made anew.
        here = [table.commands for table in tables if table.binding.server == server]
        commands = slash.registered(chain(*here)) if here else [slash.SET_UP_COMMAND]
        if commands != self._registered.get(server) and self.application_id:
            payload = cast(Any, commands)
            await self.http.bulk_upsert_guild_commands(self.application_id, server, payload)
            self._registered[server] = commands

    async def on_guild_remove(self, server: discord.Guild) -> None:
        self._registered.pop(server.id, None)

    def _channel_of(self, interaction: discord.Interaction) -> Channel | None:
        """Of two campaigns that are bound to its channel, the one that was bound last."""
        here = (
            each
            for each in self._channels.values()
            if each.table.binding.channel == interaction.channel_id
            if each.table.binding.server == interaction.guild_id
        )
        return max(here, key=lambda each: each.table.binding.since, default=None)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data, channel = cast(dict[str, Any], interaction.data), self._channel_of(interaction)
        is_seated = channel and interaction.user.id in channel.table.binding.members
        try:
            if interaction.type is discord.InteractionType.autocomplete:
                await self._complete(interaction, channel, data)
            elif is_seated and (form := form_opened(interaction, data)):
                await interaction.response.send_modal(form)
            else:
                await defer(interaction)
                await reply(interaction, await self._answers(interaction, channel, data))
                if channel := self._channel_of(interaction):
                    await self._send_news(channel)
        except UNREACHABLE as error:
            # It never goes to the channel instead. The error's own words may hold a token.
            cause = getattr(error, "status", type(error).__name__)
            self._say(f"Discord did not take an answer ({cause}). /log shows what is recorded.")

    async def _complete(
        self, interaction: discord.Interaction, channel: Channel | None, data: dict[str, Any]
    ) -> None:
        found: list[str] = []
        if channel:
            with suppress(HeatledgerError, TimeoutError):  # completion cannot be deferred
                work = channel.run(
                    channel.table.complete, interaction.user.id, *slash.invoked(data)
                )
                found = await asyncio.wait_for(work, _COMPLETION_SECONDS)
        texts = dict.fromkeys(t for t in found if t.strip() and length(t) <= slash.TEXT_LENGTH)
        choices = [discord.app_commands.Choice(name=text, value=text) for text in texts]
        await interaction.response.autocomplete(choices[: slash.MOST_OPTIONS])

    async def _answers(
        self, interaction: discord.Interaction, channel: Channel | None, data: dict[str, Any]
    ) -> list[Message]:
        words, options, _ = slash.invoked(data) if "name" in data else ([""], {}, "")

        def work(sender: Sender) -> Message:
            assert channel
            if interaction.is_expired():
                raise Refused("That waited too long to be answered.\nSend it again.")
            if "custom_id" in data:
                action, entry, *opened_by = data["custom_id"].split(":")
                id = int(opened_by[0]) if opened_by else interaction.id
                return sender.press(action, entry, text_in_form(data), id)
            if words[0] == slash.SET_UP:
                return channel.table.set_up(sender, words[1], options)
            if words[0] == slash.DO:
                return sender.line(options["line"], interaction.id)
            return sender.command(words, options, interaction.id)

        try:
            if words == [slash.SET_UP, "bind"]:
                return await self._bind(interaction, options["code"])
            if channel is None or interaction.user.id not in channel.table.binding.members:
                return [wording.plain(f"{NO_SEAT} A GM begins with /{slash.SET_UP} bind.")]
            async with channel.sending if words[0] == slash.SET_UP else nullcontext():
                return await channel.run(channel.table.answer, interaction.user.id, work)
        except HeatledgerError as error:
            return [wording.plain(str(error))]
        except Exception:
            _log.exception("The bot failed.")
            return [Message("Heatledger failed. Look at /log before you repeat it.")]

    async def _bind(self, interaction: discord.Interaction, code: str) -> list[Message]:
        given = code.strip().lower().encode(errors="replace")
        async with self._claiming:
            found = [
                k for k, own in self._codes.items() if hmac.compare_digest(own.encode(), given)
            ]
            if not (found and interaction.guild_id and interaction.channel_id):
                raise Refused("That is no campaign's code.\nUse the latest that the bot printed.")
            channel = self._channels[found[0]]
            if self._channel_of(interaction) not in (None, channel):
                raise Refused("This channel plays another campaign.\nIts GM can unbind it.")
            is_thread = isinstance(interaction.channel, discord.Thread)
            unused = "send_messages" if is_thread else "send_messages_in_threads"
            held = dict(interaction.app_permissions) | {unused: True}
            if lacking := [name for name, needed in PERMISSIONS if needed and not held[name]]:
                names = ", ".join(lacking).replace("_", " ")
                raise Refused(f"The bot lacks permissions here: {names}.\nGrant them first.")
            place = interaction.guild_id, interaction.channel_id, interaction.user.id
            async with channel.sending:
                messages = await channel.run(channel.table.bind, *place, interaction.id)
            self._new_code(found[0])
        self._start(interaction.guild_id, self._register)
        return messages
