"""Who is let in: the links, and the checks on every request."""

from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from heatledger.app.context import Caller
from heatledger.web.serving.links import GM, PLAYERS, START, Links
from ledger.kit.requests import Need

LOOPBACK = "127.0.0.1"
CONSOLE = Caller("console", Need.STORE, brief=True)
"""The browser never names a file or an address for the server to use."""

_WAY_IN = "Use a link that `heatledger serve` printed."
NOT_VALID = (
    "This link is not valid, or no longer.\nAsk the GM, or use one that `heatledger serve` printed."
)
NOT_PUBLIC = "Only the players' pages are offered at this address."
_FROM_A_PROXY = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_WITHDRAWN, TRY_LATER = 4403, 1013  # codes with which a WebSocket is closed

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Proxy:
    """It has a port of its own, because no header can prove that a request is not from outside."""

    origin: str
    """Where it offers this server."""
    port: int
    admits_gm: bool

    @property
    def target(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"


@dataclass(frozen=True)
class Access:
    port: int
    links: Links
    shared_at: str | None = None
    proxy: Proxy | None = None

    @property
    def local_origin(self) -> str:
        return f"http://{self.shared_at or LOOPBACK}:{self.port}"

    @property
    def players_origin(self) -> str:
        return self.proxy.origin if self.proxy else self.local_origin

    def proxy_of(self, scope: Scope) -> Proxy | None:
        """None if the request came straight here."""
        return self.proxy if self.proxy and scope["server"][1] == self.proxy.port else None

    def keeps_the_gm_out(self, scope: Scope) -> bool:
        proxy = self.proxy_of(scope)
        return proxy is not None and not proxy.admits_gm

    @property
    def gm_path(self) -> str:
        return self.links.path(GM)

    @property
    def players_path(self) -> str:
        return self.links.path(PLAYERS)

    @property
    def gm_link(self) -> str:
        return f"http://{LOOPBACK}:{self.port}{self.gm_path}"

    @property
    def start_link(self) -> str:
        return f"http://{LOOPBACK}:{self.port}{self.links.path(START)}"

    @property
    def players_link(self) -> str:
        return self.players_origin + self.players_path


class Guard:
    """Turns a request away before any route sees it, and marks every response."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._hosts = {"localhost", LOOPBACK, access.shared_at}
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._refusal(scope)
        await (refusal or self._app)(scope, receive, send_marked)

    def _refusal(self, scope: Scope) -> ASGIApp | None:
        access, headers, path = self._access, Headers(scope=scope), scope["path"]
        if proxy := access.proxy_of(scope):
            own_origin = proxy.origin
        elif access.proxy and any(name in headers for name in _FROM_A_PROXY):
            return refuse(400, f"The proxy leads to the wrong port.\nUse {access.proxy.port}.")
        elif headers.get("host", "").partition(":")[0].lower() in self._hosts:
            own_origin = f"http://{headers['host']}"
        else:
            return refuse(400, f"This server does not answer to that name.\n{_WAY_IN}")
        reads = scope.get("method") in ("GET", "HEAD")
        if headers.get("origin", own_origin if reads else None) != own_origin:
            return refuse(403, f"That request did not come from this server's pages.\n{_WAY_IN}")
        # `Seats` checks its own links.
        if path.startswith("/seat/") or (reads and path.startswith("/static/")):
            return None
        if not path.startswith(f"/{PLAYERS}/") and access.keeps_the_gm_out(scope):
            return refuse(403, NOT_PUBLIC)
        return None if access.links.opens(path) else refuse(403, NOT_VALID)


def refuse(status: int, text: str) -> ASGIApp:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await PlainTextResponse(text, status)(scope, receive, send)
            return
        # A page cannot read the status of a refused handshake.
        socket = WebSocket(scope, receive, send)
        await socket.accept()
        await socket.close(_WITHDRAWN if status in (400, 403) else TRY_LATER, text)

    return app


async def turn_away(socket: WebSocket) -> None:
    await socket.close(_WITHDRAWN, NOT_VALID)
