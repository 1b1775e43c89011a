"""Who is let in: the links, and the checks on every request."""

from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from heatledger.app.context import Caller
from heatledger.web.links import GM, PLAYERS, START, Links
from ledger.kit.requests import Need

LOOPBACK = "127.0.0.1"
CONSOLE = Caller("console", Need.STORE)
"""The browser never names a file or an address for the server to use."""

_NOT_VALID = "This link is not valid, or no longer."
_WAY_IN = "Use a link that `heatledger serve` printed."
_WITHDRAWN = 4403  # the code with which a WebSocket is closed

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
class Access:
    port: int
    links: Links
    shared_at: str | None = None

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
        return f"http://{self.shared_at or LOOPBACK}:{self.port}{self.players_path}"


class Guard:
    """Turns a request away before any route sees it, and marks every response."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._hosts = {"localhost", LOOPBACK, access.shared_at}
        self._links = access.links

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._refusal(scope)
        if refusal is None:
            await self._app(scope, receive, send_marked)
        elif scope["type"] == "http":
            status, cause = refusal
            await PlainTextResponse(f"{cause}\n{_WAY_IN}", status)(scope, receive, send_marked)
        else:
            # A page cannot read the status of a refused handshake.
            socket = WebSocket(scope, receive, send)
            await socket.accept()
            await turn_away(socket, refusal[1])

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if host.partition(":")[0].lower() not in self._hosts:
            return 400, "This server does not answer to that name."
        own_origin = f"http://{host}"
        reads = scope.get("method") in ("GET", "HEAD")
        if headers.get("origin", own_origin if reads else None) != own_origin:
            return 403, "That request did not come from this server's own pages."
        if not (self._links.opens(scope["path"]) or (reads and scope["path"][:8] == "/static/")):
            return 403, _NOT_VALID
        return None


async def turn_away(socket: WebSocket, cause: str = _NOT_VALID) -> None:
    await socket.close(_WITHDRAWN, f"{cause}\n{_WAY_IN}")
