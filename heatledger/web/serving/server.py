"""Listening, and saying where."""

import json
import re
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from ipaddress import IPv4Address
from pathlib import Path

import click
import ifaddr
import segno
import uvicorn
from starlette.types import ASGIApp

from heatledger.app.campaign import Campaign, campaigns_here
from heatledger.app.cli_commands import Serve
from heatledger.web.app import create_app
from heatledger.web.serving.access import LOOPBACK, Access
from heatledger.web.serving.folder import Folder
from heatledger.web.serving.hosting import Host
from heatledger.web.serving.links import Links
from heatledger.web.wording import may_be_recovered
from ledger.errors import BadUsage, Refused, StorageError

_ON_NO_NETWORK = ("192.0.2.1", 9)  # reserved for documentation
_TITLES = {
    "console": "GM's console (keep it to yourself):",
    "players": "Players' screen:",
    "start": "Start page (keep it to yourself):",
}


def serve(campaign: Campaign, options: Serve, as_json: bool) -> None:
    with _listening(options) as (sockets, port, access_by):
        access = access_by(Links.of_campaign(campaign, port))
        if options.new_links:
            access.links.renew_all()
        _run(create_app(campaign, access), sockets, access, None, options.open, as_json)


def serve_folder(options: Serve, as_json: bool) -> None:
    """The working folder. If it has just one campaign, that is opened at once."""
    folder = Folder(Path())
    with _listening(options) as (sockets, port, access_by):
        start, access = access_by(Links.of_folder(folder.path, port)), None
        if options.new_links:
            start.links.renew_all()
        host = Host(folder, start, options.new_links)
        try:
            if len(names := campaigns_here()) == 1:
                access = host.open(Path(names[0]))
        except StorageError as error:
            if not may_be_recovered(error):
                raise
            click.echo(f"{error.cause}\nThe start page can recover it.", err=True)
        _run(host, sockets, access, start, options.open, as_json)


@contextmanager
def _listening(
    options: Serve,
) -> Iterator[tuple[list[socket.socket], int, Callable[[Links], Access]]]:
    if options.address and not options.share:
        raise BadUsage("--address says where to share.\nAdd --share.")
    if options.public_console and not options.public_url:
        raise BadUsage("--public-console needs an address.\nAdd --public-url.")
    public_url = None if options.public_url is None else origin_of(options.public_url)
    shared_at = address_to_share(options.address, own_addresses()) if options.share else None
    with ExitStack() as stack:
        sockets = [stack.enter_context(_listen(LOOPBACK, options.port))]
        port = sockets[0].getsockname()[1]
        if shared_at not in (None, LOOPBACK):
            sockets.append(stack.enter_context(_listen(str(shared_at), port)))
        yield (
            sockets,
            port,
            lambda links: Access(port, links, shared_at, public_url, options.public_console),
        )


def origin_of(url: str) -> str:
    """As a browser spells it in `Origin`."""
    found = re.fullmatch(r"(https://[a-z0-9][a-z0-9.-]*)(?::443|(:[0-9]{1,5}))?/?", url.lower())
    if not found:
        raise BadUsage(
            f"{url[:80]!r} cannot be the public address.\n"
            "Give https:// and a name, with no path, such as https://table.example.org."
        )
    if found[1].removeprefix("https://") in ("localhost", LOOPBACK):
        raise BadUsage("The console goes by that name.\nGive the name that players will use.")
    return found[1] + (found[2] or "")


def _run(
    app: ASGIApp,
    sockets: list[socket.socket],
    access: Access | None,
    start: Access | None,
    opens: bool,
    as_json: bool,
) -> None:
    server = server_for(app)
    links = {"console": access.gm_link, "players": access.players_link} if access else {}
    links |= {"start": start.start_link} if start else {}
    if as_json:
        click.echo(json.dumps(links))
    else:
        _announce(links, access or start)
    if opens:
        click.launch(next(iter(links.values())))
    with suppress(KeyboardInterrupt):
        server.run(sockets)


def server_for(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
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


def _announce(links: dict[str, str], access: Access | None) -> None:
    for page, link in links.items():
        click.echo(f"{_TITLES[page]:36}{link}")
    if access and access.public_url:
        offered = "all pages" if access.public_console else "only the players' pages"
        click.echo(f"Point the proxy at {LOOPBACK}:{access.port}. It is given {offered}.")
        click.echo("Seats, in the console, has each player's link and QR code.")
    elif not (access and access.shared_at):
        click.echo("Only this machine is let in. --share lets the local network in.")
    elif "players" in links:
        segno.make_qr(links["players"]).terminal(compact=True)
        click.echo("If phones cannot open it, as behind a VPN, choose another --address.")
    else:
        click.echo("A campaign's console has the players' link and its QR code.")
    click.echo("Ctrl-C stops the server.")
