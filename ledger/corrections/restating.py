"""The standing history as commands that lead to the same state under today's rules."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from ledger.core.commands import Adjust, Wait
from ledger.corrections.faces import NeedsDie, faces_of, never_rolled
from ledger.corrections.older import OlderSteps
from ledger.corrections.trial import Trial, apply_all, attributes_of, ruled, same_events
from ledger.entries.entry import Step
from ledger.errors import BadUsage, Refused
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command, Create
from ledger.kit.common_events import Added, Extended
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.readings import FieldDiff, read_all, shifts
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN, Thing
from ledger.kit.wording import said
from ledger.writing.deciding import command_if_valid, decide

_REASON = "as older rules decided it"


class Restatement(NamedTuple):
    command: Command | None
    """With every die typed in. None: the adjustments alone come closer."""
    adjustments: list[Command] | None = None
    """None: the command is decided just as it was."""


class Restater:
    """Give it every standing step in turn. It follows the state as recorded, and as restated."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._older = timeline, OlderSteps(timeline)
        self._recorded, self._copy = State(timeline.registry), State(timeline.registry)
        self._games = State(timeline.registry)  # followed even where the other two need not be
        self._apart: set[int] = set()  # the things that differ between the two

    def restate(self, step: Step) -> Restatement:
        command = self._typed(step)
        apply_all((each for each in step.events[:1] if isinstance(each, Extended)), self._games)
        if command and not self._older.any:
            return Restatement(command)
        apply_all(ruled(step.events), self._recorded)
        if command and not self._apart and step not in self._older:
            apply_all(ruled(step.events), self._copy)
            return Restatement(command)
        if same := command and self._as_it_was(step, command):
            self._apart = self._differing(self._apart)
            return Restatement(same)
        # Adjustments alone tell no other story, but there is none for adding a thing, say.
        closest = min([None, command], key=lambda each: self._distance(step, each))
        trial = Trial(self._copy)
        adjustments = self._catch_up(step, closest, trial)
        self._apart = self._differing(self._in_question(step, trial))
        return Restatement(closest, adjustments)

    def differences(self) -> Iterator[str]:
        """What the commands so far do not reproduce."""
        for thing in sorted(self._apart):
            if due := _live(thing, self._recorded):
                fields = sorted({shift.field for shift in self._shifts(thing)})
                yield f"{due.name} ({', '.join(fields) or 'in what no field shows'})"

    def _typed(self, step: Step) -> Command | None:
        if not (command := command_if_valid(step, self._games.registry)):
            return None
        # On a command that adds a thing, --secret hides the thing too.
        added = (event.hidden for event in step.events[:1] if isinstance(event, Added))
        if command.secret != (secret := next(added, step.secret)):
            command = command.model_copy(update={"secret": secret})
        if secret and isinstance(command, Create):
            command = command.model_copy(update={"public": False})
        try:
            return command.with_faces(faces_of(step.dice))
        except (Refused, BadUsage):
            return None

    def _as_it_was(self, step: Step, command: Command) -> Command | None:
        """A secret correction once left public what it added."""
        for each in [command, command.model_copy(update={"secret": False})][: 1 + step.inherited]:
            trial = Trial(self._copy)
            events = self._run(step, each, trial)
            if events is not None and same_events(events, step.events, self._copy.registry):
                return each
            trial.take_back()
        return None

    def _distance(self, step: Step, command: Command | None) -> tuple[float, int]:
        """How many fields, and then attributes, would still differ after adjustments."""
        trial = Trial(self._copy)
        is_accepted = self._catch_up(step, command, trial) is not None
        things = self._differing(self._in_question(step, trial))
        fields = sum(len(self._shifts(thing)) for thing in things)
        due, found = (attributes_of(things, state) for state in (self._recorded, self._copy))
        trial.take_back()
        attributes = [key for key in due | found if due.get(key) != found.get(key)]
        fields += sum(name == "retired" for _, name in attributes)  # it shows as a field does
        return fields if is_accepted else float("inf"), len(attributes)

    def _catch_up(self, step: Step, command: Command | None, trial: Trial) -> list[Command] | None:
        """Run the command, then set what still differs. None if the command is refused."""
        if command and self._run(step, command, trial) is None:
            return None
        behind = self._recorded.campaign.elapsed - self._copy.campaign.elapsed
        done: list[Command] = [Wait(duration=behind)] if behind > 0 else []
        done = [wait for wait in done if self._run(step, wait, trial) is not None]
        for _ in range(2):  # one adjustment may disturb another field, or allow its adjustment
            for thing in sorted(self._in_question(step, trial)):
                for adjust in self._adjustments(thing):
                    if self._run(step, adjust, trial) is not None:
                        done.append(adjust)
        return done

    def _adjustments(self, thing: int) -> Iterator[Adjust]:
        """Each is worked out after the one before has run."""
        state = self._copy
        for shift in self._shifts(thing):
            if shift.before is None or shift.after is None or shift not in self._shifts(thing):
                continue
            if state.kind(state.things[thing]).field(shift.field).adjust:
                other = None if shift.other is None else self._recorded.name(shift.other)
                name, value = state.name(thing), said(shift.after, self._recorded)
                yield Adjust(name=name, field=shift.field, other=other, value=value, reason=_REASON)

    def _shifts(self, thing: int) -> list[FieldDiff]:
        now, due = (read_all(each.things.get(thing), each) for each in (self._copy, self._recorded))
        return list(shifts(now, due))

    def _run(self, step: Step, command: Command, trial: Trial) -> list[Event] | None:
        """Its events. If it is refused, the state is left as it was."""
        past = Timeline(self._timeline.history, min(step.number - 1, self._timeline.last))
        decision, alone = Decision(self._copy, step.number, past, command.secret), Trial(self._copy)
        with suppress(NeedsDie, Refused, BadUsage):
            decide(command, decision, never_rolled, lambda events: alone.watch(trial.watch(events)))
            return decision.events
        alone.take_back()
        return None

    def _in_question(self, step: Step, trial: Trial) -> set[int]:
        return {*self._apart, *step.about, *trial.things}

    def _differing(self, things: set[int]) -> set[int]:
        return {id for id in things if _live(id, self._recorded) != _live(id, self._copy)}


def secrecy_shows_in(step: Step, state: State) -> bool:
    """Whether hiding or revealing the entry changes a thing, as it does for a node."""
    things = list(filter(None, map(state.things.get, step.about)))
    readings = []
    for hidden in ([step.number], []):
        campaign = replace(state.campaign, hidden_entries=hidden, revealed_entries=[step.number])
        supposed = State(state.registry, (state.things | {CAMPAIGN: campaign}).values())
        readings.append([read_all(thing, supposed) for thing in things])
    return readings[0] != readings[1]


def _live(id: int, state: State) -> Thing | None:
    thing: Thing | None = state.things.get(id)
    return None if thing is None or thing.void else thing
