"""What is added to each kind of roll, by name. A modifier of 0 is left out."""

from ledger.games.slice import cards, rules
from ledger.games.slice.things import Host, Slicer

Modifiers = dict[str, int]


def _with_health(slicer: Slicer, others: Modifiers, mod: int) -> Modifiers:
    health = {"Fatigue": -slicer.all_fatigue, "Wounds": rules.wound_penalty(slicer.wounds)}
    return {name: by for name, by in (others | health | {"modifier": mod}).items() if by}


def of_hacking(slicer: Slicer, host: Host, mod: int = 0) -> Modifiers:
    system = {
        "security": rules.SECURITY[host.security],
        rules.ALERT_NAMES[host.alert]: rules.ALERT[host.alert],
        "damaged computer": rules.DAMAGED_COMPUTER if slicer.repair_cost else 0,
    }
    return _with_health(slicer, system, mod)


def of_step(slicer: Slicer, host: Host, card: str | None, mod: int = 0) -> Modifiers:
    modifiers = of_hacking(slicer, host, mod)
    if slicer.passcode and slicer.step in rules.PASSCODE_STEPS:
        modifiers["passcode"] = rules.PASSCODE[slicer.passcode]
    if card and cards.is_club(card):
        modifiers["Club"] = rules.CLUB
    if card and cards.is_joker(card):
        modifiers["Joker"] = rules.JOKER
    return modifiers


def of_backing_out(slicer: Slicer, mod: int = 0) -> Modifiers:
    return _with_health(slicer, {"backing out": rules.BACKING_OUT}, mod)
