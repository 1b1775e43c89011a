"""Heatledger's Python API.

>>> from heatledger import Campaign, grid
>>> with Campaign.open("neon.campaign") as campaign:  # doctest: +SKIP
...     print(campaign.do(grid.Intrude(runner="Nyx", device="Door", aggression=3)))
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from heatledger.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """The API is imported on first use, so that the command line starts quickly."""
    from importlib import import_module
    from importlib.util import find_spec

    if (name.startswith("_") and name != "__all__") or find_spec(f"{__name__}.{name}"):
        raise AttributeError(name)
    return getattr(import_module("heatledger.api"), name)
