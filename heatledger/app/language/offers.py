"""The words that an argument or option may take."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from heatledger.app.seats.offering import as_players, played_for
from ledger.built_in import BUILT_IN
from ledger.core.commands.editing import Edit, creator_of
from ledger.core.commands.sessions import Begin
from ledger.corrections.commands.reroll import Reroll
from ledger.corrections.commands.retcon import Retcon
from ledger.corrections.rewriting import standing_step
from ledger.errors import Withheld
from ledger.history.timeline import Timeline
from ledger.kit.commands import ENVELOPE, NOT_EDITED
from ledger.kit.game import Field
from ledger.kit.params import Param, params_of
from ledger.kit.registry import Registry
from ledger.kit.requests import Request
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN, CampaignState, Thing
from ledger.kit.wording import said
from ledger.syntax.words import quote
from ledger.writing.deciding import command_of

_DICE = ("d4", "d6", "d8", "d10", "d12")


class Suggestion(NamedTuple):
    word: str
    about: str = ""
    is_option: bool = False

    @property
    def typed(self) -> str:
        """As it goes into a line of the play-file language."""
        return self.word if self.is_option else quote(self.word)


def offers(
    model: type[Request], param: Param, given: Mapping[str, Any], timeline: Timeline | None
) -> list[Suggestion]:
    """`given` holds the words so far, by field. Without a timeline there are no names."""
    if param.choices:
        return [*map(Suggestion, param.choices)]
    if param.spelling.metavar == "DIE":
        return [*map(Suggestion, _DICE)]
    if model.words == "rule set":
        return _house_rules(param, given, timeline.registry if timeline else BUILT_IN)
    if timeline is None:
        return []
    state = timeline.state()
    known = as_players(timeline)
    if param.spelling.metavar == "REF":
        return [] if known else _labels(timeline)
    if (own := played_for(model, param, timeline)) is not None:
        return [Suggestion(thing.name, thing.noun) for thing in own]
    if model is Reroll and param.field == "only":
        step = Reroll(ref=given.get("ref")).first_try(timeline)
        return [*dict.fromkeys(Suggestion(die.option) for die in step.dice)]
    if param.declared.among:
        return [Suggestion(*each) for each in param.declared.among(state).items()]
    if param.declared.suggest:
        with suppress(Withheld), timeline.asking():
            return [*map(Suggestion, param.declared.suggest(state, given))]
        return []
    if param.field in ("field", "other", "value") and "name" in given:
        thing = state.named(given["name"])
        fields = state.kind(thing).fields if thing else ()
        if known and thing:
            fields = [field for field in fields if known.sees(thing.id, field.name)]
        return list(_of_a_field(model, param, given, fields, timeline))
    if param.declared.names:
        return _names(model, param.declared.names, state)
    return []


def borrowed_options(
    model: type[Request], arguments: Sequence[str], timeline: Timeline | None
) -> list[Param]:
    """`edit`, `reroll` and `retcon` take the options of another command."""
    if timeline and model is Edit and arguments and (thing := timeline.state().named(arguments[0])):
        params = params_of(
            Begin if isinstance(thing, CampaignState) else creator_of(thing, timeline.registry)
        )
        options = (param for param in params if param.field not in NOT_EDITED)
        return [replace(param, positional=False) for param in options]
    if timeline and model is Reroll:
        step = Reroll(ref=arguments[0] if arguments else None).first_try(timeline)
        first = command_of(step, timeline.registry)
        options = (param for param in params_of(type(first)) if not param.positional)
        return [p for p in options if p.declared.faces or p.field in first.reroll_options]
    if timeline and model is Retcon and arguments:
        step = standing_step(timeline, arguments[0])
        params = params_of(type(command_of(step, timeline.registry)))
        return [param for param in params if not param.positional and param.field not in ENVELOPE]
    return []


def _house_rules(param: Param, given: Mapping[str, Any], registry: Registry) -> list[Suggestion]:
    if param.field == "key":
        return [Suggestion(key, rule.help) for key, rule in registry.house_rules.items()]
    rule = registry.house_rules.get(given.get("key", "").lower())
    return [*map(Suggestion, rule.values)] if rule and param.field == "value" else []


def _labels(timeline: Timeline) -> list[Suggestion]:
    marks = sorted(timeline.history.index.marks("label").items(), key=lambda mark: -mark[1][-1])
    return [Suggestion(label, f"entry {numbers[-1]}") for label, numbers in marks]


def _names(model: type[Request], kinds: Any, state: State) -> list[Suggestion]:
    return [
        Suggestion(thing.name, thing.noun)
        for thing in sorted(state.all(Thing), key=lambda thing: thing.id == CAMPAIGN)
        if isinstance(thing, kinds) and thing.retired == (model.words == "restore")
        if thing.id != CAMPAIGN or not model.words.startswith("seat ")  # nobody plays it
    ]


def _of_a_field(
    model: type[Request],
    param: Param,
    given: Mapping[str, Any],
    fields: Iterable[Field],
    timeline: Timeline,
) -> Iterator[Suggestion]:
    state = timeline.state()
    thing = state.named(given["name"])
    for field in fields:
        if param.field == "field":
            if field.adjust or model.words != "adjust":
                value = ""
                with suppress(Withheld), timeline.asking():
                    value = "" if field.other else f"now {said(field.read(thing, state), state)}"
                yield Suggestion(field.name, value)
        elif field.name == (given.get("field") or "").lower():
            if param.field == "value":
                yield from map(Suggestion, field.words)
            elif field.other:
                yield from _names(model, field.other, state)
