"""What a page sends: a line of the command bar or of a button, or a form."""

from pydantic import BaseModel
from starlette.responses import HTMLResponse, Response

from heatledger.app.context import Context
from heatledger.app.execute import Draft, execute
from heatledger.app.language.memory import Memory
from heatledger.app.language.short_forms import Expansion, expand
from heatledger.app.receipt import Reply
from heatledger.web.answers import sheet_of
from heatledger.web.forms import form_sent
from heatledger.web.forms.controls import Entered
from heatledger.web.pages import render
from heatledger.web.staleness import entry_meant, things_shown, version_of, what_changed
from ledger.corrections.commands.retcon import Retcon
from ledger.errors import Refused
from ledger.history.timeline import Timeline
from ledger.kit.requests import Request

VERSION = "Campaign-Version"
"""The header that names the state after an entry, or the one in which a request was held back."""
RECORDED = "Entry-Id"
HELD_BACK = ("past", "stale", "guess")
"""The codes of refusals that the GM may overrule."""


class Sent(BaseModel):
    """A line, or a form: the command's words and what is entered in its controls."""

    line: str = ""
    typed: bool = False
    """The line is from the command bar."""
    words: str = ""
    entered: Entered = {}
    start: Entered | None = None
    """What the form's controls began with."""
    call: str | None = None
    """If set, this seat is called on to roll the form. Empty: the seat that plays its actor."""
    each: str = ""
    sheet: str = ""
    """A spreadsheet's text, for whose rows `each` is the command."""
    names: list[str] = []
    seen: str = ""
    """The version of the campaign when the page was drawn."""
    at: str = ""
    """The past entry that the page showed."""
    sure: bool = False
    """The GM has said yes to the names that the line leaves out."""
    id: str | None = None
    """New at each press, and the same when that press is sent again."""


def send(context: Context, sent: Sent) -> Response | str:
    campaign, press = context.campaign, _Press(context, sent)
    said = (sent.line, sent.words, sent.entered, *([] if sent.call is None else [sent.call]))
    result = execute(campaign, Draft(repr(said), press.resolve), context.caller, sent.id)
    if isinstance(result, Reply):
        return sheet_of(context, result, press.changed)
    page = render("receipt", receipt=result, assumed="" if result.repeat else press.remark)
    headers = {RECORDED: result.id}
    if not context.audience.players:  # a version counts the secrets
        headers[VERSION] = version_of(campaign.timeline(result.number))
    return HTMLResponse(page, headers=headers)


class _Press:
    def __init__(self, context: Context, sent: Sent) -> None:
        self._context, self._sent = context, sent
        self.remark = self.changed = ""

    def resolve(self, now: Timeline) -> Request:
        sent = self._sent
        if sent.words:
            expansion = Expansion(())
            form = form_sent(sent.words, sent.entered, sent.start, now, self._context)
            request = form.command() if sent.call is None else form.call_on(sent.call)
        else:
            expansion = self._expanded(now)
            request = self._context.campaign.catalog.parse(expansion.words).request
        self.remark = expansion.remark
        if self._context.audience.players:  # their page has no past, and knows no version
            if not request.records():  # one about a long campaign would hold the table up
                raise Refused("This page takes no typed questions.\nDownload your log.")
            if expansion.question:
                raise Refused(f"{expansion.question}\nGive the names in full.")
            return request
        if not request.records():
            looks_back = sent.at and getattr(request, "at", "") is None
            return request.model_copy(update={"at": sent.at}) if looks_back else request
        if sent.at:
            raise Refused(
                f"You are looking at entry {sent.at[:20]}, but this would be recorded at now, "
                f"after entry {now.last}.\nTo change the past, open an entry and retcon it.",
                code="past",
            )

        def basis(timeline: Timeline) -> object:
            parts = (
                entry_meant(request, timeline),
                things_shown(request, timeline) if sent.words else None,
                self._expanded(timeline).words if expansion.assumed else None,
            )
            return parts if any(part is not None for part in parts) else None

        self.changed = what_changed(basis, sent.seen, now)
        if self.changed and isinstance(request, Retcon):
            return request.model_copy(update={"apply": False})
        if self.changed:
            raise Refused(f"{self.changed}\n{self.remark}".strip(), code="stale")
        if expansion.question and not sent.sure:
            raise Refused(expansion.question, code="guess")
        return request

    def _expanded(self, timeline: Timeline) -> Expansion:
        return expand(self._sent.line, timeline, Memory.recalled(timeline))
