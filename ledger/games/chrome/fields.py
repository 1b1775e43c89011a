"""What can be read of hackers and systems."""

from functools import partial
from typing import get_args

from ledger.games.chrome import adjustments, rules, status
from ledger.games.chrome.events.countermeasures import Strained, Wounded
from ledger.games.chrome.things import Hacker, System
from ledger.kit.game import YES_NO, Field, Kind, yes_no

HACKER = Kind(
    Hacker,
    (
        Field("in", adjustments.inside, YES_NO, read=lambda hacker, _: yes_no(hacker.system)),
        Field("layer", adjustments.layer, most=rules.MOST_LAYERS),
        Field("due", adjustments.due, YES_NO, follows_participants=("alert",)),
        Field("lockout", adjustments.lockout, YES_NO, follows=("in",)),
        Field("trace", adjustments.trace, most=rules.TRACE_TO_LOCATE, follows=("located",)),
        Field("located", adjustments.located, YES_NO, follows=("trace",)),
        Field("strain", Strained.adjust),
        Field("wounds", Wounded.adjust),
        Field(
            "trial",
            read=Hacker.trial,
            follows=("in", "layer"),
            follows_participants=("security", "wall"),
        ),
        Field(
            "boon",
            read=Hacker.boon,
            follows=("in", "deck", "program"),
            follows_participants=("kind",),
        ),
        Field(
            "bane",
            read=Hacker.bane,
            follows=("in", "deck", "link"),
            follows_participants=("alert",),
        ),
        Field(
            "worm",
            adjustments.worm,
            read=lambda hacker, _, system: hacker.worms.get(system, 0),
            most=rules.MOST_LAYERS,
            other=System,
            others=lambda hacker: hacker.worms,
        ),
    ),
    status.describe_hacker,
    status.hacker_rows,
    minor=("in", "layer", "due", "located", "trial", "boon", "bane", "worm"),
    settings=("hacking", "deck", "link", "program"),
)


def _effect(name: rules.Effect) -> Field:
    return Field(
        name, partial(adjustments.effect, name), read=lambda system, _: system.rounds_left(name)
    )


SYSTEM = Kind(
    System,
    (
        Field("alert", adjustments.alert, most=rules.LOCKED, charted=True),
        Field("state", read=lambda system, _: rules.ALERT_STATES[system.alert], follows=("alert",)),
        Field("security", adjustments.security, least=1, most=rules.MOST_SECURITY),
        *map(_effect, get_args(rules.Effect)),
    ),
    status.describe_system,
    status.system_rows,
    minor=get_args(rules.Effect),
    settings=("layers", "wall", "tracer", "biter", "black", "kind"),
)
