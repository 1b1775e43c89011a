"""The form of any request, made from its model."""

from heatledger.app.catalog import catalog_of
from heatledger.app.context import Context
from heatledger.app.seats.calls import waiting
from heatledger.app.seats.offering import params_offered
from heatledger.web.forms.borrowed import form_of
from heatledger.web.forms.controls import Entered
from heatledger.web.forms.plain import Form
from heatledger.web.forms.seated import AnswerForm, PlayerForm
from heatledger.web.serving.access import CONSOLE
from ledger.history.timeline import Timeline
from ledger.kit.rights import not_allowed
from ledger.seats.calls import no_such_call
from ledger.seats.commands import Answer


def form_for(words: str, entered: Entered, now: Timeline, start: Entered | None = None) -> Form:
    model, _ = catalog_of(now.registry).choose(words.split())
    CONSOLE.check(model)
    return form_of(model, entered, now, start)


def form_sent(
    words: str, entered: Entered, start: Entered | None, known: Timeline, context: Context
) -> Form:
    """The form for this caller: the GM's, or a player's with only what they may give."""
    if not context.audience.players:
        return form_for(words, entered, known, start)
    model, _ = catalog_of(known.registry).choose(words.split())
    if model is Answer:
        for call in waiting(context):
            if [call.id] == entered.get("ref"):
                return AnswerForm(call, entered, known)
        raise no_such_call()
    if (offered := params_offered(model, context.caller, known)) is None:
        raise not_allowed(f"Only the GM may use `{model.words}`.")
    return PlayerForm(model, entered, known, start, offered)
