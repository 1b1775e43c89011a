"""The players' screen.

Requests never touch the campaign. They get the page that was last drawn from the players' view.
So a secret entry changes no response, and slows none.
"""

from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from heatledger.app.campaign import Campaign
from heatledger.web.board import ENTRIES, board_of, disputes_of, players_tail
from heatledger.web.pages import render
from heatledger.web.serving.pushing import Pusher


def screen_routes(campaign: Campaign, pusher: Pusher) -> list[BaseRoute]:
    def draw() -> str:
        with campaign.reading():
            return render("screen", board=board_of(campaign.view(players=True), tail=tail))

    def draw_log() -> str:
        with campaign.reading():
            view = campaign.view(players=True)
            entries, disputes = view.latest(tail)[:ENTRIES], disputes_of(view)
            return render("screen_log", entries=entries, disputes=disputes)

    async def page(request: Request) -> Response:
        if not feed.text:
            return PlainTextResponse("The GM is not ready yet.", 503, {"Refresh": "3"})
        return HTMLResponse(feed.text)

    async def live(socket: WebSocket) -> None:
        await pusher.serve(socket, feed, log)

    tail = players_tail()
    # The log is sent first, because the cards take longer.
    log, feed = pusher.feed(draw_log), pusher.feed(draw, can_wait=True)
    return [Route("/", page), WebSocketRoute("/live", live)]
