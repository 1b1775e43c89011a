"""What a form would do as it is filled in now."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast

from heatledger.app.campaign import Campaign
from heatledger.app.execute import execute
from heatledger.app.queries.odds import ShowOdds
from heatledger.app.receipt import Reply
from heatledger.web.access import CONSOLE
from heatledger.web.forms.boxes import boxes_of
from heatledger.web.forms.controls import Entered, declares_dice, is_boxed, words_of
from heatledger.web.forms.plain import Form
from heatledger.web.pages import render
from heatledger.web.wording import explained
from ledger.errors import BadUsage, Refused
from ledger.history.timeline import CORRECTIONS
from ledger.kit.commands import Command, face_options
from ledger.kit.odds import Odds
from ledger.kit.params import params_of
from ledger.kit.things import Thing
from ledger.writing.dry_run import check
from projections.log.advice import things_to_watch


@dataclass
class Forecast:
    start: Entered
    dice: dict[str, list[str]]
    """The boxes of each face field."""
    suggestions: dict[str, list[str]]
    beside: str
    """The odds, and what to keep in mind about those who take part."""
    problem: str = ""
    wanted: list[str] = field(default_factory=list)
    """Fields that the problem speaks of."""


def forecast(campaign: Campaign, form: Form) -> Forecast:
    beside = render("beside", odds=_odds(campaign, form), watch=_to_watch(form))
    result = Forecast(form.start(), boxes_of(form.rolling), form.suggestions(), beside)
    try:
        form.command()
        # A correction is too long to try at each key, but the command that it holds is not.
        request = form.rolling.command()
        if isinstance(request, Command) and request.words not in CORRECTIONS:
            check(request, form.rolling.timeline)
    except (Refused, BadUsage) as error:
        is_blank = not any(map(any, form.entered.values()))
        if form.complete and not (is_blank and isinstance(error, BadUsage)):
            wanted = {name.rstrip("_") for name in error.fields}
            result.problem = explained(error)
            result.wanted = [p.field for p in form.params if p.field.rstrip("_") in wanted]
    return result


def _to_watch(form: Form) -> list[str]:
    state, given = form.timeline.state(), form.given
    names = [
        given.get(p.field)
        for p in params_of(form.model)
        if p.positional and p.declared.names not in (None, Thing)
    ]
    things = (state.named(name) for name in names if isinstance(name, str))
    return things_to_watch(state, list(dict.fromkeys(thing.id for thing in things if thing)))


def _odds(campaign: Campaign, form: Form) -> Odds | None:
    """Before the dice are rolled. `odds` compares the choices that are still open."""
    if not issubclass(form.model, Command) or not face_options(form.model):
        return None
    with suppress(Refused, BadUsage):
        params = [p for p in params_of(form.model) if declares_dice(p) or not is_boxed(p)]
        words = [*form.model.words.split(), *words_of(params, form.given)]
        # Validation would turn quoted words into plain ones.
        reply = execute(campaign, ShowOdds.model_construct(command=tuple(words)), CONSOLE)
        return cast(Odds, cast(Reply, reply).answer)
    return None
