"""Changing one step of the standing history, and deciding every later one again."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec import Raw
from msgspec.structs import replace

from ledger.core.commands.secrets import hide_what_is_new
from ledger.core.events import VisibilitySet
from ledger.corrections.faces import KeptDice, NeedsDie, faces_of, never_rolled, with_typed_faces
from ledger.corrections.older import OlderSteps, still_fits
from ledger.corrections.trial import Trial, apply_all, ruled, same_events
from ledger.entries.codec import serialize
from ledger.entries.entry import ChangeOfStep, Revision, Step
from ledger.errors import BadUsage, Refused
from ledger.history import snapshot
from ledger.history.timeline import CORRECTIONS, Timeline
from ledger.kit.commands import Command, face_options
from ledger.kit.common_events import Added
from ledger.kit.decision import Decision
from ledger.kit.dice import Die, Source
from ledger.kit.events import Event
from ledger.kit.state import State
from ledger.progress import report
from ledger.writing.deciding import Watch, as_step, command_of, decide, happen, model_of

_STEPS_BETWEEN_COMPARISONS = 256
_IN_OWN_WORDS = ("note", "adjust", "rename")


def standing_step(past: Timeline, ref: str | int) -> Step:
    number = past.resolve(ref)
    step = past.step(number)
    if number == 1:
        raise Refused("That entry began the campaign.\n`edit campaign` changes its title or date.")
    if past.voided_by(number) or (isinstance(step, Revision) and step.change == "dropped"):
        raise Refused(f"Entry {number} does not stand.\nName one that is neither void nor dropped.")
    if step.command.startswith("dispute"):
        raise Refused(f"Entry {number} belongs to a dispute, and stays as it was said.")
    if past.entry(number).bookkeeping:
        raise Refused(f"Entry {number} records a refusal, and stays as it is.")
    if step.command in CORRECTIONS:
        raise Refused(f"Entry {number} is a correction.\nName the entry that it corrected.")
    return step


class Rewrite:
    """Two states side by side: what the standing history led to, and what it now leads to."""

    def __init__(self, decision: Decision, target: Step) -> None:
        self._decision, self._past = decision, decision.past
        self.start = self._past.place_of(target.number)
        first = self._unrevised_until(self.start)
        self.state = self._past.history.state_at(first - 1)
        self._steps: Iterator[Step] = self._past.standing(first)
        for step in self._steps:
            if step.number == target.number:
                break
            apply_all(step.events, self.state)
        self._frozen, self._passed = snapshot.freeze(self.state), list[Event]()
        self.target = target
        self.revisions: list[Revision] = []
        self.redecided: dict[int, Raw] = {}
        self.unused: dict[int, list[Die]] = {}
        self.under_newer_rules: set[int] = set()
        """Later steps that change, and that today's rules would have decided otherwise anyway."""
        self._older = OlderSteps(self._past)

    @cached_property
    def _old(self) -> State:
        """Most rerolls have no later step, and never need it."""
        old = snapshot.thaw(self._frozen, self.state.base)
        apply_all(self._passed, old)
        return old

    def _unrevised_until(self, first: int) -> int:
        """An entry before which no later rewrite cuts in, so that the stored state there holds."""
        while earlier := self._past.rewrites(first, first - 1):
            first = min(start for _, start in earlier)
        return first

    def fresh_die(self, name: str, sides: int, without: Collection[int]) -> Die:
        """A die that the correction itself rolls."""
        self._decision.knows_secret = self._inner.knows_secret or not self._inner.provable
        self._decision.dice.roll(name, sides, without)
        return self._decision.dice.rolled[-1]

    def attempt(
        self, command: Command, like: Step, source: Source, change: ChangeOfStep
    ) -> Revision:
        """Decide a command in the place of `like`, on the new state."""
        return self._attempt(command, like, source, change, self.state, iter)

    def _attempt(
        self,
        command: Command,
        like: Step,
        source: Source,
        change: ChangeOfStep,
        state: State,
        watch: Watch,
    ) -> Revision:
        earlier = Timeline(self._past.history, min(like.number - 1, self._past.last))
        was_secret = like.inherited and change != "inserted"
        secret = command.secret or was_secret or (change != "redecided" and self._decision.secret)
        decision = self._inner = Decision(state, like.number, earlier, secret)
        decision.replaces = () if change == "inserted" else like.events
        decide(command, decision, source, watch)
        if decision.secret:
            happen(watch(_keeping_words_back(decision)), decision)
        decision.events = ruled(decision.events)
        typed = command.with_faces(faces_of(decision.dice.rolled, table_only=True))
        return as_step(Revision, like.id, typed, decision, change=change)

    def record(self, revision: Revision, original: Step, unused: Sequence[Die] = ()) -> None:
        _refuse_moving_sessions(revision, original)
        if revision.change == "redecided":
            self.redecided[revision.number] = Raw(serialize(revision))
        else:
            self.revisions.append(revision)
        retyped = {die.name for die in revision.dice if die.is_placed}
        if unused := [die for die in unused if die.name not in retyped]:
            self.unused[revision.number] = unused

    def drop(self, step: Step) -> None:
        self.record(_revised(step, "dropped", dice=[], events=[]), step, step.dice)

    def decide_the_rest(
        self,
        with_target: bool = False,
        supplies: Mapping[int, Sequence[str]] | None = None,
        drops: Collection[int] = (),
    ) -> State:
        """Returns the state at the end."""
        add = "In a retcon, add" if supplies is None else "Add"
        supplies = supplies or {}
        waiting = {*supplies, *drops}

        def take(step: Step) -> None:
            waiting.discard(step.number)
            if step.number in drops:
                self.drop(step)
            else:
                self._redecide(step, supplies.get(step.number, ()), add)
            apply_all(step.events, self._old)

        if with_target:
            take(self.target)
        else:
            self._passed = self.target.events
        for done, step in enumerate(self._steps):
            if done.bit_count() == 1 or not done % _STEPS_BETWEEN_COMPARISONS:
                report("Deciding again", step.number, self._past.last)
                if not waiting and self.state.things == self._old.things:
                    return self._decision.state
            take(step)
        if waiting:
            raise Refused(f"Entry {min(waiting)} is not a later entry that stands.")
        return self.state

    def _redecide(self, step: Step, supplied: Sequence[str], add: str) -> None:
        """`add` opens a refusal's way out: only a retcon has the options that it names."""
        supply = f'--supply {step.number} "--{{}} {{}}FACE"'
        try:
            if not (step in self._older and self._keep_recorded(step, supplied)):
                revision, unused = self._again(step, self.state, supplied)
                is_as_typed = self._asked(revision) == self._asked(step)
                is_as_typed &= step.secret or not revision.secret
                if not (is_as_typed and self._agree(revision, step)):
                    self.record(revision, step, unused)
        except NeedsDie as need:
            name, _, place = need.args[0].partition(" ")
            kept = "_," * sum(die.is_placed for die in self._inner.dice.rolled if place)
            raise Refused(
                f"Entry {step.number} ({step.command}) would need a {name} d{need.args[1]} that "
                "was never rolled.\n"
                f"{add} {supply.format(name, kept)} or --also-drop {step.number}."
            ) from None
        except (Refused, BadUsage) as error:
            other = f" or {supply.format('DIE', '')}" if error.code == "bad-face" else ""
            newer = " under today's rules" if step.number in self.under_newer_rules else ""
            raise Refused(
                f"Entry {step.number} ({step.command}) would be impossible{newer}: {error.cause}\n"
                f"{add} --also-drop {step.number}{other}."
            ) from None

    def _again(
        self, step: Step, state: State, supplied: Sequence[str] = (), watch: Watch = iter
    ) -> tuple[Revision, list[Die]]:
        """The step by today's rules, on the old or the new state, and the dice left over."""
        if not model_of(step.command, state.registry) and self._old.registry is not state.registry:
            raise Refused(f"There would be no command {step.command!r}.")
        command = command_of(step, state.registry)
        command = with_typed_faces(command, supplied) if supplied else command.with_faces({})
        if state is self.state:
            command = command.with_names(self._new_name, state.registry)
            if step.command in _IN_OWN_WORDS and self._was_preparation(step):
                step = replace(step, inherited=True)
        dice = KeptDice(step.dice, never_rolled)
        return self._attempt(command, step, dice, "redecided", state, watch), dice.unused

    def _was_preparation(self, step: Step) -> bool:
        """It was written about a backstage thing, which the correction brings on before it."""
        things = ((self._old.things.get(id), self.state.things.get(id)) for id in step.about)
        return any(
            old and new and old.backstage and new.unseen_past and not new.is_unknown
            for old, new in things
        )

    def _keep_recorded(self, step: Step, supplied: Sequence[str]) -> bool:
        """Where today's rules give the same on both states, the correction does not touch the
        step. Its recorded events then stand, whatever today's rules would have given."""
        then = self._on_trial(step, self._old)
        if then and self._agree(then, step):
            return False
        now = self._on_trial(step, self.state)
        is_untouched = self._agree(then, now) if then and now else then is now
        if supplied or not (is_untouched and still_fits(step, now, self._old, self.state)):
            self.under_newer_rules.add(step.number)
            return False
        if then and now and then.arguments != now.arguments:  # a thing has another name
            self.record(_revised(step, "redecided", arguments=now.arguments), step)
        apply_all(ruled(step.events), self.state)
        return True

    def _on_trial(self, step: Step, state: State) -> Revision | None:
        """None if today's rules do not allow it. The state is left as it was."""
        trial = Trial(state)
        try:
            return self._again(step, state, watch=trial.watch)[0]
        except (NeedsDie, Refused, BadUsage):
            return None
        finally:
            trial.take_back()

    def _asked(self, step: Step) -> dict[str, Any]:
        """Without its faces, which have several spellings. The dice say whether they differ."""
        model = model_of(step.command, self.state.registry)
        faces = [field for field, _, _ in face_options(model)] if model else []
        return {field: value for field, value in step.arguments.items() if field not in faces}

    def _agree(self, one: Step, other: Step) -> bool:
        is_same_try = one.dice == other.dice and one.session == other.session
        return is_same_try and same_events(one.events, other.events, self.state.registry)

    def _new_name(self, name: str) -> str:
        """Later entries follow the thing they named, whatever it is now called."""
        named = self._old.named(name)
        now = self.state.things.get(named.id) if named else None
        if named and (not now or now.void) and not self.state.named(name):
            raise Refused(f"{named.name} would not exist.")
        return now.name if named and now and now.name != named.name else name


def _keeping_words_back(decision: Decision) -> Iterator[Event]:
    """A known thing that a secret correction adds anew stays known, but not its new words."""
    state = decision.state
    match decision.replaces, decision.events:
        case [Added() as old, *rest], [Added(hidden=False) as new, *_] if old.kind == new.kind:
            thing = state.things[new.thing]
            fields = {field.name for field in state.kind(thing).fields}
            # What an earlier correction kept back stays so.
            yield from (e for e in rest if isinstance(e, VisibilitySet) and e.field in fields)
            yield from hide_what_is_new(old.built(state), thing, state)


def _refuse_moving_sessions(revision: Revision, original: Step) -> None:
    """A session's bounds and salts are what its seed, seal and posted log were made on."""
    new = None if revision.change == "dropped" else revision
    old = None if revision.change == "inserted" else original
    was, will = (
        (step.command, step.arguments.get("word")) if step and "session " in step.command else None
        for step in (old, new)
    )
    salts = [step.arguments.get("salt") for step in (old, new) if step]
    renumbered = old and new and old.session != new.session
    if was != will or renumbered or (new and salts[-1] and salts[0] != salts[-1]):
        raise Refused(
            "A retcon cannot move or renumber a session, nor change its salts.\n"
            "It can give `session start` another title."
        )


def _revised(step: Step, change: ChangeOfStep, **fields: Any) -> Revision:
    kept = {field: getattr(step, field) for field in Step.__struct_fields__}
    kept["events"] = ruled(step.events)
    return Revision(**kept | fields, change=change)
