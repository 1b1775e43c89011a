"""The ledger's own dice: provable from a session's seed, or else from the system's generator."""

import hmac
from collections.abc import Collection, Iterator, Sequence
from hashlib import sha256
from itertools import count
from secrets import randbelow

from ledger.core.events import SeedCommitted, SeedRevealed
from ledger.kit.decision import Decision
from ledger.kit.dice import Die, has_place
from ledger.kit.events import Event
from ledger.kit.state import State

_DIGESTS = 2**256


def commitment_to(seed: str) -> str:
    return sha256(bytes.fromhex(seed)).hexdigest()


def derive(seed: str, salts: Sequence[str], draw: int, sides: int) -> int:
    """Numbers past the last whole multiple of `sides` are thrown back, so no face is favoured."""
    for attempt in count():
        message = "\n".join([*salts, f"{draw}:{attempt}"]).encode()
        number = int.from_bytes(hmac.digest(bytes.fromhex(seed), message, "sha256"))
        if number < _DIGESTS - _DIGESTS % sides:
            break
    return number % sides + 1


class LedgerDice:
    """Rolls whatever the table did not."""

    decision: Decision
    _is_open: bool | None = None  # settled at the first die

    def __init__(self, provable: bool | None = None) -> None:
        self.provable = provable
        self.draws = 0

    def __call__(self, name: str, sides: int, without: Collection[int]) -> Die:
        position = self.decision.state.position
        provable = self.provable
        if provable is None and has_place(name):
            provable = _is_traced_open(self.decision)
        elif provable is None:
            if self._is_open is None:
                self._is_open = is_open(self.decision)
            provable = self._is_open
        if not (provable and position.seed):
            return unprovable_die(name, sides, without)
        while True:
            self.draws += 1
            draw = position.draws + self.draws
            face = derive(position.seed, position.salts, draw, sides)
            if face not in without:
                return Die(name, sides, face, "ledger", draw)


def unprovable_die(name: str, sides: int, without: Collection[int]) -> Die:
    while (face := randbelow(sides) + 1) in without:
        pass
    return Die(name, sides, face, "ledger")


def is_open(decision: Decision) -> bool:
    """Whether the players may learn these dice, as they will once the seed is revealed."""
    state = decision.state
    if decision.secret or not decision.provable or not state.position.seed:
        return False
    things = map(state.things.__getitem__, state.with_participants(decision.about))
    return not any(decision.is_unknown(thing) or thing.hidden_fields for thing in things)


def _is_traced_open(decision: Decision) -> bool:
    """The same for a placed die, whose rule knows what it has read."""
    return decision.provable and not (decision.secret or decision.knows_secret)


def keep_seed(state: State, fresh_seed: str) -> Iterator[Event]:
    """A seed lives exactly while a session is open, however that came about."""
    if state.position.seed and not state.campaign.in_session:
        yield SeedRevealed(seed=state.position.seed)
    elif state.campaign.in_session and not state.position.seed:
        yield SeedCommitted(commitment=commitment_to(fresh_seed))
