"""The games. Importing this package registers each folder in it, with all its events."""

from importlib import import_module
from pkgutil import iter_modules

for _game in iter_modules(__path__):
    _events = import_module(f"{__name__}.{_game.name}.events")
    for _part in iter_modules(getattr(_events, "__path__", [])):
        import_module(f"{_events.__name__}.{_part.name}")
