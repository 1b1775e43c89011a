"""The campaign's beginning, its sessions and its clock."""

import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator

from ledger.core import events
from ledger.errors import BadUsage, Refused
from ledger.kit.clock.later import TimeOrDate, seconds_in, seconds_until
from ledger.kit.commands import Command, FiresTriggers
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt
from ledger.kit.rights import Rights
from ledger.kit.values import CalendarDuration, Day, Moment, Name, Text


class Begin(Command):
    """The first entry of every campaign, written by `new`."""

    words = "campaign"
    example = 'new neon.campaign --title "Neon Rain" --start "2077-03-01 21:30"'

    title: Annotated[Name, Opt("The campaign's title.", "TITLE")]
    start: Annotated[Moment | None, Opt("The game's date and time at the beginning.")] = None

    def decide(self, decision: Decision) -> Iterator[Event]:
        if decision.number > 1:
            raise Refused("The campaign has begun already.\n`edit campaign` changes its title.")
        yield events.CampaignBegan(title=self.title, start=self.start)


class StartSession(FiresTriggers):
    """Start a game night, and commit to the seed of the ledger's dice."""

    words = "session start"
    example = 'session start "The vault job" --salt walrus'

    title: Annotated[Text | None, Arg("What to call it.")] = None
    salt: Annotated[
        tuple[Name, ...], Opt("A player's word to mix into the dice.", "WORD", many=True)
    ] = ()
    date: Annotated[Day | None, Opt("When it was played, for a night typed up later.")] = None

    def decide(self, decision: Decision) -> Iterator[Event]:
        campaign = decision.state.campaign
        if campaign.in_session:
            raise Refused(f"Session {campaign.session} is still open.\nEnd it with `session end`.")
        title = " ".join(self.title.split()) if self.title else None
        yield events.SessionStarted(session=campaign.session + 1, title=title, date=self.date)
        for salt in self.salt:
            yield events.Salted(salt=salt, first_draw=decision.state.position.draws + 1)
        yield from decision.mark("session start")


class Salt(Command):
    """Mix a player's word into the dice, now that the seed is committed to."""

    words = "session salt"
    rights = Rights(gives="word")
    example = "session salt walrus"

    word: Annotated[Name, Arg("Any word.")]

    def decide(self, decision: Decision) -> Iterator[Event]:
        _need_session(decision)
        if self.secret:
            raise Refused("Players need every salt to check the dice.\nLeave out --secret.")
        yield events.Salted(salt=self.word, first_draw=decision.state.position.draws + 1)


class EndSession(FiresTriggers):
    """End the game night, reveal the dice seed and print the seal."""

    words = "session end"
    example = "session end"

    def decide(self, decision: Decision) -> Iterator[Event]:
        _need_session(decision)
        yield events.SessionEnded(session=decision.state.campaign.session)
        yield from decision.mark("session end")


def _seal(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{8}){3}", text):
        raise ValueError("write a seal as it was printed")
    return text


class Renew(Command):
    """Go on from this copy of the campaign, with a new dice seed if a session is open.

    `recover` records it. Use it yourself on a copy that was made during a session, so that the
    copy and the original do not roll the same dice.
    """

    words = "session renew"
    example = "session renew"
    renews_seed = True

    without: Annotated[
        tuple[Annotated[str, AfterValidator(_seal)], ...],
        Opt("The seal of a history that is given up.", "SEAL", many=True),
    ] = ()

    def decide(self, decision: Decision) -> Iterator[Event]:
        yield events.Recovered(given_up=self.without)


def _need_session(decision: Decision) -> None:
    if not decision.state.campaign.in_session:
        raise Refused("No session is open.\n`session start` begins one.")


class Wait(FiresTriggers):
    """Move the game clock forward, and report what decayed or finished.

    Months, years and dates need a campaign with a `--start`. A month from 31 January is the last
    day of February. A pack may bring a calendar of its own.
    """

    words = "wait"
    example = "wait 1d2h"

    duration: Annotated[
        CalendarDuration | None, Arg("How long: 90s, 5m, 1d2h, 3 days, 2 weeks, 1mo, 1y.")
    ] = None
    until: Annotated[TimeOrDate | None, Opt("Wait for the next HH:MM, or for a date.", "TIME")] = (
        None
    )

    def decide(self, decision: Decision) -> Iterator[Event]:
        campaign = decision.state.campaign
        if self.until and not self.duration:
            return decision.pass_time(seconds_until(self.until, campaign, "until"))
        if self.until or not self.duration:
            raise BadUsage("wait takes either a duration or --until.", example="wait --until 06:30")
        return decision.pass_time(seconds_in(self.duration, campaign))
