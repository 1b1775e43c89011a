"""What can be read of slicers and hosts, and how `status` shows them."""

from collections.abc import Iterator
from typing import get_args

from ledger.games.slice import adjustments, cards, modifiers, rules
from ledger.games.slice.events.rolls import show_step
from ledger.games.slice.events.runs import AlertChanged, TokensChanged
from ledger.games.slice.things import Host, Slicer
from ledger.kit.game import YES_NO, Field, Kind, Row, Tone
from ledger.kit.state import State
from ledger.kit.wording import Wording, show_modifiers

_OUTCOME_TONE: dict[str, Tone] = {
    "flawless": "good",
    "success": "good",
    "failure": "warning",
    "ejected": "danger",
}
_ALERT_TONE: dict[str, Tone] = {"none": "good", "alert": "warning", "high": "danger"}


def _next_modifiers(slicer: Slicer, state: State) -> modifiers.Modifiers:
    if not slicer.connected:
        return {}
    return modifiers.of_step(slicer, slicer.own_host(state), slicer.card)


def _what_comes_next(slicer: Slicer) -> str:
    if not slicer.step:
        return "stay in for another change, or disconnect" if slicer.may_stay else "disconnect"
    if slicer.card:
        return f"roll {show_step(slicer.step)} on {cards.show(slicer.card)}"
    return f"draw a card for {show_step(slicer.step)}"


def _run_rows(slicer: Slicer, state: State) -> Iterator[Row]:
    host = () if slicer.host is None else (slicer.host,)
    tone = _OUTCOME_TONE.get(slicer.outcome, "plain")
    is_on, gist = bool(slicer.step), "on a run" if slicer.step else ""
    yield Row("Run", slicer.outcome, ("outcome",), tone=tone, loose_end=is_on, gist=gist)
    if slicer.outcome != "none" or slicer.tokens:
        text = f"{slicer.tokens} of {rules.TOKENS_NEEDED}"
        gauge = slicer.tokens, rules.TOKENS_NEEDED
        yield Row("Tokens", text, ("tokens",), gauge=gauge, gist=None if is_on else "")
    if not slicer.connected:
        return
    passcode = f", with a {slicer.passcode} passcode" if slicer.passcode else ""
    text = slicer.own_host(state).name + passcode
    gist = f"connected to {slicer.own_host(state).name}"
    yield Row("Connected", text, ("connected",), host, loose_end=True, gist=gist)
    if slicer.goal:
        yield Row("Goal", slicer.goal, ("connected",), host)
    if slicer.step and slicer.wiped:
        yield Row("Datastore", "wiped", ("outcome",), host, tone="danger")
    yield Row("Next", _what_comes_next(slicer), ("step", "card", "outcome", "connected"))
    if slicer.card or slicer.may_stay:
        parts = _next_modifiers(slicer, state)
        sums = f" at {sum(parts.values()):+} ({show_modifiers(parts)})" if parts else ""
        yield Row("Roll", slicer.show_dice(slicer.hacking) + sums, ("modifier",), host, watch=True)
    if slicer.needs_vigor_to_leave:
        yield Row("Leaving", "needs a Vigor roll", ("card", "step"), tone="warning")


def _track_row(label: str, text: str, fields: tuple[str, ...], level: int, full: int) -> Row:
    out = level >= full
    return Row(
        label,
        f"{level} of {full}{text}" + (", incapacitated" if out else ""),
        fields,
        gauge=(level, full),
        tone="danger" if level >= full - 1 else "warning",
        watch=level >= full - 1,
        loose_end=True,
    )


def _slicer_rows(slicer: Slicer, state: State) -> Iterator[Row]:
    yield from _run_rows(slicer, state)
    if slicer.all_fatigue:
        part = f", {slicer.slicing_fatigue} from slicing" if slicer.slicing_fatigue else ""
        fields = ("fatigue", "slicing-fatigue")
        yield _track_row("Fatigue", part, fields, slicer.all_fatigue, rules.FATIGUE_TRACK)
    if slicer.wounds:
        yield _track_row("Wounds", "", ("wounds", "extra"), slicer.wounds, slicer.wound_track)
    if slicer.traced:
        yield Row("Traced", "security has the location", ("traced",), tone="danger", loose_end=True)
    if slicer.repair_cost:
        text = f"damaged ({rules.DAMAGED_COMPUTER}), {slicer.repair_cost} credits to repair"
        yield Row("Computer", text, ("repair-cost",), tone="warning", loose_end=True)


def _describe_slicer(slicer: Slicer, say: Wording) -> str:
    hacking = rules.show_trait(slicer.hacking, slicer.hacking_bonus)
    vigor = rules.show_trait(slicer.vigor, slicer.vigor_bonus)
    return f"Hacking {hacking}, Vigor {vigor}" + ", an Extra" * slicer.extra


SLICER = Kind(
    Slicer,
    (
        Field("connected", adjustments.connected, YES_NO),
        Field("step", adjustments.step, most=rules.LAST_STEP),
        Field(
            "card",
            adjustments.card,
            ("none", *map(str.lower, cards.DECK)),
            read=lambda s, _: (s.card or "none").lower(),
        ),
        Field("tokens", TokensChanged.adjust, charted=True),
        Field("outcome", adjustments.outcome, get_args(rules.Outcome)),
        Field("fatigue", adjustments.fatigue, most=rules.FATIGUE_TRACK),
        Field("slicing-fatigue", adjustments.slicing_fatigue, most=rules.FATIGUE_TRACK),
        Field("wounds", adjustments.wounds),
        Field("traced", adjustments.traced, YES_NO),
        Field("repair-cost", adjustments.repair_cost),
        Field(
            "modifier",
            read=lambda slicer, state: sum(_next_modifiers(slicer, state).values()),
            follows=(
                *("connected", "step", "card"),
                *("fatigue", "slicing-fatigue", "wounds", "repair-cost"),
            ),
            follows_participants=("alert",),
            gm_only=True,
        ),
    ),
    _describe_slicer,
    _slicer_rows,
    minor=("connected", "step", "card", "modifier"),
    settings=("hacking", "vigor", "extra"),
)


def _describe_host(host: Host, say: Wording) -> str:
    droid = ", droid countermeasures" if host.droid else ""
    return f"{host.security} security ({rules.SECURITY[host.security]}){droid}"


def _host_rows(host: Host, state: State) -> Iterator[Row]:
    penalty, level = rules.ALERT[host.alert], "raised" if host.alert == "alert" else host.alert
    yield Row(
        "Alert",
        f"{level} ({penalty}), until it is reset" if penalty else level,
        ("alert",),
        gauge=(-penalty, len(rules.ALERT) - 1),
        tone=_ALERT_TONE[host.alert],
        loose_end=bool(penalty),
        gist=f"on {rules.ALERT_NAMES[host.alert]}" if penalty else "no alert",
    )


HOST = Kind(
    Host,
    (Field("alert", AlertChanged.adjust, tuple(rules.ALERT)),),
    _describe_host,
    _host_rows,
    settings=("security", "droid"),
)
