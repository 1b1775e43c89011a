"""A state as bytes, for checkpoints and copies."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache

from pydantic import TypeAdapter

from ledger.kit.game import adapter_of
from ledger.kit.state import Book, State
from ledger.kit.things import Thing


@cache
def _book() -> TypeAdapter[Book]:
    return TypeAdapter(Book)


def freeze(state: State) -> bytes:
    """The book, then a line for each kind of thing."""
    by_kind: defaultdict[str, list[Thing]] = defaultdict(list)
    for thing in state.things.values():
        by_kind[thing.kind].append(thing)
    lines = (
        b"%s %s" % (kind.encode(), adapter_of(kind).dump_json(things))
        for kind, things in by_kind.items()
    )
    return b"\n".join([_book().dump_json(state.book), *lines])


def thaw(frozen: bytes, only: Collection[int] | None = None) -> State:
    """With `only`, kinds that hold none of those things are left out."""
    book, *lines = frozen.split(b"\n")
    things: list[Thing] = []
    for line in lines:
        kind, _, listed = line.partition(b" ")
        if only is None or any(b'{"id":%d,' % thing in listed for thing in only):
            things += adapter_of(kind.decode()).validate_json(listed)
    return State(things, _book().validate_json(book))


def copy(state: State) -> State:
    return thaw(freeze(state))
