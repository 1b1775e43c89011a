"""What a player may send. Whatever is not declared is the GM's alone."""

from typing import TYPE_CHECKING

from ledger.errors import Refused
from ledger.kit.params import Param, params_of

if TYPE_CHECKING:
    from ledger.kit.requests import Request

DICE_RULE = "seats.dice"


class Rights:
    """A request's `rights`. Each argument lists fields, with spaces between."""

    def __init__(self, plays: str = "", gives: str = "", rolls: str = "", told: str = "") -> None:
        self.plays = tuple(plays.split())
        """They name only what the player plays. The last is the actor."""
        self.gives = frozenset([*self.plays, *gives.split(), "note"])
        """The player may set them, though not to a die's face."""
        self.rolls = frozenset(rolls.split())
        """Their own faces and results, which they may type under `seats.dice table`."""
        self.told = frozenset(told.split())
        """The GM's to set, but a call shows them."""


def rights_of(model: type["Request"]) -> Rights | None:
    """A subclass inherits none."""
    rights: Rights | None = vars(model).get("rights")
    return rights


def params_for_player(model: type["Request"], table_dice: bool) -> list[Param] | None:
    """The arguments and options that a player may give. None: they cannot send it."""
    if not (rights := rights_of(model)):
        return None
    fields = rights.gives | rights.rolls if table_dice else rights.gives
    if any(param.required and param.field not in fields for param in params_of(model)):
        return None
    return [param for param in params_of(model) if param.field in fields]


def given_params(request: "Request") -> list[Param]:
    params = params_of(type(request))
    return [p for p in params if p.required or getattr(request, p.field) != p.default]


def refuse_beyond_rights(request: "Request", table_dice: bool) -> None:
    if not (rights := rights_of(type(request))):
        raise not_allowed(f"Only the GM may use `{request.words}`.")
    for param in given_params(request):
        refuse_value(rights, param, getattr(request, param.field), table_dice)


def refuse_value(rights: Rights, param: Param, value: object, table_dice: bool) -> None:
    if param.field in rights.rolls and table_dice:
        return
    codec = param.declared.faces
    if param.field in rights.gives and not (codec and {*codec.read(value)} - {None}):
        return
    if param.field not in rights.rolls:
        raise not_allowed(f"Only the GM may give {param.title}.", "Leave it out.", param.field)
    way_out = "Ask the GM to enter it" if param.required else "Leave it to the ledger"
    raise not_allowed(
        f"Players do not type their own dice or results here ({param.title}).",
        f"{way_out}, or ask for the house rule `{DICE_RULE} table`.",
        param.field,
    )


def not_allowed(cause: str, way_out: str = "Ask the GM.", *fields: str) -> Refused:
    return Refused(f"{cause}\n{way_out}", fields=fields, code="not-allowed")
