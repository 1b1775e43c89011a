"""The application, put together."""

import mimetypes
from collections.abc import Sequence

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Lifespan

from heatledger.app.campaign import Campaign
from heatledger.web.gm.console import Console
from heatledger.web.screen import screen_routes
from heatledger.web.serving.access import Access, Guard
from heatledger.web.serving.pushing import Pusher
from heatledger.web.serving.seats import Seats
from ledger import limits

# JSON may spend six bytes on a character.
_LARGEST_REQUEST = 8 * limits.LINE_LENGTH
# Windows takes types from the registry, where any program may have set `.js` to plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(campaign: Campaign, access: Access) -> Starlette:
    pusher = Pusher(campaign, access.links)
    seats = Seats(campaign, access, pusher)
    routes = [
        Mount("/gm/{token}", routes=Console(campaign, access, pusher).routes()),
        Mount("/players/{token}", routes=screen_routes(campaign, pusher)),
        Mount("/seat", seats),
    ]
    app = guarded(routes, access, lambda _: pusher.running(), _LARGEST_REQUEST)
    app.state.seats = seats
    return app


def guarded(
    routes: Sequence[BaseRoute], access: Access, lifespan: Lifespan[Starlette], largest: int
) -> Starlette:
    """The guard checks the token in a route's path."""
    for suffix, media_type in _TYPES.items():
        mimetypes.add_type(media_type, suffix)
    return Starlette(
        routes=[*routes, Mount("/static", StaticFiles(packages=[("heatledger.web", "static")]))],
        middleware=[Middleware(Guard, access)],
        lifespan=lifespan,
        max_body_size=largest,
    )
