"""Running the server, and printing its links."""

import json
import socket
from contextlib import suppress
from pathlib import Path

import click
import segno
import uvicorn
from starlette.types import ASGIApp

from heatledger.app.campaign import Campaign, campaigns_here
from heatledger.app.cli_commands import Serve
from heatledger.web.app import create_app
from heatledger.web.serving.access import Access
from heatledger.web.serving.folder import Folder
from heatledger.web.serving.hosting import Host
from heatledger.web.serving.links import Links
from heatledger.web.serving.listening import listening
from heatledger.web.wording import may_be_recovered
from ledger.errors import StorageError

_TITLES = {
    "console": "GM's console (keep it to yourself):",
    "players": "Players' screen:",
    "start": "Start page (keep it to yourself):",
}


def serve(campaign: Campaign, options: Serve, as_json: bool) -> None:
    with listening(options) as (sockets, port, access_by):
        access = access_by(Links.of_campaign(campaign, port))
        if options.new_links:
            access.links.renew_all()
        _run(create_app(campaign, access), sockets, access, None, options.open, as_json)


def serve_folder(options: Serve, as_json: bool) -> None:
    """Serve the working folder. If it has just one campaign, that is opened at once."""
    folder = Folder(Path())
    with listening(options) as (sockets, port, access_by):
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
    either = access or start
    assert either
    if as_json:
        click.echo(json.dumps(links | ({"proxy": either.proxy.target} if either.proxy else {})))
    else:
        _announce(links, either)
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


def _announce(links: dict[str, str], access: Access) -> None:
    for page, link in links.items():
        click.echo(f"{_TITLES[page]:36}{link}")
    if access.proxy:
        offered = "all pages" if access.proxy.admits_gm else "only the players' pages"
        click.echo(f"Point the proxy at {access.proxy.target}. It is given {offered}.")
        click.echo("Seats, in the console, has each player's link and QR code.")
    elif not access.shared_at:
        click.echo("Only this machine is let in. --share lets the local network in.")
    elif "players" in links:
        segno.make_qr(links["players"]).terminal(compact=True)
        click.echo("If phones cannot open it, as behind a VPN, choose another --address.")
    else:
        click.echo("A campaign's console has the players' link and its QR code.")
    click.echo("Ctrl-C stops the server.")
