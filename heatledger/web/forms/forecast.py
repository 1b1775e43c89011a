"""What a form would do as it is filled in now."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast

from heatledger.app.context import Context
from heatledger.app.execute import execute
from heatledger.app.queries.odds import ShowOdds
from heatledger.app.receipt import Reply
from heatledger.web.forms.boxes import boxes_of
from heatledger.web.forms.controls import Entered, is_boxed
from heatledger.web.forms.plain import Form
from heatledger.web.pages import render
from heatledger.web.wording import refusal_text
from ledger.errors import BadUsage, Refused, Withheld
from ledger.history.timeline import CORRECTIONS
from ledger.kit.commands import Command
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


def forecast(context: Context, form: Form) -> Forecast:
    odds, watch, boxes, suggestions = None, [], {}, {}
    with suppress(Refused, BadUsage):
        odds = odds_of(form.action_words(), context)
    # For a player, each of these may need something hidden.
    with suppress(Withheld), form.timeline.asking():
        watch = _to_watch(form)
    with suppress(Withheld), form.timeline.asking():
        suggestions = form.suggestions()
    if any(map(is_boxed, form.params)):
        if context.audience.players:  # one box, which takes a list, unless the dice are known
            boxes = {param.field: [""] for param in form.params if is_boxed(param)}
        with suppress(Withheld), form.timeline.asking():
            boxes = boxes_of(form.rolling) or boxes
    beside = render("beside", odds=odds, watch=watch)
    result = Forecast(form.start(), boxes, suggestions, beside)
    try:
        form.command()
        # A correction is too long to try at each key, but the command that it holds is not.
        request = form.rolling.command()
        if isinstance(request, Command) and request.words not in CORRECTIONS and form.can_be_tried:
            check(request, form.rolling.timeline)
    except Withheld:
        pass
    except (Refused, BadUsage) as error:
        is_blank = not any(map(any, form.entered.values()))
        if form.complete and not (is_blank and isinstance(error, BadUsage)):
            wanted = {name.rstrip("_") for name in error.fields}
            result.problem = refusal_text(error)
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


def odds_of(words: Sequence[str], context: Context) -> Odds | None:
    """The odds of an action, with a column for each choice that is still open."""
    with suppress(Refused, BadUsage):
        if words:
            # Validation would turn quoted words into plain ones.
            question = ShowOdds.model_construct(command=tuple(words))
            return cast(
                Odds, cast(Reply, execute(context.campaign, question, context.caller)).answer
            )
    return None
