"""Ending a round, and setting timers."""

from collections.abc import Iterator
from typing import Annotated, Any

from ledger.errors import BadUsage, Refused
from ledger.games.timers.events import RoundEnded, TimerPlaced, TimerSet
from ledger.games.timers.things import Timer
from ledger.kit.clock.later import TimeOrDate, seconds_in, seconds_until
from ledger.kit.commands import Create, FiresTriggers
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Opt
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN, Thing
from ledger.kit.values import CalendarDuration, Positive, Ref

__all__ = ["EndRound", "SetTimer"]


class EndRound(FiresTriggers):
    """End a round: timers count down, and what acts at its end falls due. No game time passes."""

    words = "round"
    example = "round"

    def decide(self, decision: Decision) -> Iterator[Event]:
        yield RoundEnded()
        yield from decision.mark("round")


class SetTimer(Create):
    """Set a timer that counts game time or rounds.

    One that has run out or is retired leaves `status`, and its name can be used again.
    """

    words = "timer"
    example = "timer Reinforcements --rounds 3"
    creates = Timer

    in_: Annotated[CalendarDuration | None, Opt("It runs out after so much game time.")] = None
    at: Annotated[
        TimeOrDate | None, Opt("It runs out at this date, or at the next HH:MM.", "TIME")
    ] = None
    rounds: Annotated[Positive | None, Opt("It runs out after so many rounds.")] = None
    on: Annotated[Ref | None, Opt("Show it on this thing's card.", names=Thing)] = None

    def decide(self, decision: Decision) -> Iterator[Event]:
        host, old = self._host(decision), decision.state.named(self.name)
        secret = self.secret or bool(host and host.hidden)
        if isinstance(old, Timer):
            timing = self.attributes(decision, None)
            _refuse_setting_again(old, secret or decision.secret)
            if not (secret or old.hidden or self.goes_backstage(decision)):
                decision.coming_on |= {old.id} if old.backstage else set()
            elif not old.is_unknown:
                raise Refused(
                    f"Players know the timer {old.name}, so it cannot wait backstage.\n"
                    "Add --public, choose another name, or `rename` the old one.",
                    old,
                    fields=["public"],
                )
            yield TimerSet(thing=old.id, **timing)
        else:
            yield from Create.decide(self.model_copy(update={"secret": secret}), decision)
        yield from _place(decision.state.find(self.name, Timer), host)

    def goes_backstage(self, decision: Decision) -> bool:
        host = self._host(decision)
        return super().goes_backstage(decision) or bool(host and host.backstage and not self.public)

    def attributes(self, decision: Decision, old: Timer | None) -> dict[str, Any]:
        given = [each for each in (self.in_, self.at, self.rounds) if each is not None]
        if old and not given:
            return {"rounds": old.rounds, "ends_at": old.ends_at}
        if len(given) != 1:
            raise BadUsage(
                "A timer takes one of --in, --at and --rounds.",
                fields=["in_", "at", "rounds"],
                example=self.example,
            )
        if self.rounds:
            return {"rounds": self.rounds, "ends_at": None}
        campaign = decision.state.campaign
        if self.in_:
            left = seconds_in(self.in_, campaign)
        else:
            left = seconds_until(self.at or "", campaign, "at")
        return {"rounds": None, "ends_at": decision.now + left}

    @classmethod
    def options_of(cls, thing: Timer, state: State) -> dict[str, Any]:
        """Only the name, since what an edit does not give goes on as it was."""
        return {"name": thing.name}

    @classmethod
    def options_shown(cls, thing: Timer, state: State) -> dict[str, Any]:
        return {"on": None if thing.on is None else state.name(thing.on)}

    def after_edit(self, old: Timer, new: Timer, decision: Decision) -> Iterator[Event]:
        if "on" in self.model_fields_set:
            yield from _place(new, self._host(decision))

    def _host(self, decision: Decision) -> Thing | None:
        host = None if self.on is None else decision.find(self.on, Thing)
        if host and (host.id == CAMPAIGN or isinstance(host, Timer)):
            raise Refused(f"A timer cannot be on a {host.noun}.\nLeave out --on.", fields=["on"])
        return host


def _place(timer: Timer, host: Thing | None) -> Iterator[Event]:
    if host or timer.on is not None:
        yield TimerPlaced(thing=timer.id, on=host.id if host else None)


def _refuse_setting_again(timer: Timer, secret: bool) -> None:
    if not timer.retired and (timer.rounds or timer.ends_at):
        raise Refused(
            f"The timer {timer.name} is still running.\n`edit` changes it, and `retire` stops it.",
            timer,
        )
    # Secrecy covers a thing's whole past, so a change would hide or expose its earlier runs.
    if secret != timer.hidden:
        was, will = ("public", "secret") if secret else ("secret", "public")
        way_out = "Choose another name" if secret else "Add --secret, choose another name"
        raise Refused(
            f"{timer.name} was a {was} timer, and this one would be {will}.\n"
            f"{way_out}, or `rename` the old one.",
            timer,
        )
