from collections.abc import Iterable

from ledger.games.chrome import rules
from ledger.games.chrome.rules import Countermeasure, Deck, Effect, Link, Program, SystemType
from ledger.kit.clock.calendars import time_of_day
from ledger.kit.clock.gametime import DAY
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.state import State
from ledger.kit.things import Knows, Thing
from ledger.kit.wording import fold


class System(Thing, kind="chrome.system", noun="Chrome system"):
    type: SystemType
    security: int
    layers: int
    walls: list[int]
    countermeasures: list[Countermeasure]  # in the order in which they act
    alert: int = 0
    calm_since: int = 0  # the latest end of a run, adjustment or fall
    intruders: list[int] = []
    barred: dict[str, int] = {}  # until when, by route as it was typed
    effects: dict[Effect, tuple[int, int]] = {}  # the rounds left, and when the clock ends it

    separable = ("alert", "security")

    def forget_others(self, knows: Knows, state: State) -> None:
        self.intruders = [hacker for hacker in self.intruders if knows(hacker, "in")]

    def rounds_left(self, effect: Effect) -> int:
        return self.effects[effect][0] if effect in self.effects else 0

    def barred_routes(self, state: State) -> dict[str, int]:
        now = state.campaign.elapsed
        return {route: until for route, until in self.barred.items() if until > now}

    def barred_until(self, route: str, state: State) -> int | None:
        barred = self.barred_routes(state)
        return next((barred[each] for each in barred if fold(each) == fold(route)), None)

    def in_use(self, state: State) -> str | None:
        for hacker in map(state.name, self.intruders):
            return f"{hacker} is on a run in {self.name}.\nEnd it with `chrome leave`."
        return None

    def next_fall(self, state: State) -> int | None:
        if self.intruders or not self.alert:
            return None
        # A change of the house rule makes no fall due for the time before it.
        after = max(self.calm_since, state.campaign.rules_set_at.get("chrome.decay", 0))
        if state.rule("chrome.decay") == "midnight":
            return after + DAY - time_of_day(after, state.campaign.start)
        return after + DAY - (after - self.calm_since) % DAY

    def due_at(self, after: int, state: State) -> int | None:
        times = [ends_at for _, ends_at in self.effects.values()]
        return min(filter(None, [*times, self.next_fall(state)]), default=None)

    def fall_due(self, at: int, decision: Decision) -> Iterable[Event]:
        from ledger.games.chrome.events.alert import AlertFell
        from ledger.games.chrome.events.effects import EffectCounted

        for effect, (_, ends_at) in sorted(self.effects.items()):
            if ends_at <= at:
                yield EffectCounted(thing=self.id, effect=effect, rounds=0, ends_at=ends_at)
        if (falls := self.next_fall(decision.state)) is not None and falls <= at:
            yield AlertFell(thing=self.id, at=at, to=self.alert - 1)

    def end_round(self, state: State) -> Iterable[Event]:
        for effect, (rounds, ends_at) in sorted(self.effects.items()):
            from ledger.games.chrome.events.effects import EffectCounted

            yield EffectCounted(thing=self.id, effect=effect, rounds=rounds - 1, ends_at=ends_at)


class Hacker(Thing, kind="chrome.hacker", noun="Chrome hacker"):
    hacking: int
    deck: Deck
    link: Link
    programs: list[Program]
    burned: list[Program] = []
    strain: int = 0
    wounds: int = 0
    worms: dict[int, int] = {}  # the layer, by system
    trace: int = 0
    # The rest belongs to the present run.
    system: int | None = None
    route: str = rules.DEFAULT_ROUTE
    structured: bool = False
    layer: int = 0
    due: bool = False
    faced: bool = False  # the countermeasures have fallen due in this round
    faced_at: int = 0  # when they last fell due or acted, or a round of theirs ended
    lockout: bool = False  # the hacker keeps everyone else out
    spent: list[Program] = []

    is_character = True
    separable = ("hacking", "strain", "wounds")

    def forget_others(self, knows: Knows, state: State) -> None:
        self.worms = {system: layer for system, layer in self.worms.items() if knows(system, "")}
        if not (self.system and knows(self.system, "")):
            self.route = rules.DEFAULT_ROUTE

    @property
    def located(self) -> bool:
        return self.trace >= rules.TRACE_TO_LOCATE

    @property
    def unburned(self) -> list[Program]:
        return [program for program in self.programs if program not in self.burned]

    def has_ready(self, program: Program) -> bool:
        return program in self.programs and program not in self.burned and program not in self.spent

    def target(self, state: State) -> System | None:
        return None if self.system is None else state.things[self.system]

    def faces_wall(self, state: State) -> bool:
        system = self.target(state)
        return system is not None and self.layer + 1 in system.walls

    def trial(self, state: State) -> int:
        system = self.target(state)
        return system.security + self.faces_wall(state) if system else 0

    def boon(self, state: State) -> int:
        if (system := self.target(state)) is None:
            return 0
        specialist = rules.SPECIALIST.get(system.type)
        helps = specialist is not None and self.has_ready(specialist)
        return rules.DECK_BOON[self.deck] + helps * rules.SPECIALIST_BOON

    def bane(self, state: State) -> int:
        system = self.target(state)
        return int(system is not None and system.alert >= rules.FLAGGED)

    def is_exposed_to(self, countermeasure: Countermeasure) -> bool:
        if countermeasure == "tracer":
            return not self.located
        if countermeasure == "biter":
            return self.link != "none" or bool(self.unburned)
        return self.link == "neural"

    def threats(self, system: System) -> list[Countermeasure]:
        return [each for each in system.countermeasures if self.is_exposed_to(each)]

    def is_hunted(self, state: State) -> bool:
        system = self.target(state)
        return system is not None and system.alert >= rules.HUNTING and bool(self.threats(system))

    def has_idled(self, state: State) -> bool:
        """Game time has passed in a hunting system. How many rounds it held is the GM's call."""
        return self.is_hunted(state) and state.campaign.elapsed > self.faced_at

    def needs_reminder(self, state: State) -> bool:
        return self.due or self.has_idled(state)

    def end_round(self, state: State) -> Iterable[Event]:
        if self.system is not None and (self.faced or self.is_hunted(state)):
            from ledger.games.chrome.events.countermeasures import RoundPassed

            faced = self.faced and state.campaign.elapsed - self.faced_at < rules.ROUNDS_OVER
            due = self.due or (self.is_hunted(state) and not faced)
            yield RoundPassed(thing=self.id, system=self.system, due=due)

    def is_on_a_run(self) -> bool:
        return self.system is not None

    def participants(self) -> Iterable[int]:
        return () if self.system is None else (self.system,)

    def in_use(self, state: State) -> str | None:
        if system := self.target(state):
            return f"{self.name} is on a run in {system.name}.\nEnd it with `chrome leave`."
        return None
