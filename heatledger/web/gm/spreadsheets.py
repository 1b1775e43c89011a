"""Adding the rows of a spreadsheet. The page sends its text, so no file of the server is read."""

from starlette.responses import HTMLResponse, Response

from heatledger.app.campaign import Campaign
from heatledger.app.context import Caller
from heatledger.app.spreadsheets.playing import play_sheet
from heatledger.web.gm.menus import offered
from heatledger.web.pages import render
from heatledger.web.sending import VERSION, Sent
from heatledger.web.staleness import version_of
from ledger.errors import Refused
from ledger.kit.commands import Create
from ledger.kit.params import params_of

_SHOWN = 5


def spreadsheet_form(campaign: Campaign) -> str:
    columns = {
        model.words: [f"any {p.name}" if p.is_keyed else p.name for p in params_of(model)]
        for model in offered(campaign.timeline().state())
        if issubclass(model, Create)
    }
    return render("sheets/spreadsheet", columns=columns)


def add_rows(campaign: Campaign, sent: Sent, caller: Caller) -> Response:
    if sent.at:
        cause = f"You are looking at entry {sent.at[:20]}, but the rows would be recorded at now."
        raise Refused(cause, code="past")
    campaign.check_for_loss()
    receipts = play_sheet(campaign, sent.each, sent.sheet, "The sheet", caller, sent.id)
    watch = dict.fromkeys(line for receipt in receipts for line in receipt.watch)
    page = render("rows_added", receipts=receipts, watch=watch, shown=_SHOWN)
    return HTMLResponse(page, headers={VERSION: version_of(campaign.timeline(receipts[-1].number))})
