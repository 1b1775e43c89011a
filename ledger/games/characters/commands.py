"""`add`."""

import re
from typing import Annotated, Any
from unicodedata import normalize

from pydantic import AfterValidator, BeforeValidator, Field

from ledger import limits
from ledger.errors import Refused
from ledger.games.characters import Character, Entity, Faction, Item, Place
from ledger.games.characters.fields import TEXT
from ledger.kit.commands import Create
from ledger.kit.decision import Decision
from ledger.kit.game import ABSENT, FIELD_NAME
from ledger.kit.params import Opt, Spelling
from ledger.kit.state import State
from ledger.kit.values import Name, Number, Text

__all__ = ["AddCharacter", "AddFaction", "AddItem", "AddPlace"]


def _read_stat(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    name, equals, number = value.partition("=")
    if not equals:
        raise ValueError("write the name and the number, such as dex=3")
    return name, None if number.strip().lower() == ABSENT else number.replace("−", "-")


def _stat_name(typed: str) -> str:
    name = re.sub("[ _]+", "-", normalize("NFC", typed).lower())
    if name == TEXT.name:
        raise ValueError("that is the field of --text; choose another name")
    if not re.fullmatch(FIELD_NAME, name):
        raise ValueError("a stat's name has letters and digits, and each word begins with a letter")
    return name


Stat = Annotated[
    tuple[Annotated[Name, AfterValidator(_stat_name)], Number | None],
    BeforeValidator(_read_stat),
    Spelling("NAME=N", lambda stat: f"{stat[0]}={ABSENT if stat[1] is None else stat[1]}"),
]


class AddEntity(Create):
    stat: Annotated[
        tuple[Stat, ...],
        Field(max_length=limits.STATS),
        BeforeValidator(lambda stats: [*stats.items()] if isinstance(stats, dict) else stats),
        Opt("A field and its number. In `edit`, NAME=none takes one away.", many=True),
    ] = ()
    text: Annotated[Text | None, Opt("Who or what it is.")] = None

    def attributes(self, decision: Decision, old: Entity | None) -> dict[str, Any]:
        """An edit leaves alone the stats that it does not name, unless it clears them all."""
        kept, given = old.stats if old and self.stat else {}, dict[str, int | None]()
        for name, value in self.stat:
            if name in given:
                raise Refused(f"The stat {name} is given twice.\nKeep one.", fields=["stat"])
            if old and value is None:
                decision.state.kind(old).field(name)  # a slip would leave the one that was meant
            given[name] = value
        stats = {name: value for name, value in (kept | given).items() if value is not None}
        if len(stats) > limits.STATS:
            raise Refused(f"A thing has at most {limits.STATS} stats.\nTake some away.")
        return {"text": self.text or "", "stats": stats}

    @classmethod
    def options_of(cls, thing: Entity, state: State) -> dict[str, Any]:
        return {"name": thing.name, "stat": (*thing.stats.items(),), "text": thing.text or None}


class AddCharacter(AddEntity):
    """Add someone whom no game defines."""

    words = "add character"
    example = 'add character Kira --stat dex=3 --stat hp=12 --text "A smuggler."'
    creates = Character


class AddFaction(AddEntity):
    """Add a gang, guild or company."""

    words = "add faction"
    example = 'add faction "Red Lotus" --stat tier=2'
    creates = Faction


class AddPlace(AddEntity):
    """Add a place."""

    words = "add place"
    example = 'add place "Dock 9" --text "Cranes and fog."'
    creates = Place


class AddItem(AddEntity):
    """Add an object."""

    words = "add item"
    example = 'add item "Jade key" --stat charges=3'
    creates = Item
