"""One module for each export format, named after it. Each defines `FORMAT`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TextIO

from projections.values import Scope
from projections.view import View


@dataclass(frozen=True)
class Format:
    """A format has `write` if it is text, and otherwise `save`."""

    help: str
    suffix: str
    write: Callable[[View, Scope, TextIO], None] | None = None
    save: Callable[[View, Scope, Path], None] | None = None
    is_folder: bool = False
    gm_only: bool = False
    encoding: str = "utf-8"
    """Of a file."""


def format_names() -> list[str]:
    """Packages here hold what the formats share."""
    return [module.name for module in iter_modules(__path__) if not module.ispkg]


def format_called(name: str) -> Format:
    found: Format = import_module(f"{__name__}.{name}").FORMAT
    return found
