"""`heatledger bot`."""

import asyncio
import os
import re
import ssl
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import click

from heatledger.app.campaign import Campaign, campaigns_here
from heatledger.app.cli_commands import Bot
from heatledger.app.receipt import to_json
from heatledger.discord import slash
from ledger.errors import BadUsage, Refused, StorageError

VARIABLE = "HEATLEDGER_DISCORD_TOKEN"
_WHERE = "Copy it from your application's Bot page in Discord's Developer Portal."


def start_bot(request: Bot, location: str | None) -> None:
    given = [*filter(None, [location]), *map(os.path.expanduser, request.campaigns)]
    named = given or [os.environ.get("HEATLEDGER_CAMPAIGN") or "."]
    if not request.print_commands and not find_spec("discord"):
        raise BadUsage(
            "The bot needs discord.py.\n"
            "In Heatledger's folder, install it with: pip install '.[discord]'"
        )
    verbs = []
    if not (found := locations(named)):
        raise StorageError("There is no campaign to serve.\nMake one with `heatledger new`.")
    for each in found:
        if request.print_commands or each in named:  # a mistyped name stops it at once
            with Campaign.open(each) as campaign:
                verbs += slash.commands_of(campaign)
    if request.print_commands:
        click.echo(to_json(slash.registered(verbs)))
        return
    token = os.environ.get(VARIABLE, "").strip()
    if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
        raise BadUsage(f"{VARIABLE} is {'no bot token' if token else 'not set'}.\n{_WHERE}")
    with suppress(KeyboardInterrupt):
        asyncio.run(_run(named, token))


def locations(named: list[str]) -> list[str]:
    """A folder stands for the campaigns that are in it now."""
    found: list[str] = []
    for each in named:
        is_folder = os.path.isdir(each)  # noqa: PTH112 (never raises)
        found += [str(Path(each, n)) for n in campaigns_here(Path(each))] if is_folder else [each]
    return found


async def _run(named: list[str], token: str) -> None:
    import discord
    import truststore
    from aiohttp import TCPConnector

    from heatledger.discord.channel import UNREACHABLE
    from heatledger.discord.client import Client

    # On macOS, python.org's Python does not use the system's certificates by itself.
    connector = TCPConnector(limit=0, ssl=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    try:
        async with Client(lambda: locations(named), click.echo, connector=connector) as client:
            await client.start(token)
    except discord.LoginFailure:
        raise Refused(f"Discord does not know the token in {VARIABLE}.\n{_WHERE}") from None
    except UNREACHABLE:
        raise StorageError(
            "Discord cannot be reached.\nCheck the network, and try again."
        ) from None
