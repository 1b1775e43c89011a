"""What happens to a system: its Alert, Security, intruders and barred routes."""

from collections.abc import Collection

from ledger.games.chrome import rules
from ledger.games.chrome.things import System
from ledger.kit.events import Changed, Event, Id, Timed
from ledger.kit.state import State
from ledger.kit.wording import Wording, fold

_ALERT = ("alert", "state")


def _shift(system: str, was: int, to: int) -> str:
    return f"{system}'s Alert {'stays at' if was == to else f'{was} →'} {rules.show_alert(to)}"


class AlertChanged(Changed, tag="chrome.alert_changed"):
    causes: dict[str, int]
    was: int
    to: int

    shows = _ALERT
    rule = (
        "A failure, 2 Banes, noise and Crasher each add 1 Alert. 3 Boons, Ghost and Scrubber "
        "each take 1 off. Alert stays from 0 to 3."
    )

    def tell(self, say: Wording) -> str:
        sums = ", ".join(f"{by:+} for {cause}" for cause, by in self.causes.items())
        called = " A human defender is called." if self.was < rules.HUNTING <= self.to else ""
        return f"{_shift(say.name(self.thing), self.was, self.to)}: {sums}.{called}"


class AlertSet(Event, tag="chrome.alert_set"):
    was: int
    to: int
    since: int

    shows = resets = _ALERT
    rule = "The GM's word. The day until the next fall starts again."

    def apply(self, state: State) -> None:
        system: System = state.things[self.thing]
        system.alert, system.calm_since = self.to, self.since

    def tell(self, say: Wording) -> str:
        return f"{_shift(say.name(self.thing), self.was, self.to)}."


class AlertFell(Timed, tag="chrome.alert_fell"):
    to: int

    shows = _ALERT
    rule = "Alert falls by 1 a day, but never while a run on the system is open."
    house_rule = "chrome.decay"

    def apply(self, state: State) -> None:
        system: System = state.things[self.thing]
        system.alert, system.calm_since = self.to, self.at

    def tell(self, say: Wording) -> str:
        return f"{say.clock(self.at)}: {_shift(say.name(self.thing), self.to + 1, self.to)}."

    def starts_afresh(self) -> Collection[str]:
        return () if self.to else self.shows


class SecuritySet(Changed, tag="chrome.security_set"):
    was: int
    to: int

    shows = resets = ("security",)
    rule = "The GM's word."


class IntrudersChanged(Event, tag="chrome.intruders_changed"):
    """The system's side of a run, which holds its Alert. The hacker's event has the words."""

    hacker: Id
    left_at: int | None = None  # None: the hacker came in

    shows = ()

    def apply(self, state: State) -> None:
        system: System = state.things[self.thing]
        if self.left_at is None:
            system.intruders.append(self.hacker)
        else:
            system.intruders = [each for each in system.intruders if each != self.hacker]
            system.calm_since = self.left_at

    def tell(self, say: Wording) -> str:
        return ""


class RouteBarred(Event, tag="chrome.route_barred"):
    route: str
    until: int

    shows = ("state",)
    rule = "After a lockout, nobody can use that route for 24 hours."
    house_rule = "chrome.locked"
    in_story = "detail"

    def apply(self, state: State) -> None:
        system: System = state.things[self.thing]
        others = {r: until for r, until in system.barred.items() if fold(r) != fold(self.route)}
        system.barred = others | {self.route: self.until}

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)} bars the route {self.route} until {say.clock(self.until)}."
