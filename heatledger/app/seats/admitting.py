"""Whether a seat may send a request. A player's is judged by their own view alone."""

from collections.abc import Collection, Iterable
from typing import NamedTuple, cast

from heatledger.app.context import Context
from heatledger.app.seats import calls
from ledger.errors import BadUsage, HeatledgerError, Refused, Withheld
from ledger.kit.commands import Command
from ledger.kit.params import Param
from ledger.kit.queries import ViewQuery
from ledger.kit.requests import Request
from ledger.kit.rights import given_params, not_allowed, refuse_beyond_rights
from ledger.kit.things import Thing
from ledger.seats.calls import listed
from ledger.seats.commands import Answer, Call, Decline
from ledger.syntax.render import option_words
from ledger.writing.composing import Origin
from ledger.writing.dry_run import check, decision_for_reading
from projections.values import Audience
from projections.visibility.known import Known


class Admitted(NamedTuple):
    command: Command
    origin: Origin
    excuse: HeatledgerError | None = None
    """What the player's own view has against it, should the rules refuse it."""
    open: Collection[str] = ()
    """The fields that a call leaves to the player."""


def admit_question(request: Request, context: Context) -> tuple[Request, Context]:
    """Admit a player's query. With --players it is answered for the whole table."""
    refuse_beyond_rights(request, table_dice=False)
    if not isinstance(request, ViewQuery):
        return request, context
    if request.players:
        return request, context._replace(audience=Audience.TABLE)
    return request.model_copy(update={"players": True}), context


def admit(command: Command, context: Context) -> Admitted:
    """The command to record, which for an `answer` is that of its call."""
    name = context.seat.name if context.seat else None
    if not context.audience.players:
        if not isinstance(command, Answer):
            return Admitted(command, Origin(name))
        call = calls.meant(command.ref, context)
        return Admitted(calls.answered(call, command, context)[0], Origin(name, None, call.number))
    view = context.view()
    known = cast(Known, view.known())
    refuse_beyond_rights(command, known.has_table_dice)
    command = command.sent_by(known.seat.name)
    if isinstance(command, Answer):
        return _answer(command, context, known)
    calls.refuse_while_held(command.words, context)
    given = given_params(command)
    if isinstance(command, Decline):
        if (call := calls.meant(command.ref, context)).event.to_gm:
            calls.refuse_while_held(call.event.words, context)
        command = command.model_copy(update={"ref": str(call.number)})
    elif refs := [param.field for param in given if param.spelling.metavar == "REF"]:
        ids = {field: view.id_of(view.resolve(getattr(command, field))) for field in refs}
        command = command.model_copy(update=ids)
    else:
        if isinstance(command, Call):
            command = calls.asking_for_reroll(command, view, known)
        _refuse_unknown(command, given, known)
        if objection := _objection(command, known):
            raise objection
    return Admitted(command, Origin(name, _chosen(command, given), by_player=True))


def _answer(answer: Answer, context: Context, known: Known) -> Admitted:
    call = calls.meant(answer.ref, context)
    command, added, as_seen = calls.answered(call, answer, context)
    chosen = _chosen(command, added)
    typed_faces = any(param.declared.faces for param in added)
    origin = Origin(known.seat.name, chosen, call.number, by_player=typed_faces)
    open = [
        param.field
        for param in calls.left_open(*call.read(context.campaign.timeline().state()), True)
    ]
    return Admitted(command, origin, _objection(as_seen, known) if as_seen else None, open)


def _refuse_unknown(command: Command, given: Iterable[Param], known: Known) -> None:
    """Each name must be in the player's view, and the actor theirs."""
    played = {thing.id for thing in known.played}
    for param in given:
        for name in listed(getattr(command, param.field)) if param.declared.names else ():
            thing: Thing = known.state().find(name, param.declared.names or ())
            if param.field in command.rights.plays and thing.id not in played:
                yours = ", ".join(each.name for each in known.played) or "nothing yet"
                raise not_allowed(
                    f"You do not play {thing.name}.", f"You play {yours}.", param.field
                )
    with known.asking():
        command.look_up(decision_for_reading(command, known))


def _objection(command: Command, known: Known) -> HeatledgerError | None:
    """The refusal that a player's own view explains. None if the rules need a secret."""
    try:
        check(command, known)
    except Withheld:
        return None
    except (Refused, BadUsage) as error:
        return error
    return None


def _chosen(command: Command, given: Iterable[Param]) -> str | None:
    """The options that may tilt a roll. Names, words and faces are in the entry's own sentences."""
    options = (
        param
        for param in given
        if param.field in command.rights.gives and not (param.positional or param.declared.usual)
        if param.is_flag or param.is_number or param.choices or param.declared.faces
    )
    spelt = (" ".join(option_words(command, param)).replace("--", "") for param in options)
    return ", ".join(spelt) or None
