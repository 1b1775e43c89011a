"""Which actions a thing can take part in now. The rules are asked, with guessed arguments."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice, product
from typing import Any

from heatledger.app.catalog import Catalog, catalog_of
from ledger.entries.entry import Entry
from ledger.errors import BadUsage, Refused
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command, Create, face_options
from ledger.kit.params import Param, params_of
from ledger.kit.queries import Query
from ledger.kit.requests import Request
from ledger.kit.things import Thing
from ledger.kit.wording import fold
from ledger.syntax.parse import read_values
from ledger.syntax.words import split
from ledger.writing.dry_run import check

_RECENT_ENTRIES = 30
_TRIES = 120
_COMBINATIONS = 5_000


@dataclass(frozen=True)
class Action:
    model: type[Request]
    field: str
    """The argument that takes the thing."""
    own: bool
    """The thing is the one who acts."""
    refusal: Refused | None = None

    @property
    def asks(self) -> bool:
        needed = [param.field for param in params_of(self.model) if param.required]
        return issubclass(self.model, Query) and needed == [self.field]

    @property
    def rolls(self) -> bool:
        return issubclass(self.model, Command) and bool(face_options(self.model))


@lru_cache(maxsize=256)
def _actions_for(kind: str, catalog: Catalog) -> tuple[Action, ...]:
    """The commands of its game that take such a thing."""
    found = []
    for model in catalog.models():
        named = [param for param in params_of(model) if param.positional and param.declared.names]
        fitting = [param for param in named if _takes(param, catalog.registry.things[kind])]
        if fitting and issubclass(model, Command | Query):
            found.append(Action(model, fitting[0].field, own=fitting[0] is named[0]))
    return tuple(
        sorted(found, key=lambda action: (issubclass(action.model, Create), not action.own))
    )


def _takes(param: Param, kind: type[Thing]) -> bool:
    names = param.declared.names
    return names is not None and names is not Thing and issubclass(kind, names)


def kinds_named(param: Param) -> tuple[type[Thing], ...]:
    names = param.declared.names or ()
    return names if isinstance(names, tuple) else (names,)


@cache
def example_of(model: type[Request]) -> dict[str, Any]:
    """What the command's own example gives for each required value."""
    values, _ = read_values(model, split(model.example)[len(model.words.split()) :])
    return {p.field: values[p.field] for p in params_of(model) if p.expected and p.field in values}


class Guesser:
    """Finds arguments that the rules accept. Make a new one when the campaign changes."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._state = timeline, timeline.state()
        first = max(timeline.last - _RECENT_ENTRIES, 1)
        self._recent = list(timeline.entries(first))[::-1]
        self._involved = {
            thing: entry.number for entry in reversed(self._recent) for thing in entry.about
        }

    def actions(self, thing: Thing) -> Iterator[Action]:
        for action in _actions_for(thing.kind, catalog_of(self._state.registry)):
            _, refusal = self.guess(action.model, {action.field: thing.name})
            yield Action(action.model, action.field, action.own, refusal)

    def last_time(self, model: type[Request], given: Mapping[str, Any]) -> Entry | None:
        """The latest such command that stands and agrees with the arguments given."""
        for entry in self._recent:
            if entry.command != model.words or self._timeline.voided_by(entry.number):
                continue
            if all(_same(entry.arguments.get(field), value) for field, value in given.items()):
                return entry
        return None

    def guess(
        self, model: type[Request], given: Mapping[str, Any]
    ) -> tuple[dict[str, Any], Refused | None]:
        """Required arguments with which the rules accept it; failing that, their first refusal."""
        missing = [p for p in params_of(model) if p.required and p.field not in given]
        options = {param.field: self._candidates(model, param, given) for param in missing}
        for param in missing:
            if not options[param.field]:
                nouns = " or ".join(kind.noun for kind in kinds_named(param)) or param.name
                return {}, Refused(f"There is no {nouns} yet.")
        things = [param.field for param in missing if param.declared.names]
        open_to_choice = [field for field, each in options.items() if len(each) > 1]
        first: tuple[dict[str, Any], Refused] | None = None
        ruled_out: defaultdict[tuple[str, ...], set[tuple[Any, ...]]] = defaultdict(set)
        tries = 0
        for combination in islice(product(*options.values()), _COMBINATIONS):
            values = dict(zip(options, combination, strict=True))
            if any(_some(values, fields) in refused for fields, refused in ruled_out.items()):
                continue
            refusal = self._refusal(model, {**values, **given}, missing)
            if refusal is None:
                return values, None
            first, tries = first or (values, refusal), tries + 1
            # Trying another thing helps only in place of one at fault, if those are known.
            blameless = [f for f in things if refusal.things and values[f] not in refusal.things]
            blamed = tuple(f for f in open_to_choice if f not in blameless)
            if not blamed or tries == _TRIES:
                break
            ruled_out[blamed].add(_some(values, blamed))
        return first or ({}, None)

    def _candidates(
        self, model: type[Request], param: Param, given: Mapping[str, Any]
    ) -> list[Any]:
        entry = self.last_time(model, given)
        last = entry.arguments.get(param.field) if entry else None
        if param.declared.suggest and not param.declared.many:
            return list(param.declared.suggest(self._state, given)) or [
                example_of(model)[param.field]
            ]
        if not (param.choices or param.declared.names):
            return [example_of(model).get(param.field)]
        if param.declared.many:  # a list of one will do
            one = replace(param, declared=replace(param.declared, many=False))
            return [(each,) for each in self._candidates(model, one, given)]
        if param.choices:
            return sorted(param.choices, key=lambda choice: choice != last)
        actors = (self._state.named(name) for name in given.values() if isinstance(name, str))
        own = self._state.with_participants(actor.id for actor in actors if actor)
        things = [t for kind in kinds_named(param) for t in self._state.all(kind) if not t.retired]
        likely = param.declared.likely(self._state, given) if param.declared.likely else ()
        things.sort(key=lambda t: (-self._involved.get(t.id, 0), -t.id))
        things.sort(key=lambda t: (t not in likely, not _same(t.name, last), t.id in own))
        return [thing.name for thing in things]

    def _refusal(
        self, model: type[Request], values: dict[str, Any], missing: list[Param]
    ) -> Refused | None:
        """None also when the refusal is only about something that a form would ask for."""
        if not issubclass(model, Command):
            return None
        try:
            check(model.model_validate(values), self._timeline)
        except BadUsage:
            return None
        except Refused as error:
            made_up = [values[p.field] for p in missing if p.spelling.metavar == "NAME"]
            invented = any(w in error.things and not self._state.named(w) for w in made_up)
            return None if invented or error.fields else error
        return None


def _same(one: Any, other: Any) -> bool:
    """A name is stored as it was typed, in any case."""
    return fold(str(one)) == fold(str(other))


def _some(values: Mapping[str, Any], fields: tuple[str, ...]) -> tuple[Any, ...]:
    return tuple(map(values.__getitem__, fields))
