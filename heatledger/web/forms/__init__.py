"""The form of any request, made from its model."""

from heatledger.app.catalog import catalog_of
from heatledger.web.access import CONSOLE
from heatledger.web.forms.borrowed import form_of
from heatledger.web.forms.controls import Entered
from heatledger.web.forms.plain import Form
from ledger.history.timeline import Timeline


def form_for(words: str, entered: Entered, now: Timeline, start: Entered | None = None) -> Form:
    model, _ = catalog_of(now.registry).choose(words.split())
    CONSOLE.check(model)
    return form_of(model, entered, now, start)
