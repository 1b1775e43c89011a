"""Help for work that makes millions of small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

AHEAD = 256
"""Commands to make in one go. Between two decisions, each takes more than twice as long, because
deciding drives the parser out of the processor's caches."""
_OBJECTS = 100_000


@contextmanager
def rare_gc() -> Iterator[None]:
    """Entries hold no cycles, so look for them only once very many objects have piled up."""
    before = gc.get_threshold()
    gc.set_threshold(_OBJECTS, *before[1:])
    try:
        yield
    finally:
        if before[0] != _OBJECTS:  # else other such work is under way, and restores it
            gc.set_threshold(*before)
