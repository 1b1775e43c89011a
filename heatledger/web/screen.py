"""The players' screen.

Requests never touch the campaign. They get the page that was last drawn from the players' view.
So a secret entry changes no response, and slows none.
"""

from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from heatledger.app.campaign import Campaign
from heatledger.web.board import board_of, players_tail
from heatledger.web.pages import render
from heatledger.web.serving.pushing import Pusher


def screen_routes(campaign: Campaign, pusher: Pusher) -> list[BaseRoute]:
    def draw() -> str:
        with campaign.reading():
            return render("screen", board=board_of(campaign.view(players=True), tail=tail))

    async def page(request: Request) -> Response:
        if not feed.text:
            return PlainTextResponse("The GM is not ready yet.", 503, {"Refresh": "3"})
        return HTMLResponse(feed.text)

    async def live(socket: WebSocket) -> None:
        await pusher.serve(socket, feed)

    tail = players_tail()
    feed = pusher.feed(draw)
    return [Route("/", page), WebSocketRoute("/live", live)]
