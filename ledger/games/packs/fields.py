"""A pack itself has no fields. Those of its things are made in `playing.kinds`."""

from ledger.games.packs.things import Pack
from ledger.kit.game import Kind

PACK = Kind(Pack, (), lambda pack, say: "", lambda pack, state: ())
