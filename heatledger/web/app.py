"""The application, put together."""

import mimetypes

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from heatledger.app.campaign import Campaign
from heatledger.web.access import Access, Guard
from heatledger.web.console import Console
from heatledger.web.pushing import Pusher
from heatledger.web.screen import screen_routes
from ledger import limits

# JSON may spend six bytes on a character.
_LARGEST_REQUEST = 8 * limits.LINE_LENGTH
# Windows takes types from the registry, where any program may have set `.js` to plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(campaign: Campaign, access: Access) -> Starlette:
    for suffix, media_type in _TYPES.items():
        mimetypes.add_type(media_type, suffix)
    pusher = Pusher(campaign, access.links)
    return Starlette(
        routes=[
            # The guard has checked the token.
            Mount("/gm/{token}", routes=Console(campaign, access, pusher).routes()),
            Mount("/players/{token}", routes=screen_routes(campaign, pusher)),
            Mount("/static", StaticFiles(packages=[("heatledger.web", "static")])),
        ],
        middleware=[Middleware(Guard, access)],
        lifespan=lambda _: pusher.running(),
        max_body_size=_LARGEST_REQUEST,
    )
