"""The GM's console: its routes."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import segno
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
)
from starlette.routing import BaseRoute, Route, WebSocketRoute

from exports.shared.charts import STYLE
from heatledger.app.campaign import Campaign
from heatledger.app.language.completion import suggest
from heatledger.app.language.memory import Memory
from heatledger.app.language.possible import Guesser
from heatledger.web.access import CONSOLE, Access
from heatledger.web.board import board_of
from heatledger.web.downloads import download, download_copy
from heatledger.web.forms import form_for
from heatledger.web.forms.forecast import forecast
from heatledger.web.menus import all_commands, things_to_add
from heatledger.web.pages import render
from heatledger.web.pushing import Pusher
from heatledger.web.sending import HELD_BACK, VERSION, Sent, send
from heatledger.web.sheets import SHEETS, Params
from heatledger.web.spreadsheets import add_rows, spreadsheet_form
from heatledger.web.staleness import version_of
from heatledger.web.upkeep import back_up, backups, recovery
from heatledger.web.wording import explained, for_the_bar, may_be_recovered
from ledger.errors import BadUsage, HeatledgerError, StorageError
from ledger.kit.things import Thing
from projections.values import WORDS


class Console:
    def __init__(self, campaign: Campaign, access: Access, pusher: Pusher) -> None:
        self._campaign, self._access, self._pusher = campaign, access, pusher
        # What a console shows depends on its timeline and search, so it is told only the version.
        self._feed = pusher.feed(pusher.news)
        self._under_way: dict[str, asyncio.Future[Response]] = {}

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
        }
        for name, sheet in SHEETS.items():
            looking[name] = partial(sheet, self._campaign)
        sending: dict[str, Callable[[Sent], Response | str]] = {
            "complete": self._complete,
            "actions": self._actions,
            "form": self._form,
            "forecast": self._forecast,
            "send": lambda sent: (add_rows if sent.each else send)(self._campaign, sent),
            "withdraw": self._withdraw,
            "backup": lambda _: back_up(self._campaign),
        }
        return [
            *(self._route("GET", path, handle) for path, handle in looking.items()),
            *(self._route("POST", path, handle) for path, handle in sending.items()),
            Route("/recover", self._recover, methods=["GET", "POST"]),
            WebSocketRoute("/live", partial(self._pusher.serve, self._feed)),
        ]

    def _route(self, method: str, path: str, handle: Callable[[Any], Response | str]) -> Route:
        async def endpoint(request: Request) -> Response:
            if method == "GET":
                return await run_in_threadpool(self._respond, handle, request.query_params)
            try:
                sent = Sent.model_validate_json(await request.body())
            except ValidationError:
                return PlainTextResponse("That request cannot be read.\nReload the page.", 400)
            response = await self._once(handle, sent)
            if path == "send":
                self._pusher.look_now()
            elif path == "withdraw":
                self._pusher.drop_withdrawn()
            return response

        return Route(f"/{path}", endpoint, methods=[method])

    def _recover(self, request: Request) -> Response:
        return HTMLResponse(
            recovery(self._campaign, request.query_params, request.method == "POST")
        )

    async def _once(self, handle: Callable[[Any], Response | str], sent: Sent) -> Response:
        """A press that is sent again while it waits for the write lock joins its first try."""
        work = partial(run_in_threadpool, self._respond, handle, sent)
        if sent.id is None:
            return await work()
        if (key := repr(sent)) not in self._under_way:
            self._under_way[key] = asyncio.ensure_future(work())
            self._under_way[key].add_done_callback(lambda _: self._under_way.pop(key))
        return await asyncio.shield(self._under_way[key])

    def _respond(self, handle: Callable[[Any], Response | str], given: Params | Sent) -> Response:
        with self._campaign.reading():
            try:
                response = handle(given)
            except HeatledgerError as error:
                return self._refusal(error, typed=isinstance(given, Sent) and given.typed)
        return HTMLResponse(response) if isinstance(response, str) else response

    def _refusal(self, error: HeatledgerError, typed: bool) -> Response:
        if isinstance(error, StorageError):
            way_out = {"Way-Out": "recover"} if may_be_recovered(error) else {}
            return PlainTextResponse(explained(error), 503, way_out)
        if error.code in HELD_BACK:
            headers = {"Held-Back": error.code, VERSION: version_of(self._campaign.timeline())}
            return PlainTextResponse(str(error), 409, headers)
        if error.code == "not-allowed":
            text = f"{error.cause}\nSee Export and Backups, or else use a terminal."
        elif typed:
            text = for_the_bar(str(error))
        else:
            text = explained(error)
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

    def _form(self, sent: Sent) -> str:
        form = form_for(sent.words, sent.entered, self._campaign.timeline(), sent.start)
        form.prefill()
        return render(
            "sheets/form",
            form=form,
            forecast=asdict(forecast(self._campaign, form)),
            seen=version_of(form.timeline),
            past=sent.at,
        )

    def _forecast(self, sent: Sent) -> Response:
        form = form_for(sent.words, sent.entered, self._campaign.timeline(), sent.start)
        return JSONResponse(asdict(forecast(self._campaign, form)))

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
        """Answers with the GM's path, which may now be another."""
        for holder in sent.names:
            if holder not in self._access.links.tokens:
                raise BadUsage("There is no such link.\nReload the page.")
            self._access.links.renew(holder)
        return PlainTextResponse(self._access.gm_path)

    def _share(self, params: Params) -> str:
        code = segno.make_qr(self._access.players_link)
        picture = code.svg_inline(light="#fff", omitsize=True, title="The players' link")
        return render("sheets/share", access=self._access, code=picture)
