"""The addresses and ports that `serve` listens on."""

import re
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from ipaddress import IPv4Address

import ifaddr

from heatledger.app.cli_commands import Serve
from heatledger.web.serving.access import LOOPBACK, Access, Proxy
from heatledger.web.serving.links import Links
from ledger.errors import BadUsage, Refused

_ON_NO_NETWORK = ("192.0.2.1", 9)  # reserved for documentation


@contextmanager
def listening(
    options: Serve,
) -> Iterator[tuple[list[socket.socket], int, Callable[[Links], Access]]]:
    """Gives the sockets, the port, and a function from links to who is let in."""
    if options.address and not options.share:
        raise BadUsage("--address says where to share.\nAdd --share.")
    if options.public_console and not options.public_url:
        raise BadUsage("--public-console needs an address.\nAdd --public-url.")
    public_origin = None if options.public_url is None else origin_of(options.public_url)
    shared_at = address_to_share(options.address, own_addresses()) if options.share else None
    with ExitStack() as stack:
        sockets: list[socket.socket] = []

        def listen(address: str, port: int) -> int:
            sockets.append(stack.enter_context(_socket_at(address, port)))
            return int(sockets[-1].getsockname()[1])

        port, proxy = listen(LOOPBACK, options.port), None
        if shared_at and shared_at != LOOPBACK:
            listen(shared_at, port)
        if public_origin:
            proxy_port = listen(LOOPBACK, port + 1 if options.port else 0)
            proxy = Proxy(public_origin, proxy_port, options.public_console)
        yield sockets, port, lambda links: Access(port, links, shared_at, proxy)


def _socket_at(address: str, port: int) -> socket.socket:
    try:
        made = socket.create_server((address, port))
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", "No such port")).partition(" (")[0]
        raise Refused(
            f"Cannot listen on {address}:{port}: {cause}.\nChoose another port with --port."
        ) from None
    made.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return made


def origin_of(url: str) -> str:
    """As a browser spells it in `Origin`."""
    found = re.fullmatch(r"(https://[a-z0-9][a-z0-9.-]*)(?::443|(:[0-9]{1,5}))?/?", url.lower())
    if not found:
        raise BadUsage(
            f"{url[:80]!r} cannot be the public address.\n"
            "Give https:// and a name, with no path, such as https://table.example.org."
        )
    return found[1] + (found[2] or "")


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
