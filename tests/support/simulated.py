"""The bot in `simcord`, a simulator of Discord that runs in this process."""

import asyncio
import re
from contextlib import asynccontextmanager
from functools import wraps

import simcord

from heatledger.discord.client import Client
from heatledger.discord.start import locations


def in_a_loop(test):
    @wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


def said(result):
    """All of an answer, which must be for its asker alone."""
    messages = [result.response, *result.followups]
    assert all(message.ephemeral and len(message.content) <= 2000 for message in messages)
    return "\n".join(message.content for message in messages).replace("\\", "")


class Server:
    """With a GM, two players and a stranger."""

    def __init__(self, bot):
        self.bot, self.guild = bot, bot.env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        self.gm, self.ana, self.ben, self.stranger = (
            self.guild.add_member(bot.env.create_user(name)) for name in ("g", "a", "b", "s")
        )

    async def slash(self, who, command, /, **options):
        return said(await who.slash(self.channel, command, **options))

    async def do(self, who, line):
        return await self.slash(who, "do", line=line)

    async def bind(self, name, **seats):
        await self.bot.tick()
        answer = await self.slash(self.gm, "heatledger bind", code=self.bot.code(name))
        assert "This channel plays" in answer
        for seat, user in seats.items():
            await self.slash(self.gm, "heatledger seat", user=user, seat=seat)

    async def complete(self, who, command, option, typed, **filled):
        found = await who.autocomplete(self.channel, command, option, typed, **filled)
        return [choice["value"] for choice in found]

    @property
    def posts(self):
        return [message for message in self.channel.history() if not message.flags.ephemeral]

    @property
    def text(self):
        return "\n".join(message.content for message in self.posts).replace("\\", "")


class Bot:
    def __init__(self, named):
        self.printed, self._named = [], [*map(str, named)]
        self.client = self._new()

    def _new(self):
        return Client(lambda: locations(self._named), self.printed.append)

    def code(self, name):
        return re.findall(rf"^{name} .*code:(\w+)", "\n".join(self.printed), re.MULTILINE)[-1]

    async def tick(self, seconds=2):
        await self.env.advance_time(seconds)

    async def restart(self):
        await self.stop()
        self.client = self._new()
        await self.env.restart_bot(self.client)
        await self.tick()

    async def stop(self):
        await self.client.close()

    def uploaded(self, message):
        return self.env.backend.cdn.get(message.attachments[0].url).decode()


@asynccontextmanager
async def running(*named):
    bot = Bot(named)
    async with simcord.run(bot.client, settle_timeout=60) as bot.env:
        try:
            yield bot
        finally:
            await bot.stop()
