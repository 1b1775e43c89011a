"""A state as bytes, for checkpoints and copies."""

from collections.abc import Collection

from msgspec import Raw, json

from ledger.kit.registry import Registry
from ledger.kit.state import LedgerPosition, State

_write = json.Encoder().encode_lines
_read_position = json.Decoder(LedgerPosition).decode
_read_things = json.Decoder(tuple[int, str, Raw]).decode_lines


def freeze(state: State) -> bytes:
    """The position, then a line for each thing."""
    return _write(
        [state.position, *((id, thing.kind, thing) for id, thing in state.things.items())]
    )


def thaw(frozen: bytes, registry: Registry, only: Collection[int] | None = None) -> State:
    """With `only`, all other things are left out."""
    position, _, lines = frozen.partition(b"\n")
    if only is not None:
        starts = (frozen.find(b"\n[%d," % id) + 1 for id in only)
        lines = b"".join(frozen[at : frozen.index(b"\n", at) + 1] for at in starts if at)
    known = registry.things
    things = [
        json.decode(thing, type=known.get(kind) or registry.kind(kind).thing)
        for _, kind, thing in _read_things(lines)
    ]
    return State(registry, things, _read_position(position))


def copy(state: State) -> State:
    return thaw(freeze(state), state.registry)
