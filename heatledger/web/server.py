"""Listening, and saying where."""

import json
import socket
from contextlib import ExitStack, suppress
from ipaddress import IPv4Address

import click
import ifaddr
import segno
import uvicorn

from heatledger.app.campaign import Campaign
from heatledger.app.cli_commands import Serve
from heatledger.web.access import LOOPBACK, Access
from heatledger.web.app import create_app
from heatledger.web.links import Links
from ledger.errors import BadUsage, Refused

_ON_NO_NETWORK = ("192.0.2.1", 9)  # reserved for documentation


def serve(campaign: Campaign, options: Serve, as_json: bool) -> None:
    if options.address and not options.share:
        raise BadUsage("--address says where to share.\nAdd --share.")
    shared_at = address_to_share(options.address, own_addresses()) if options.share else None
    with ExitStack() as stack:
        sockets = [stack.enter_context(_listen(LOOPBACK, options.port))]
        port = sockets[0].getsockname()[1]
        if shared_at not in (None, LOOPBACK):
            sockets.append(stack.enter_context(_listen(str(shared_at), port)))
        access = Access(port, Links(campaign, port), shared_at)
        for holder in access.links.tokens if options.new_links else ():
            access.links.renew(holder)
        server = server_for(campaign, access)
        _announce(access, as_json)
        if options.open:
            click.launch(access.gm_link)
        with suppress(KeyboardInterrupt):
            server.run(sockets)


def server_for(campaign: Campaign, access: Access) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(campaign, access),
        log_level="warning",
        access_log=False,  # it would hold the tokens
        server_header=False,
        proxy_headers=False,
        ws="websockets-sansio",
        ws_max_size=1024,
        ws_per_message_deflate=False,  # it would compress a page once for each reader
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)


def own_addresses() -> list[str]:
    return [ip.ip for card in ifaddr.get_adapters() for ip in card.ips if isinstance(ip.ip, str)]


def address_to_share(wanted: str | None, own: list[str]) -> str:
    """Never a public address unless it is asked for."""
    way_out = f"Name one with --address: {', '.join(own)}."
    if wanted is not None:
        if wanted not in own:
            raise BadUsage(f"{wanted[:80]!r} is not an address of this machine.\n{way_out}")
        return wanted
    local = [
        str(address)
        for address in map(IPv4Address, own)
        if address.is_private and not address.is_loopback and not address.is_link_local
    ]
    if not local:
        raise Refused(f"This machine has no address on a local network.\nJoin one. {way_out}")
    if (default := _address_of_default_route()) in local:
        return default
    # Virtual adapters tend to take .1, which on a real network is the router's. Home routers hand
    # out 192.168; containers and VPNs tend to take the other ranges.
    return min(local, key=lambda each: (each.endswith(".1"), not each.startswith("192.168.")))


def _address_of_default_route() -> str:
    """Connecting a datagram socket only picks a route, and sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_ON_NO_NETWORK)
        return str(probe.getsockname()[0])
    return ""


def _listen(address: str, port: int) -> socket.socket:
    try:
        listening = socket.create_server((address, port))
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise Refused(
            f"Cannot listen on {address}:{port}: {cause}.\nChoose another port with --port."
        ) from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listening


def _announce(access: Access, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps({"console": access.gm_link, "players": access.players_link}))
        return
    click.echo(f"GM's console (keep it to yourself): {access.gm_link}")
    click.echo(f"Players' screen:                    {access.players_link}")
    if access.shared_at:
        segno.make_qr(access.players_link).terminal(compact=True)
        click.echo("If phones cannot open it, as behind a VPN, choose another --address.")
    else:
        click.echo("Only this machine can open them. --share lets the local network in.")
    click.echo("Ctrl-C stops the server.")
