"""The base of the console and a player's page: their routes, forms and refusals."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from heatledger.app.campaign import Campaign
from heatledger.app.context import Caller, Context, discreetly
from heatledger.web.forms import form_sent
from heatledger.web.forms.forecast import forecast
from heatledger.web.gm.sheets import Params
from heatledger.web.pages import render
from heatledger.web.sending import Sent
from heatledger.web.serving.pushing import Pusher
from heatledger.web.wording import refusal_text
from ledger.errors import HeatledgerError, StorageError

Handler = Callable[[Any], Response | str]


class ActingPage:
    def __init__(self, campaign: Campaign, pusher: Pusher, caller: Caller) -> None:
        self._campaign, self._pusher, self._caller = campaign, pusher, caller
        self._under_way: dict[str, asyncio.Future[Response]] = {}

    @property
    def _context(self) -> Context:
        return Context.of(self._campaign, self._caller)

    def _routes(
        self, looking: Mapping[str, Handler], sending: Mapping[str, Handler]
    ) -> list[BaseRoute]:
        sending = {"form": self._form, "forecast": self._forecast, **sending}
        return [
            *(self._route("GET", path, handle) for path, handle in looking.items()),
            *(self._route("POST", path, handle) for path, handle in sending.items()),
        ]

    def _route(self, method: str, path: str, handle: Handler) -> Route:
        async def endpoint(request: Request) -> Response:
            if method == "GET":
                return await self._work(handle, request.query_params)
            try:
                sent = Sent.model_validate_json(await request.body())
            except (ValidationError, ClientDisconnect):
                return PlainTextResponse("That request cannot be read.\nReload the page.", 400)
            response = await self._once(handle, sent)
            if path == "send":
                self._pusher.look_now()
            elif path == "withdraw":
                self._pusher.drop_withdrawn()
            return response

        return Route(f"/{path}", endpoint, methods=[method])

    async def _once(self, handle: Handler, sent: Sent) -> Response:
        """A press that is sent again while it waits for the write lock joins its first try."""
        work = partial(self._work, handle, sent)
        if sent.id is None:
            return await work()
        if (key := repr(sent)) not in self._under_way:
            self._under_way[key] = asyncio.ensure_future(work())
            self._under_way[key].add_done_callback(lambda _: self._under_way.pop(key))
        return await asyncio.shield(self._under_way[key])

    async def _work(self, handle: Handler, given: Params | Sent) -> Response:
        return await run_in_threadpool(self._respond, handle, given)

    def _respond(self, handle: Handler, given: Params | Sent) -> Response:
        with self._campaign.reading():
            try:
                with discreetly(self._campaign, self._caller):
                    response = handle(given)
            except HeatledgerError as error:
                return self._refusal(error, typed=isinstance(given, Sent) and given.typed)
        return HTMLResponse(response) if isinstance(response, str) else response

    def _refusal(self, error: HeatledgerError, typed: bool) -> Response:
        return PlainTextResponse(
            refusal_text(error), 503 if isinstance(error, StorageError) else 422
        )

    def _form(self, sent: Sent) -> str:
        context = self._context
        with (known := context.known()).asking():
            form = form_sent(sent.words, sent.entered, sent.start, known, context)
            form.prefill()
            expected = asdict(forecast(context, form))
            return render("sheets/form", form=form, forecast=expected, **self._around_form(sent))

    def _around_form(self, sent: Sent) -> dict[str, Any]:
        return {"seen": "", "past": "", "seats": []}

    def _forecast(self, sent: Sent) -> Response:
        context = self._context
        with (known := context.known()).asking():
            form = form_sent(sent.words, sent.entered, sent.start, known, context)
            return JSONResponse(asdict(forecast(context, form)))
