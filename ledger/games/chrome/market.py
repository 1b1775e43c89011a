"""The stock systems, decks and programs."""

from dataclasses import dataclass
from typing import Literal

from ledger.games.chrome.rules import Countermeasure, Deck, Link, Program, SystemType

PresetName = Literal["lock", "home", "gadget", "cyberware", "office", "corporate", "fortress"]


@dataclass(frozen=True)
class Preset:
    such_as: str
    security: int
    layers: int
    walls: int = 0  # how many; they guard the deepest layers
    countermeasures: tuple[Countermeasure, ...] = ()
    type: SystemType = "network"


@dataclass(frozen=True)
class Ware:
    tier: str
    price: int
    availability: str
    remark: str


PRESETS: dict[PresetName, Preset] = {
    "lock": Preset("lock, camera, vending machine", 1, 1),
    "home": Preset("home network, car, till", 2, 1),
    "gadget": Preset("phone, consumer drone, smart weapon", 2, 1),
    "cyberware": Preset("someone's wireless implants", 3, 1, type="cyberware"),
    "office": Preset("office, police car, security drone", 3, 2, 1, ("tracer",)),
    "corporate": Preset("company site, bank, military vehicle", 4, 3, 1, ("tracer", "biter")),
    "fortress": Preset("ministry, central bank", 5, 4, 2, ("tracer", "biter", "black")),
}

DECKS: dict[Deck, Ware] = {
    "handset": Ware("Near", 300, "Common", "up to Security 2; Short range"),
    "field": Ware("Near", 4_000, "Restricted", ""),
    "combat": Ware("Chrome", 20_000, "Illicit", "needs either link"),
    "black": Ware("Chrome", 75_000, "Illicit", "needs a Neural Link; a crime to own"),
}
DECK_SLOTS: dict[Deck, int] = {"handset": 1, "field": 3, "combat": 4, "black": 6}
DECK_LINKS: dict[Deck, tuple[Link, ...]] = {"combat": ("datajack", "neural"), "black": ("neural",)}

PROGRAMS: dict[Program, Ware] = {
    "breaker": Ware("Near", 1_500, "Illicit", "one Trial Die fewer at a Wall"),
    "ghost": Ware("Near", 2_500, "Illicit", "absorbs the run's first point of Alert"),
    "mask": Ware("Near", 1_000, "Illicit", "the Tracer's first fix is a false one"),
    "shield": Ware("Near", 2_000, "Restricted", "3 less Strain or Wounds from one strike"),
    "sniffer": Ware("Near", 800, "Restricted", "finds a named thing with no check"),
    "scrubber": Ware("Near", 2_000, "Illicit", "-1 Alert and no log on the way out"),
    "worm": Ware("Chrome", 5_000, "Illicit", "the next run starts in its layer"),
    "hijack": Ware("Near", 3_000, "Illicit", "passive: +2 Boon Dice on a drone, vehicle or weapon"),
    "crasher": Ware("Near", 2_500, "Illicit", "stops a device or layer for some rounds; +1 Alert"),
    "scalpel": Ware("Chrome", 8_000, "Illicit", "passive: +2 Boon Dice on cyberware"),
}
