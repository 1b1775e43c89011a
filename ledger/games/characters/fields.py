"""Each of these things has `text`, and a field for each of its stats."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from ledger import limits
from ledger.games.characters import Character, Entity, Faction, Item, Place
from ledger.games.characters.events import StatSet
from ledger.kit.game import ABSENT, Field, Kind, Row
from ledger.kit.state import State
from ledger.kit.wording import Wording

TEXT = Field("text", read=lambda entity, _: entity.text or ABSENT, prose=True)


def _stat(name: str) -> Field:
    return Field(
        name,
        lambda entity, to, _: [StatSet(thing=entity.id, stat=name, was=entity.stats[name], to=to)],
        read=lambda entity, _: entity.stats.get(name, ABSENT),
        least=-limits.NUMBER,
    )


def _describe(entity: Entity, say: Wording) -> str:
    text = entity.text.removesuffix(".")
    stats = ", ".join(f"{name} {value}" for name, value in entity.stats.items())
    return f"{text} ({stats})" if text and stats else text or stats


def _rows(entity: Entity, state: State) -> Iterator[Row]:
    if entity.text:
        yield Row("About", " ".join(entity.text.split()), ("text",), gist="")
    for name, value in entity.stats.items():
        yield Row("Stats", f"{name} {value}", (name,), gist=f"{name} {value}")


def _kind(thing: type[Entity]) -> Kind:
    plain = Kind(thing, [TEXT], _describe, _rows, rows_describe=True)

    @lru_cache(maxsize=1024)
    def with_stats(*names: str) -> Kind:
        return replace(plain, fields=[TEXT, *map(_stat, names)])

    return replace(plain, of=lambda entity: with_stats(*entity.stats))


CHARACTER, FACTION, PLACE, ITEM = map(_kind, (Character, Faction, Place, Item))
