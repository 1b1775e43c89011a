"""The registry that every campaign starts with."""

from importlib import import_module
from pkgutil import iter_modules

import ledger.games
from ledger.kit.registry import Registry

_GAMES = [f"games.{game.name}" for game in iter_modules(ledger.games.__path__)]
BUILT_IN = Registry(
    import_module(f"ledger.{n}").GAME for n in (*_GAMES, "core", "corrections", "seats")
)
