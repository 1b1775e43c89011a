"""Open calls as a caller knows them, and the command that an answer stands for."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from heatledger.app.context import Context
from ledger.corrections.commands.reroll import Reroll
from ledger.errors import BadUsage, Refused
from ledger.kit.commands import Command
from ledger.kit.params import Param, params_of
from ledger.kit.rights import Rights, not_allowed, refuse_value, rights_of
from ledger.seats.calls import OpenCall, listed, no_such_call, open_calls, read_line
from ledger.seats.commands import Answer, Call
from ledger.syntax.parse import as_options, grammar_of, read_values
from ledger.syntax.render import render
from ledger.syntax.words import quote
from ledger.writing.dry_run import decision_for_reading
from projections.values import WORDS, Span
from projections.view import View
from projections.visibility.known import Known
from projections.visibility.things import WITHHELD

_REROLLS_REACH = 50
_NO_RIGHTS = Rights()


@dataclass(frozen=True)
class WaitingCall:
    id: str
    """What `answer` and `decline` take."""
    seat: str
    to_gm: bool
    """The GM answers: the seat asks for a reroll, or its action is held."""
    words: str
    line: str
    """As much of its command as the caller may see."""
    note: str | None
    open: list[str]
    """The options that a player may add to `answer`, without their dashes."""


def waiting(context: Context) -> list[WaitingCall]:
    state, found = context.campaign.timeline().state(), []
    known = cast(Known, context.known()) if context.audience.players else None
    for call in _open(context):
        event, step = call.event, call.step
        with suppress(Refused, BadUsage):  # its game may be gone
            model, values = call.read(state)
            line, left = event.line, list[Param]()
            if model is not Reroll:
                line = _spelt(model, _seen(model, values, known) if known else values, values)
            if not event.to_gm:
                left = left_open(model, values, bool(known and known.has_table_dice))
            name, open = state.seat(event.seat).name, [param.name for param in left]
            id = context.campaign.timeline().entry(call.number).id
            found.append(WaitingCall(id, name, event.to_gm, event.words, line, step.note, open))
    return found


def _open(context: Context) -> list[OpenCall]:
    calls = list(open_calls(context.campaign.timeline()))
    if not (calls and context.audience.players):
        return calls
    view, seat = context.view(), context.audience.seat
    own = (call for call in calls if call.event.seat == seat)
    return [call for call in own if (read := view.entry(call.number, WORDS)) and read.command]


def refuse_while_held(words: str, context: Context) -> None:
    """A pack's rule may fail on some rolls only, so a player who tried again could pick the dice.
    Such an action is therefore held, as a call to the GM."""
    for _, event in open_calls(context.campaign.timeline()) if words != Reroll.words else ():
        if event.to_gm and (event.seat, event.words) == (context.audience.seat, words):
            raise not_allowed(f"Your last `{words}` failed, and waits for the GM.", "Ask the GM.")


def meant(ref: str | int | None, context: Context) -> OpenCall:
    """The call that `ref` names. Without one, the only call that the caller can answer."""
    calls, view = _open(context), context.view()
    if ref is not None:
        number = view.resolve(ref)
        calls = [call for call in calls if call.number == number]
        if not calls:
            raise no_such_call()
        return calls[0]
    calls = [call for call in calls if call.event.to_gm != view.players]
    if not calls:
        raise Refused("No call waits for you.\n`calls` lists them.", code="no-such-call")
    if calls[1:]:
        raise Refused("Several calls wait.\nName one from `calls`.", fields=["ref"])
    return calls[0]


def answered(
    call: OpenCall, answer: Answer, context: Context
) -> tuple[Command, list[Param], Command | None]:
    """The whole command, what the answer adds to it, and the command as a player sees it."""
    known = cast(Known, context.known()) if context.audience.players else None
    if known:
        refuse_while_held(call.event.words, context)
    if known and call.event.to_gm:
        raise not_allowed("Only the GM grants a reroll.", "`decline` takes the request back.")
    model, values = call.read(context.campaign.timeline().state())
    grammar = grammar_of(model) if grammar_of(model).rest else as_options(model)
    more = read_values(model, answer.options, grammar)[0]
    added = [param for param in params_of(model) if param.field in more]
    for param in added if known else ():
        if param not in left_open(model, values, table_dice=True):
            raise not_allowed(f"This call does not leave --{param.name} to you.", "Leave it out.")
    envelope = {
        key: value for key in ("label", "note", "secret") if (value := getattr(answer, key))
    }
    command = model.model_validate(values | more | envelope)
    if not known:
        return command, added, None
    for param in added:
        refuse_value(model.rights, param, getattr(command, param.field), known.has_table_dice)
    with suppress(BadUsage):
        return command, added, model.model_validate(_seen(model, values, known) | more)
    return command, added, None


def left_open(model: type[Command], values: dict[str, Any], table_dice: bool) -> list[Param]:
    """A player's own dice and choices. Names and modifiers are the GM's to set."""
    rights = rights_of(model) or _NO_RIGHTS

    def is_theirs(param: Param) -> bool:
        if param.field not in rights.gives:
            return table_dice and param.field in rights.rolls
        is_choice = (param.is_flag or bool(param.choices)) and not param.declared.setting
        return is_choice or param.declared.usual

    return [param for param in params_of(model) if param.field not in values and is_theirs(param)]


def _seen(model: type[Command], values: dict[str, Any], known: Known) -> dict[str, Any]:
    """The values of a call that its player may see: those that they could have given."""
    rights, state = rights_of(model) or _NO_RIGHTS, known.state()
    params = [p for p in params_of(model) if p.field in values and p.field != "note"]
    params = [p for p in params if p.field in rights.gives | rights.told]
    named = [p for p in params if p.declared.names]
    seen = [p for p in named if all(map(state.named, listed(values[p.field])))]
    if not values.get("secret"):
        seen += [p for p in params if p.is_flag or p.is_number or p.choices or p.declared.faces]
        # Free text may name a part of something hidden.
        with suppress(Refused, BadUsage), known.asking():
            command = model.model_validate(values)
            command.look_up(decision_for_reading(command, known))
            if all(p in seen for p in named):
                seen = params
    return {param.field: values[param.field] for param in seen}


def _spelt(model: type[Command], seen: dict[str, Any], values: dict[str, Any]) -> str:
    words = [model.words]
    for param in params_of(model):
        if param.field not in seen:
            if param.positional and param.required:
                words.append(f"({WITHHELD})" if param.field in values else param.metavar)
        elif param.is_flag:
            words += [f"--{param.name}"] if seen[param.field] else []
        else:
            option = [] if param.positional else [f"--{param.name}"]
            words += [w for each in listed(seen[param.field]) for w in (*option, quote(str(each)))]
    return " ".join(words)


def asking_for_reroll(call: Call, view: View, known: Known) -> Call:
    """A player's request, with its entry named so that it cannot be mistaken."""
    model, values = read_line(call.line, known.registry)
    if model is not Reroll or values.keys() - {"ref", "only"}:
        raise not_allowed("A player can call only for `reroll REF`.", "Use `note --to gm`.", "line")
    reroll, played = Reroll.model_validate(values), {thing.name for thing in known.played}
    if reroll.ref is None:
        entries = [*view.log(Span(backwards=True, latest=_REROLLS_REACH))]
    else:
        entries = [*filter(None, [view.target(view.resolve(reroll.ref))])]
    for entry in entries:
        is_theirs = entry.seat == known.seat.name or entry.actor in played
        if is_theirs and entry.dice and not (entry.void or entry.subject):
            line = render(reroll.model_copy(update={"ref": entry.id}))
            return call.model_copy(update={"line": line})
    raise Refused("That is no roll of yours that stands.\nName one by its id in `log`.")
