"""How much of the server one player's seat gets, so that it cannot stall the table."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LARGEST_REQUEST = 32 * 1024
PAGES = 12
# In seconds of the processor.
_SAVED = 3
_EARNED_EACH_SECOND = 0.2
_LEAST_COST = 0.02


class Allowance:
    """A request costs the time that it takes, so a seat gets fewer heavy ones than light ones."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._left, self._at = clock, float(_SAVED), clock()

    def admits(self) -> bool:
        now = self._clock()
        self._left = min(self._left + (now - self._at) * _EARNED_EACH_SECOND, _SAVED)
        self._at = now
        if self._left < _LEAST_COST:
            return False
        self._left -= _LEAST_COST
        return True

    async def earned(self) -> None:
        """Requests that were let in together wait until the heavy ones among them are paid for."""
        if (owed := -self._left / _EARNED_EACH_SECOND - (self._clock() - self._at)) > 0:
            await asyncio.sleep(owed)

    @contextmanager
    def charged(self) -> Iterator[None]:
        """Charges the thread's processor time, so waiting for another writer costs nothing."""
        began = time.thread_time()
        try:
            yield
        finally:
            self._left -= max(time.thread_time() - began - _LEAST_COST, 0)
