"""Long work says how far it is, to whoever listens."""

from collections.abc import Callable
from contextvars import ContextVar

Total = int | Callable[[], int] | None
Listener = Callable[[str, int, Total], None]

listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(work: str, done: int, total: Total) -> None:
    """`total` may be a function, so that it is only worked out when a bar is drawn."""
    if listen := listener.get():
        listen(work, done, total)
