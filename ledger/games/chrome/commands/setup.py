"""Adding hackers and systems, and loading programs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, get_args

from pydantic import Field

from ledger.errors import Refused
from ledger.games.chrome import consequences, market, rules
from ledger.games.chrome.commands.base import HackerCommand
from ledger.games.chrome.events.programs import ProgramsLoaded, WormSet
from ledger.games.chrome.rules import Countermeasure, Deck, Link, Program, SystemType
from ledger.games.chrome.things import Hacker, System
from ledger.kit.commands import Create, FiresTriggers
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt
from ledger.kit.state import State
from ledger.kit.values import Count
from ledger.kit.wording import count

Security = Annotated[int, Field(ge=1, le=rules.MOST_SECURITY)]
Layer = Annotated[int, Field(ge=1, le=rules.MOST_LAYERS)]

_USUAL_PRESET: dict[SystemType, market.PresetName] = {
    "network": "lock",
    "drone": "gadget",
    "vehicle": "home",
    "weapon": "gadget",
    "cyberware": "cyberware",
}


def _refuse_unfit_programs(programs: Sequence[Program], deck: Deck) -> None:
    if len(set(programs)) < len(programs):
        raise Refused("A deck holds one copy of a program.\nLeave out the repeat.")
    if len(programs) > (slots := market.DECK_SLOTS[deck]):
        raise Refused(
            f"A {rules.show_deck(deck)} holds {count(slots, 'program')}, not {len(programs)}.\n"
            "Name fewer; `chrome catalog` lists the decks."
        )


class AddHacker(Create):
    """Add a hacker, with a deck and its programs."""

    words = "chrome hacker"
    example = "chrome hacker Ines --hacking 2 --deck field --program ghost --program breaker"
    creates = Hacker

    hacking: Annotated[Count, Opt("Ranks in Hacking.", "RANKS")]
    deck: Annotated[Deck, Opt("Their deck.")]
    link: Annotated[Link, Opt("How they are wired to it.")] = "none"
    program: Annotated[
        tuple[Program, ...], Opt("A loaded program; see `chrome catalog`.", "PROGRAM", many=True)
    ] = ()

    def attributes(self, decision: Decision, old: Hacker | None) -> dict[str, Any]:
        links = market.DECK_LINKS.get(self.deck)
        if links and self.link not in links:
            raise Refused(
                f"A {rules.show_deck(self.deck)} does not work with --link {self.link}.\n"
                f"Use --link {' or '.join(links)}.",
                fields=["link"],
            )
        _refuse_unfit_programs(self.program, self.deck)
        attributes = {
            "hacking": self.hacking,
            "deck": self.deck,
            "link": self.link,
            "programs": self.program,
        }
        if old and (system := old.target(decision.state)):
            consequences.refuse_outclassed(old.name, self.deck, system.security)
            if set(self.program) != set(old.programs):
                raise Refused("Programs change only between runs.\nEnd this one first.")
        return attributes

    @classmethod
    def options_of(cls, thing: Hacker, state: State) -> dict[str, Any]:
        options = {name: getattr(thing, name) for name in ("name", "hacking", "deck", "link")}
        return options | {"program": thing.programs}


class AddSystem(Create):
    """Add a system, from a preset or from its numbers.

    Options override the preset, and countermeasures add to its own. Without --like, a network
    has Security 1, a drone, vehicle or weapon 2, and cyberware 3, each with one layer.
    """

    words = "chrome system"
    example = "chrome system Tower --like office --biter"
    creates = System

    like: Annotated[market.PresetName | None, Opt("A preset; see `chrome catalog`.")] = None
    security: Annotated[Security | None, Opt("Trial Dice of a check against it.", "1..5")] = None
    layers: Annotated[Layer | None, Opt("Successes needed to reach its centre.", "1..4")] = None
    wall: Annotated[tuple[Layer, ...], Opt("A Wall guards this layer.", "LAYER", many=True)] = ()
    tracer: Annotated[bool, Opt("It has a Tracer.")] = False
    biter: Annotated[bool, Opt("It has a Biter.")] = False
    black: Annotated[bool, Opt("It has a Black countermeasure.")] = False
    kind: Annotated[SystemType | None, Opt("What it is.")] = None

    def attributes(self, decision: Decision, old: System | None) -> dict[str, Any]:
        preset = market.PRESETS[self.like or _USUAL_PRESET[self.kind or "network"]]
        base = old if old and not self.like else preset
        security, layers = self.security or base.security, self.layers or base.layers
        if max(self.wall, default=0) > layers:
            raise Refused(
                f"A Wall cannot guard layer {max(self.wall)} of {layers}.\nGive more --layers.",
                fields=["layers"],
            )
        for hacker in map(decision.state.things.__getitem__, old.intruders if old else ()):
            consequences.refuse_outclassed(hacker.name, hacker.deck, security)
        # An edit can also take countermeasures away.
        typed = self.model_fields_set if old else set()
        return {
            "type": self.kind or base.type,
            "security": security,
            "layers": layers,
            "walls": sorted({*self.wall, *self._kept_walls(base, layers)}),
            "countermeasures": [
                each
                for each in get_args(Countermeasure)
                if getattr(self, each) or (each in base.countermeasures and each not in typed)
            ],
        }

    def _kept_walls(self, base: System | market.Preset, layers: int) -> Sequence[int]:
        if isinstance(base, market.Preset):
            return range(layers, 0, -1)[: base.walls]
        return [] if "wall" in self.model_fields_set else [n for n in base.walls if n <= layers]

    @classmethod
    def options_of(cls, thing: System, state: State) -> dict[str, Any]:
        """Only the name, so that `attributes` can tell what an edit typed from what it keeps."""
        return {"name": thing.name}

    @classmethod
    def options_shown(cls, thing: System, state: State) -> dict[str, Any]:
        numbers = {"security": thing.security, "layers": thing.layers, "wall": thing.walls}
        return numbers | {"kind": thing.type} | dict.fromkeys(thing.countermeasures, True)

    def after_edit(self, old: System, new: System, decision: Decision) -> Iterator[Event]:
        for hacker in decision.state.all(Hacker):
            if hacker.system == new.id:
                yield from consequences.move_to(hacker, new, hacker.layer)
            if hacker.worms.get(new.id, 0) > new.layers:
                yield WormSet(thing=hacker.id, system=new.id, layer=new.layers)


class Load(HackerCommand, FiresTriggers):
    """Between runs, take ten minutes to replace the deck's programs, burned ones included."""

    words = "chrome load"
    example = "chrome load Ines ghost mask scrubber"

    programs: Annotated[
        tuple[Program, ...], Arg("The whole new set; see `chrome catalog`.", "PROGRAM", many=True)
    ] = ()

    @classmethod
    def replaces(cls, state: State, given: Mapping[str, Any]) -> dict[str, Any]:
        hacker = state.named(given.get("hacker", ""))
        return {"programs": hacker.programs} if isinstance(hacker, Hacker) else {}

    def decide(self, decision: Decision) -> Iterator[Event]:
        hacker = decision.find(self.hacker, Hacker)
        hacker.refuse_if_in_use(decision.state)
        _refuse_unfit_programs(self.programs, hacker.deck)
        yield from decision.pass_time(rules.LOAD_TIME)
        yield ProgramsLoaded(thing=hacker.id, programs=self.programs)
