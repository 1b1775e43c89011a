"""A deck's programs."""

from collections.abc import Container

from ledger.games.chrome.rules import SHIELD, Program, show_rounds
from ledger.games.chrome.things import Hacker
from ledger.kit.events import Event, Id
from ledger.kit.state import State
from ledger.kit.wording import Wording

_EFFECTS: dict[Program, str] = {
    "breaker": "takes a Trial Die off the Wall",
    "ghost": "absorbs a point of Alert",
    "mask": "is what the Tracer finds",
    "shield": f"holds off {SHIELD} points",
    "sniffer": "finds its mark with no check",
    "scrubber": "erases the system's log of the run",
    "worm": "digs in",
    "crasher": "shuts its mark down for {rounds}",
}
_TELLTALES = ("breaker", "ghost")
"""Their use gives away a Wall, or a rise of Alert."""


class ProgramsLoaded(Event, tag="chrome.programs_loaded"):
    programs: tuple[Program, ...]

    shows = ("boon",)
    rule = "Loading takes ten minutes between runs, and restores burned programs."
    in_story = "setup"

    def apply(self, state: State) -> None:
        hacker: Hacker = state.things[self.thing]
        hacker.programs, hacker.burned = list(self.programs), []

    def tell(self, say: Wording) -> str:
        return f"{say.name(self.thing)} loads {', '.join(self.programs).title() or 'no programs'}."


class ProgramUsed(Event, tag="chrome.program_used"):
    system: Id
    program: Program
    text: str | None = None
    successes: int | None = None

    shows = ()
    rule = "A program that is not passive works once in a run."
    in_story = "detail"

    def apply(self, state: State) -> None:
        hacker: Hacker = state.things[self.thing]
        if hacker.system is not None:  # Scrubber works as the run closes
            hacker.spent.append(self.program)

    def tell(self, say: Wording) -> str:
        effect = _EFFECTS[self.program].format(rounds=show_rounds(self.successes))
        words = f"{say.name(self.thing)}'s {self.program.title()} {effect}"
        return words + (f": {self.text}" if self.text else ".")

    def is_own(self, public: Container[int]) -> bool:
        return self.text is None and self.program not in _TELLTALES


class ProgramBurned(Event, tag="chrome.program_burned"):
    program: Program

    shows = ("boon",)
    rule = "Biter burns a program of a hacker with no link. It does nothing until loaded again."
    in_story = "sentence"

    def apply(self, state: State) -> None:
        state.things[self.thing].burned.append(self.program)

    def tell(self, say: Wording) -> str:
        return f"Biter burns {say.name(self.thing)}'s {self.program.title()}."


class WormSet(Event, tag="chrome.worm_set"):
    system: Id
    layer: int  # 0: it is gone

    shows = resets = ("worm",)
    rule = "A Worm starts one run in its layer: its owner's next, or an ally's before that."
    joins = True

    def apply(self, state: State) -> None:
        worms: dict[int, int] = state.things[self.thing].worms
        if self.layer:
            worms[self.system] = self.layer
        else:
            worms.pop(self.system, None)

    def tell(self, say: Wording) -> str:
        if not self.layer:
            return f"The Worm in {say.name(self.system)} is gone."
        return (
            f"{say.name(self.thing)}'s next run on {say.name(self.system)} starts in layer "
            f"{self.layer}, unless an ally uses the Worm first."
        )
