"""One action, firing or reading while it runs: its names, what it has read, and what is left of
its steps. It changes no state: what it sets waits in `changed` until its events are applied."""

import ast
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ledger import limits as ledger_limits
from ledger.errors import Refused
from ledger.games.packs import limits
from ledger.games.packs.events import Concluded, FieldSet, PackEvent
from ledger.games.packs.format.mistakes import Mistake, unknown
from ledger.games.packs.steps import values
from ledger.games.packs.steps.code import Code
from ledger.games.packs.steps.flows import ANY, Owners
from ledger.games.packs.things import PackThing
from ledger.kit.game import Link, Read, Reading
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN

if TYPE_CHECKING:
    from ledger.games.packs.playing.rulebook import FieldRule, Rulebook
    from ledger.games.packs.playing.runs import Run


class Frame:
    names: dict[str, Any]
    subject: int
    """The actor, or the thing whose trigger it is."""
    place: str
    call: str
    """Where it is, and the latest call there. Together they place a die."""
    is_action = False
    knows_secret = False
    hides_dice = False
    """It knows a secret, or has rolled a die that may go into one."""
    outcome: PackEvent | None = None

    def __init__(self, book: "Rulebook", state: State, run: "Run | None" = None) -> None:
        """Without a run it can only read."""
        self.book, self.state, self._run = book, state, run
        self._decision = run.decision if run else None  # kept while a formula only reads
        self.changed: dict[int, dict[str, Reading]] = run.changed if run else {}
        self.steps_left = limits.STEPS_PER_RULE if run else limits.STEPS_PER_READING
        self.reads: dict[Read, None] = {}
        self.names, self.line, self.subject, self.place, self.call = {}, 0, CAMPAIGN, "", ""
        self._has_opened = False
        self._depth = self._reported = 0

    @property
    def run(self) -> "Run":
        if not self._run:
            raise Mistake("A condition, a bound or a worked-out field only reads.")
        return self._run

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise Mistake("This takes more steps than a pack may.")

    def perform(self, code: Code, names: dict[str, Any] | None = None) -> Any:
        """What it returns. With `names`, it sees no others. A mistake refuses the command."""
        outer, line, depth = self.names, self.line, self._depth
        try:
            if names is not None:
                if depth >= limits.CALL_DEPTH:
                    raise Mistake(f"Functions and worked-out fields go at most {depth} deep.")
                self.names, self._depth = names, depth + 1
            else:
                self._rule = code, outer
            returned = code.run(self)
        except Mistake as mistake:
            raise self.book.refusal(mistake.cause, mistake.line or self.line) from None
        if names is not None:
            self.names, self.line, self._depth = outer, line, depth
        return returned and returned[0]

    def about(self, thing: PackThing, code: Code) -> Any:
        """The value of an expression about `self`."""
        run, self._run = self._run, None
        result = self.perform(code, {"self": thing})
        self._run = run
        return result

    def call_function(self, name: str, given: list[Any]) -> Any:
        if not (function := self.book.functions.get(name)):
            raise unknown("There is no function", name, self.book.functions)
        takes, code = function
        if len(given) != len(takes):
            raise Mistake(f"{name} takes {len(takes)} values, and this gives {len(given)}.")
        outer, self.place = self.place, f"{self.place}:{self.call}"
        result = self.perform(code, dict(zip(takes, given)))  # noqa: B905 (a keyword is slow)
        self.place = outer
        return result

    def note(self, thing: PackThing, field: str = "") -> PackThing:
        self.reads[thing.id, field] = None
        if (thing.hidden or thing.backstage or thing.hidden_fields) and self._decision:
            self.knows_secret |= self._decision.is_unknown(thing) or field in thing.hidden_fields
            self.hides_dice |= self.knows_secret
        return thing

    def foresee(self, roll: ast.AST) -> None:
        """The fields that it may go into count as read. No step's course rests on them yet."""
        knew, (rule, names) = self.knows_secret, self._rule
        for owners, keys in self.book.flows(rule).of_rolls.get(roll, {}).items():
            for thing in self._reached(owners, names):
                fields = self.book.kinds[thing.kind].fields
                for key in fields if ANY in keys else filter(fields.__contains__, keys):
                    self.note(thing, fields[key].name)
        self.knows_secret = knew

    def _reached(self, owners: Owners, names: dict[str, Any]) -> Iterable[PackThing]:
        """`names` are the rule's own, which a function does not see."""
        waiting = [each.get(name) for name in owners.names for each in (names, self.names)]
        found: dict[int, PackThing] = {}
        for kind in self.book.kinds.values() if owners.kinds else ():
            if ANY in owners.kinds or kind.key in owners.kinds:
                waiting += [each for each in self.state.all(kind.thing) if not each.retired]
        for value in waiting:
            if type(value) is list:
                waiting += value
            elif isinstance(value, PackThing) and value.id not in found:
                found[value.id] = value
                waiting += self._followed(value, owners.links) if owners.links else ()
        self.spend(len(waiting))
        return found.values()

    def _followed(self, thing: PackThing, links: tuple[str, ...]) -> Iterator[PackThing | None]:
        """A worked-out field may give a thing, by way of any link."""
        fields = self.book.kinds[thing.kind].fields
        is_any = ANY in links or any(fields[key].formula for key in links if key in fields)
        for rule in fields.values() if is_any else filter(None, map(fields.get, links)):
            if rule.kind:
                link = self.changed.get(thing.id, thing.values).get(rule.name)
                self.note(thing, rule.name)
                if isinstance(link, Link) and link.thing:
                    yield self.state.things.get(link.thing)

    def _linked(self, thing: PackThing) -> PackThing:
        """An action brings it on, unless that would tell which way a hidden value sent it."""
        if self._decision and self.is_action and not self.knows_secret:
            self._decision.bring_on(thing)
        return self.note(thing)

    def get(self, thing: object, name: object) -> Any:
        thing, rule = self._field(thing, name)
        self.note(thing, rule.name)
        if rule.formula:
            return self.about(thing, rule.formula)
        value = self.changed.get(thing.id, thing.values).get(rule.name, rule.start)
        if type(value) is Link:
            return self._linked(self.state.things[value.thing]) if value.thing else None
        return value

    def set(self, thing: object, name: object, value: object) -> None:
        thing, rule = self._field(thing, name)
        to = self._fitted(thing, rule, value)
        if to != (was := self.changed.get(thing.id, thing.values).get(rule.name, rule.start)):
            self.emit(FieldSet, thing.id, field=rule.name, was=was, to=to, quiet=rule.is_quiet)
            self.run.change(thing)[rule.name] = to

    def most(self, thing: PackThing, rule: "FieldRule") -> int | None:
        if not isinstance(rule.most, Code):
            return rule.most
        if not isinstance(most := self.about(thing, rule.most), int):
            raise self.book.refusal(
                f"A bound is a number, not {values.sort_of(most)}.", rule.most.line
            )
        return int(most)

    def _field(self, thing: object, name: object) -> tuple[PackThing, "FieldRule"]:
        if not isinstance(thing, PackThing):
            raise Mistake(f"This is {values.sort_of(thing)}, which has no {str(name)[:40]}.")
        fields = self.book.kinds[thing.kind].fields
        if (rule := fields.get(name) if isinstance(name, str) else None) is None:
            raise unknown(f"A {thing.noun} has no field", values.text(name), fields)
        if thing.hidden_fields and self.state.is_partial and rule.name in thing.hidden_fields:
            raise LookupError(rule.name)
        return thing, rule

    def _fitted(self, thing: PackThing, rule: "FieldRule", value: object) -> Reading:
        match rule.sort:
            case "number":
                most = self.most(thing, rule)
                to = int(values.number(value))
                to = max(to if most is None else min(to, most), rule.least)
                if to > ledger_limits.NUMBER:
                    raise Mistake(f"A field holds at most {ledger_limits.NUMBER:,}.")
                return to
            case "word" if values.text(value) not in rule.choices:
                raise unknown(f"{rule.name} cannot be", str(value), rule.choices)
            case "word" | "text":
                self.spend(len(values.text(value)))
                return str(value)
            case "link" if value is None:
                return Link()
            case "link" if isinstance(value, PackThing) and value.kind == rule.kind:
                return Link(value.id)
            case "link":
                raise Mistake(f"{rule.name} cannot link to {values.sort_of(value)}.")
        raise Mistake(f"{rule.name} is worked out, and cannot be set.")

    def emit(self, event: type[PackEvent], thing: int | None = None, **fields: Any) -> PackEvent:
        """An outcome is told whatever was read, so it leaves the reads to the next event."""
        run, opens = self.run, not self._has_opened
        self.steps_left -= 10
        if event is not Concluded:
            if len(self.reads) > self._reported:
                fields["reads"] = tuple(self.reads)[self._reported :]
                self._reported = len(self.reads)
            fields["opens"], self._has_opened = opens, True
        if run.falls_due:
            fields["falls_due"] = True
            fields["at"] = run.at if opens or event is Concluded else None
        made = event(thing=self.subject if thing is None else thing, line=self.line, **fields)
        run.events.append(made)
        return made


def reading_of(thing: PackThing, name: str, state: State) -> tuple[Reading | None, list[Read]]:
    """A field as it is shown, and what that takes reading. None: the rules here lack it."""
    rules = thing.rules(state)
    if not (rule := rules.by_spelling.get(name)):
        return None, []
    frame = Frame(rules.book, state)
    try:
        value = frame.get(thing, rule.key)
        if rule.sort == "link" or isinstance(value, PackThing):
            return Link(value.id if value else 0), [*frame.reads]
        shown = int(value) if isinstance(value, int) else values.shown(value, frame)
    except (Refused, Mistake):  # such as an empty link. A card is still shown
        shown = "unknown"
    return shown, [*frame.reads]
