"""The GM's console: its routes."""

from collections.abc import Callable
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
)
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from exports.shared.charts import STYLE
from heatledger.app.campaign import Campaign
from heatledger.app.context import Caller
from heatledger.app.language.completion import suggest
from heatledger.app.language.help import help_on, help_wanted
from heatledger.app.language.memory import Memory
from heatledger.app.language.possible import Guesser
from heatledger.app.seats.calls import waiting
from heatledger.app.seats.links import SeatLinks
from heatledger.web.acting_page import ActingPage
from heatledger.web.board import board_of
from heatledger.web.gm.backups import back_up, backups, recovery
from heatledger.web.gm.downloads import download, download_copy
from heatledger.web.gm.menus import all_commands, things_to_add
from heatledger.web.gm.sharing import seat_sheet, seats_sheet, share_sheet
from heatledger.web.gm.sheets import SHEETS, Params
from heatledger.web.gm.spreadsheets import add_rows, spreadsheet_form
from heatledger.web.pages import render
from heatledger.web.sending import HELD_BACK, VERSION, Sent, send
from heatledger.web.serving.access import CONSOLE, Access
from heatledger.web.serving.links import GM
from heatledger.web.serving.pushing import Door, Feed, Pusher
from heatledger.web.staleness import version_of
from heatledger.web.wording import may_be_recovered, refusal_text
from ledger.errors import BadUsage, HeatledgerError, StorageError
from ledger.kit.things import Thing
from ledger.syntax.words import split
from projections.values import WORDS


class Console(ActingPage):
    def __init__(
        self,
        campaign: Campaign,
        access: Access,
        pusher: Pusher,
        caller: Caller = CONSOLE,
        door: Door | None = None,
    ) -> None:
        """A GM's seat has a `caller` and a `door` of its own."""
        super().__init__(campaign, pusher, caller)
        self._access, self._door = access, door
        # What a console shows depends on its timeline and search, so it is told only the version.
        self._feed = Feed(pusher.news) if door else pusher.feed(pusher.news)

    def routes(self) -> list[BaseRoute]:
        looking: dict[str, Callable[[Params], Response | str]] = {
            "": self._page,
            "charts.css": lambda _: Response(STYLE, media_type="text/css"),
            "add": lambda _: things_to_add(self._campaign.timeline().state()),
            "commands": lambda params: all_commands(
                self._campaign.timeline().state(), params.get("before")
            ),
            "spreadsheet": lambda _: spreadsheet_form(self._campaign),
            "board": self._board,
            "download": self._download,
            "copy": lambda _: download_copy(self._campaign),
            "backups": lambda _: backups(self._campaign),
            "share": self._share,
            "seats": lambda _: seats_sheet(self._campaign),
            "seat": lambda params: seat_sheet(self._campaign, self._access, params.get("name", "")),
        }
        for name, sheet in SHEETS.items():
            looking[name] = partial(sheet, self._campaign)
        sending: dict[str, Callable[[Sent], Response | str]] = {
            "complete": self._complete,
            "actions": self._actions,
            "send": self._send,
            "withdraw": self._withdraw,
            "backup": lambda _: back_up(self._campaign),
        }
        return [
            *self._routes(looking, sending),
            Route("/recover", self._recover, methods=["GET", "POST"]),
            WebSocketRoute("/live", self._live),
        ]

    async def _live(self, socket: WebSocket) -> None:
        await self._pusher.serve(socket, self._feed, door=self._door)

    def _send(self, sent: Sent) -> Response | str:
        if sent.each:
            return add_rows(self._campaign, sent, self._caller)
        if (topic := help_wanted(split(sent.line))) is None:
            self._campaign.check_for_loss()  # first: resolving reads entries that may be gone
            return send(self._context, sent)
        if not topic:
            return all_commands(self._campaign.timeline().state())
        text = help_on(topic, CONSOLE, self._campaign.catalog)
        return render("sheets/text", line=sent.line, text=text)

    def _recover(self, request: Request) -> Response:
        return HTMLResponse(
            recovery(self._campaign, request.query_params, request.method == "POST")
        )

    def _refusal(self, error: HeatledgerError, typed: bool) -> Response:
        if isinstance(error, StorageError):
            way_out = {"Way-Out": "recover"} if may_be_recovered(error) else {}
            return PlainTextResponse(refusal_text(error), 503, way_out)
        if error.code in HELD_BACK:
            headers = {"Held-Back": error.code, VERSION: version_of(self._campaign.timeline())}
            return PlainTextResponse(str(error), 409, headers)
        if error.code == "not-allowed":
            text = f"{error.cause}\nSee Export and Backups, or else use a terminal."
        elif typed:
            text = str(error)  # its options are to be typed, so they keep their dashes
        else:
            text = refusal_text(error)
        return PlainTextResponse(text, 422)

    def _page(self, params: Params) -> Response | str:
        try:
            self._campaign.check_for_loss()
            return self._draw("console", {})
        except StorageError as error:
            if not may_be_recovered(error):
                raise
            return RedirectResponse("recover")

    def _board(self, params: Params) -> Response | str:
        self._campaign.check_for_loss()
        if params.get("unless") == version_of(self._campaign.timeline()):
            return Response(status_code=204)
        return self._draw("board", params)

    def _draw(self, template: str, params: Params) -> str:
        now, view = self._campaign.timeline(), self._campaign.view(params.get("at") or None)
        # The page keeps its pins by id, so that they outlive a new name.
        state, pins = view.timeline.state(), params.get("pins", "").split()
        pinned = [state.name(each) for each in state.things if str(each) in pins] if pins else []
        board, position = board_of(view, params.get("find", ""), pinned), now.state().position
        return render(
            template,
            board=board,
            ids={card.name: state.find(card.name, Thing).id for card in board.cards},
            pinned=pinned,
            at=view.timeline.last,
            last=now.last,
            seen=version_of(now),
            find=params.get("find", ""),
            to_undo=self._campaign.view().entry(position.top, WORDS) if position.top > 1 else None,
            can_redo=bool(position.redo),
            campaign_id=view.id_of(1),
            seat=self._context.seat,
            calls=waiting(self._context),
        )

    def _actions(self, sent: Sent) -> Response:
        timeline = self._campaign.timeline()
        guesser, state = Guesser(timeline), timeline.state()
        things: list[Thing] = [thing for name in sent.names if (thing := state.named(name))]
        return JSONResponse(
            {
                thing.name: render("actions", name=thing.name, actions=list(guesser.actions(thing)))
                for thing in things
            }
        )

    def _around_form(self, sent: Sent) -> dict[str, Any]:
        now = self._campaign.timeline()
        seats = [seat.name for seat in now.state().campaign.seats if not seat.gm]
        return {"seen": version_of(now), "past": sent.at, "seats": seats}

    def _complete(self, sent: Sent) -> Response:
        timeline = self._campaign.timeline()
        start, items, _ = suggest(sent.line, timeline, Memory.recalled(timeline), CONSOLE)
        kept = sent.line[:start]
        return JSONResponse(
            [{"word": i.word, "help": i.about, "line": f"{kept}{i.typed} "} for i in items]
        )

    def _download(self, params: Params) -> Response:
        format, session = params.get("format", ""), params.get("session", "")
        detail = params.get("detail", "story")
        return download(self._campaign, format, session, params.get("gm", ""), detail)

    def _withdraw(self, sent: Sent) -> Response:
        """Answers with the GM's path, which may now be another. A GM's seat never learns it."""
        for holder in sent.names:
            if holder.startswith("seat "):
                seat = self._campaign.timeline().state().seat(holder.removeprefix("seat "))
                SeatLinks(self._campaign).token(seat, renew=True)
            elif holder in self._access.links.tokens and not (self._door and holder == GM):
                self._access.links.renew(holder)
            else:
                raise BadUsage("There is no such link.\nReload the page.")
        return PlainTextResponse("" if self._door else self._access.gm_path)

    def _share(self, params: Params) -> str:
        return share_sheet(self._access, is_seat=bool(self._door))
