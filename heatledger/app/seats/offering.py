"""Which requests and options to offer a caller. `execute` still has the last word."""

from typing import TYPE_CHECKING, cast

from heatledger.app.context import Caller
from ledger.history.timeline import Timeline
from ledger.kit.params import Param, params_of
from ledger.kit.requests import Request
from ledger.kit.rights import params_for_player, rights_of
from ledger.kit.things import Thing

if TYPE_CHECKING:
    from projections.visibility.known import Known


def as_players(timeline: Timeline | None) -> "Known | None":
    """What `Context.known` gave, if that is a player's."""
    return cast("Known", timeline) if timeline and timeline.state().is_partial else None


def params_offered(
    model: type[Request], caller: Caller, timeline: Timeline | None
) -> list[Param] | None:
    """None: the caller cannot send it."""
    if not caller.may_send(model):
        return None
    known = as_players(timeline)
    return params_for_player(model, known.has_table_dice) if known else [*params_of(model)]


def played_for(model: type[Request], param: Param, timeline: Timeline) -> list[Thing] | None:
    """What a player may name here, if that must be something of theirs. Else None."""
    known, rights = as_players(timeline), rights_of(model)
    if not (known and rights and param.field in rights.plays):
        return None
    return [t for t in known.played if isinstance(t, param.declared.names or ()) and not t.retired]
