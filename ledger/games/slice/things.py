from collections.abc import Iterable, Sequence

from ledger.games.slice import rules
from ledger.kit.state import State
from ledger.kit.things import Thing


class Host(Thing, kind="slice.host", noun="slicing host"):
    security: rules.Security
    droid: bool
    alert: rules.Alert = "none"

    def in_use(self, state: State) -> str | None:
        for slicer in state.all(Slicer):
            if slicer.connected and slicer.host == self.id:
                return slicer.in_use(state)
        return None


class Slicer(Thing, kind="slice.slicer", noun="slicer"):
    hacking: int
    vigor: int
    hacking_bonus: int = 0  # the 2 of d12+2
    vigor_bonus: int = 0
    extra: bool = False
    fatigue: int = 0
    slicing_fatigue: int = 0
    wounds: int = 0
    repair_cost: int = 0
    # The present run, or the last one.
    host: int | None = None
    passcode: rules.Passcode | None = None
    goal: str | None = None
    connected: bool = False
    step: int = 0
    card: str | None = None  # drawn, and not yet rolled for
    drew_club: bool = False  # the last card, rolled for or not
    tokens: int = 0
    outcome: rules.Outcome = "none"
    wiped: bool = False
    traced: bool = False
    # The cards drawn since the deck's shuffle with that number.
    shuffle: int = 0
    drawn: list[str] = []

    is_character = True

    @property
    def all_fatigue(self) -> int:
        return self.fatigue + self.slicing_fatigue

    @property
    def wound_track(self) -> int:
        return rules.EXTRAS_WOUND_TRACK if self.extra else rules.WOUND_TRACK

    def show_dice(self, sides: int) -> str:
        return f"d{sides}" if self.extra else f"d{sides} and Wild Die"

    @property
    def incapacitated(self) -> bool:
        return self.all_fatigue >= rules.FATIGUE_TRACK or self.wounds >= self.wound_track

    @property
    def may_stay(self) -> bool:
        return self.connected and self.outcome in rules.WON

    @property
    def needs_vigor_to_leave(self) -> bool:
        return bool(self.step) and self.drew_club

    def own_host(self, state: State) -> Host:
        """Only for a slicer who has begun a run."""
        assert self.host is not None
        host: Host = state.things[self.host]
        return host

    def deck(self, state: State) -> tuple[int, Sequence[str]]:
        """The latest shuffle, and the cards drawn since.

        Slicers share a deck. A hidden one has their own, so that no missing card tells of them.
        """
        if self.hidden:
            return self.shuffle, self.drawn
        latest = 0
        gone: list[str] = []
        for slicer in state.all(Slicer):
            if slicer.shuffle >= latest and not slicer.hidden:
                if slicer.shuffle > latest:
                    latest, gone = slicer.shuffle, []
                gone += slicer.drawn
        return latest, gone

    def is_on_a_run(self) -> bool:
        return bool(self.step)

    def participants(self) -> Iterable[int]:
        return (self.host,) if self.connected and self.host is not None else ()

    def in_use(self, state: State) -> str | None:
        if not self.connected:
            return None
        host = self.own_host(state).name
        return f"{self.name} is connected to {host}.\nUse `slice disconnect` first."
