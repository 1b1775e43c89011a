"""Characters, factions, places and items that no game defines. Their stats are fields."""

from ledger.kit.game import Game
from ledger.kit.things import Thing


class Entity(Thing):
    text: str
    stats: dict[str, int]

    def forget_fields(self) -> None:
        """The very name of a hidden stat may be the secret."""
        self.stats = {name: n for name, n in self.stats.items() if name not in self.hidden_fields}
        self.text = "" if "text" in self.hidden_fields else self.text


class Character(Entity, kind="character", noun="character"):
    is_character = True


class Faction(Entity, kind="faction", noun="faction"):
    pass


class Place(Entity, kind="place", noun="place"):
    pass


class Item(Entity, kind="item", noun="item"):
    pass


GAME = Game(
    title="Characters, factions, places and items",
    package=__name__,
    verbs=("add",),
    things=(Character, Faction, Place, Item),
)
