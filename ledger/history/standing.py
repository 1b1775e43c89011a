"""The state that the standing history gives a past moment, with later corrections worked in.

Inside the reach of a long retcon no stored checkpoint holds, so those stretches get their own.
"""

import zlib
from collections.abc import Iterator
from contextlib import suppress

from ledger.entries.entry import UNDO_AND_REDO, close
from ledger.errors import StorageError
from ledger.history.blocks import BLOCK_ENTRIES, Cached, StaleCache, decoding, pack, unpack
from ledger.history.snapshot import freeze, thaw
from ledger.history.timeline import Timeline
from ledger.kit.state import State


def standing_state(timeline: Timeline, number: int) -> State:
    """A state of the caller's own, just after that entry."""
    history, uncorrected = timeline.history, last_uncorrected(timeline, number)
    if number - uncorrected <= BLOCK_ENTRIES:
        return move_on(timeline, history.state_at(uncorrected), number)
    state = next(_checkpoints(timeline, uncorrected, number), None) or history.state_at(uncorrected)
    made = []
    done = state.position.entries // BLOCK_ENTRIES * BLOCK_ENTRIES
    for last in range(done + BLOCK_ENTRIES, number + 1, BLOCK_ENTRIES):
        frozen = zlib.compress(freeze(move_on(timeline, state, last)), 1)
        if digest := _correction_over(timeline, last):
            made.append(("standing", last, pack("standing", Cached(1, last, digest, frozen))))
    if made and timeline.last == history.state.position.entries:
        with suppress(StorageError):
            history.store.cache(made)
    return move_on(timeline, state, number)


def make_checkpoints(timeline: Timeline, first: int) -> None:
    """For the corrections from that entry on, so that the next reader need not wait for them."""
    for number, start in timeline.rewrites(first)[-1:]:
        if number - start > BLOCK_ENTRIES:
            standing_state(timeline, number - 1)


def move_on(timeline: Timeline, state: State, number: int) -> State:
    """Bring a standing state up to that entry."""
    first = state.position.entries + 1
    if first <= number:
        revisions = timeline.revised(first, number)
        for entry in timeline.entries(first, number):
            for step in revisions.in_place_of(entry) if timeline.is_step(entry) else ():
                for event in step.events:
                    event.apply(state)
            close(state, entry)
    return state


def wrong_checkpoint(timeline: Timeline) -> int | None:
    """The first of these checkpoints that is not what the entries lead to."""
    state = None
    for stored in reversed(list(_checkpoints(timeline, 0, timeline.last))):
        number = stored.position.entries
        state = state or timeline.history.state_at(last_uncorrected(timeline, number))
        ours, theirs = (
            [thing for thing in each.things.values() if not thing.void]
            for each in (move_on(timeline, state, number), stored)
        )
        if ours != theirs:
            return number
    return None


def last_uncorrected(timeline: Timeline, number: int) -> int:
    """The latest entry up to this one after which the stored state is the one that stands."""
    while number and number < timeline.last:
        if timeline.voided_by(number):
            number -= 1
        elif cutting_in := timeline.rewrites(number + 1, number):
            number = min(start for _, start in cutting_in) - 1
        elif (entry := timeline.entry(number)).command in UNDO_AND_REDO:
            number = min(getattr(entry.events[0], "top", number), number - 1)
        elif entry.bookkeeping:  # a later undo may have passed over it
            number -= 1
        else:
            break
    return number


def _correction_over(timeline: Timeline, number: int) -> bytes:
    """The digest of the latest correction that reaches back over an entry. It settles the
    standing state there, so a checkpoint names it."""
    cutting_in = timeline.rewrites(number + 1, number)
    return timeline.history.digest_at(cutting_in[-1][0]) if cutting_in else b""


def _checkpoints(timeline: Timeline, after: int, upto: int) -> Iterator[State]:
    """Those that still hold, latest first."""
    store = timeline.history.store
    while (found := store.cached("standing", upto, 1)) and (last := found[0][0]) > after:
        with suppress(StaleCache), decoding():
            cached = unpack("standing", *found[0])
            if cached.digest == _correction_over(timeline, last):
                yield thaw(zlib.decompress(cached.payload), timeline.registry)
        upto = last - 1
