"""The games. Importing this package registers each folder in it."""

from importlib import import_module
from pkgutil import iter_modules

for _game in iter_modules(__path__):
    import_module(f"{__name__}.{_game.name}")
