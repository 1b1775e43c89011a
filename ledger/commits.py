"""What was stored, for a front end that must say so if the work then fails."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from ledger.errors import HeatledgerError
from ledger.storage.store import Location, Store, is_url

_notes: ContextVar[list[str] | None] = ContextVar("notes", default=None)


def watch_commits() -> Callable[[], list[str]]:
    """The function gives a sentence for each commit from now on."""
    notes = _notes.get()
    if notes is None:
        _notes.set(notes := [])
    before = len(notes)
    return lambda: notes[before:]


@contextmanager
def unwatched() -> Iterator[None]:
    """For a commit that is no part of the work, which may thus be repeated."""
    token = _notes.set(None)
    try:
        yield
    finally:
        _notes.reset(token)


@contextmanager
def committing(subject: str, done: str, is_done: Callable[[], bool]) -> Iterator[None]:
    """Ctrl-C can come just before or just after the commit itself, so then the store is asked."""
    notes = _notes.get()
    if notes is None:
        yield
        return
    notes.append(f"{subject} may be {done.partition(' ')[2]}")
    try:
        yield
    except HeatledgerError:
        notes.pop()
        raise
    except BaseException:
        with suppress(HeatledgerError):
            notes[-1:] = [f"{subject} {done}"] if is_done() else []
        raise
    notes[-1] = f"{subject} {done}"


@contextmanager
def creating(location: Location) -> Iterator[Store]:
    """`Store.create`, for a campaign that the user asked for."""
    with ExitStack() as last, Store.create(location) as store:
        yield store
        last.enter_context(committing(store.name, "is created", lambda: _is_at(location, store)))


def _is_at(location: Location, draft: Store) -> bool:
    """Whether the campaign there has the draft's entries."""
    if not (is_url(location) or Path(location).exists()):
        return False
    with closing(Store.open(location)) as store:
        return store.continues(draft)
