"""Starting the bot, and who reaches which campaign."""

import os
import subprocess
import sys
from pathlib import Path

import discord
import pytest

from heatledger import BadUsage, Campaign, Refused, StorageError
from heatledger.app.cli_commands import Bot
from heatledger.discord import start
from heatledger.discord.client import Client
from heatledger.discord.table import Table
from tests.support.simulated import Server, in_a_loop, running, said

TOKEN = "made.up.token"
WIDE = """
[game]
name = "wide"
title = "Wide"

[actions.sweep]
takes = [{arguments}]
steps = 'say(f"The last is {{a25}}.")'
"""


@in_a_loop
async def test_servers_are_apart_and_only_a_code_claims_a_campaign(crew, tmp_path, location):
    with Campaign.new(location, title="Second") as second:
        second.do("pack add blades")
    name = location.rpartition("=")[2] if "://" in location else "new"
    async with running(tmp_path / "test.campaign", location) as bot:
        a, b = Server(bot), Server(bot)
        await bot.tick()
        assert "permissions=274878008320" in bot.printed[0]
        assert bot.client.intents == discord.Intents(guilds=True)
        assert all(each.startswith("heatledger") for each in a.gm.available_commands(a.channel))
        spent = bot.code("test")
        await a.bind("test", Ana=a.ana)
        for code in (spent, "test", "é"):
            assert "no campaign's code" in await b.slash(b.stranger, "heatledger bind", code=code)
        assert "another campaign" in await a.slash(a.ben, "heatledger bind", code=bot.code(name))
        await b.bind(name)
        assert "blades act" in b.gm.available_commands(b.channel)
        assert "blades act" not in a.gm.available_commands(a.channel)
        await b.do(b.gm, "3d6")
        assert ("3d6" in b.text, a.text) == (True, "")
        visitor = b.guild.add_member(a.gm.user)
        assert "no seat" in await b.do(visitor, "status")
        elsewhere = a.guild.create_text_channel("elsewhere")
        assert "no seat" in said(await a.gm.slash(elsewhere, "status"))
        assert "://" not in "".join(bot.printed[1:])

        await b.slash(b.gm, "heatledger unbind")
        await b.bind("test")  # it moves, and its players stay behind
        assert "no seat" in await b.do(b.guild.add_member(a.ana.user), "status")


@in_a_loop
async def test_a_seat_ends_when_it_is_taken_away_or_removed(crew, tmp_path):
    async with running(tmp_path) as bot:
        s = Server(bot)
        await s.bind("test", Ana=s.ana, Ben=s.ben)
        assert await s.complete(s.gm, "heatledger seat", "seat", "b", user=s.ben) == ["Ben"]
        assert f"{s.ana.mention}: Ana" in await s.slash(s.gm, "heatledger who")
        await s.slash(s.gm, "heatledger unseat", user=s.ben)
        crew.batch(["seat remove Ana", "seat add Ana --gm"])
        for player in (s.ana, s.ben):
            assert "no seat" in await s.do(player, "status")


@in_a_loop
async def test_nobody_reaches_this_computers_files(crew, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.toml").write_text("canary")
    async with running(tmp_path) as bot:
        s = Server(bot)
        await s.bind("test")
        lines = "export html -o out.html", "backup out.campaign", "pack add own.toml", "shell"
        for line in (*lines, "play own.toml", "seat link Ana", "post --dry-run", "bot"):
            assert "from here" in await s.do(s.gm, line), line
        assert not [*tmp_path.glob("out*")]


@in_a_loop
async def test_new_campaigns_and_packs_need_no_restart(crew, tmp_path):
    (tmp_path / "broken.campaign").write_text("Not one.")
    async with running(tmp_path) as bot:
        s = Server(bot)
        await bot.tick()
        Campaign.new(tmp_path / "later.campaign").close()
        await s.bind("later")
        await s.do(s.gm, "pack add ironsworn")
        await bot.tick()
        [hero] = [c for c in s.gm.available_commands(s.channel) if c.endswith(" hero")]
        stats = {"edge": 3, "heart": 2, "iron": 2, "shadow": 1, "wits": 1}
        await s.slash(s.gm, hero, name="Kira Vale", **stats, **{"other-options": "--public"})
        await s.slash(s.gm, "seat add", name="Ana", plays='"Kira Vale"')
        await s.slash(s.gm, "heatledger seat", user=s.ana, seat="Ana")
        await s.do(s.ana, "face-danger edge")
        assert "by Ana" in s.posts[-1].content
        assert sum("broken is not served" in line for line in bot.printed) == 1


def test_two_bots_do_not_serve_one_campaign(campaign):
    first = Table(str(campaign.location))
    with pytest.raises(Refused, match="serves it already"):
        Table(str(campaign.location))
    first.close()


@pytest.mark.parametrize(
    ("token", "failure", "error", "words"),
    [
        ("", None, BadUsage, "not set"),
        ("made up", None, BadUsage, "no bot token"),
        (TOKEN, discord.LoginFailure(TOKEN), Refused, "does not know the token"),
        (TOKEN, OSError(TOKEN), StorageError, "cannot be reached"),
    ],
)
def test_a_start_that_fails_never_shows_the_token(
    campaign, monkeypatch, token, failure, error, words
):
    async def log_in(self, given):
        assert given == TOKEN
        raise failure

    monkeypatch.setattr(Client, "start", log_in)
    monkeypatch.setenv(start.VARIABLE, token)
    with pytest.raises(error, match=words) as raised:
        start.start_bot(Bot(), str(campaign.location))
    assert "made" not in str(raised.value)


def test_without_the_extra_it_says_how_to_install_it_and_still_prints_commands(campaign, tmp_path):
    code = "import sys; sys.modules['discord'] = None; from heatledger.cli import main; main()"

    def run(*words):
        env = os.environ | {"PYTHONPATH": str(Path(start.__file__).parents[2])}
        line = [sys.executable, "-c", code, "bot", *words]
        return subprocess.run(line, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")

    assert "[discord]" in run().stderr
    assert '"name": "intrude"' in run("--print-commands").stdout


@in_a_loop
async def test_a_channel_where_the_bot_cannot_write_is_not_bound(crew, tmp_path):
    async with running(tmp_path) as bot:
        s = Server(bot)
        await bot.tick()
        with pytest.MonkeyPatch.context() as patch:
            held = discord.Permissions.all().value & ~discord.Permissions(attach_files=True).value
            patch.setattr(bot.env.backend, "compute_permissions", lambda *_: held)
            answer = await s.slash(s.gm, "heatledger bind", code=bot.code("test"))
        assert "lacks permissions here: attach files." in answer
        await s.bind("test")


@in_a_loop
async def test_an_action_that_discord_cannot_hold_works_through_do(campaign, tmp_path):
    arguments = ", ".join(f'{{ name = "a{number}", max = 9 }}' for number in range(26))
    (tmp_path / "wide.toml").write_text(WIDE.format(arguments=arguments))
    campaign.do(f'pack add "{tmp_path / "wide.toml"}"')
    async with running(tmp_path) as bot:
        s = Server(bot)
        await s.bind("test")
        assert "wide sweep" not in s.gm.available_commands(s.channel)
        await s.do(s.gm, f"wide sweep {'1 ' * 25} 7")
        assert "The last is 7." in s.text
