"""The form of a request, as it is filled in."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from inspect import getdoc
from typing import Any

from heatledger.app.files.paths import takes_a_path
from heatledger.app.language.offers import offers
from heatledger.app.language.possible import Guesser
from heatledger.web.forms.controls import (
    Control,
    Entered,
    control_for,
    declares_dice,
    entered_for,
    is_boxed,
    is_picked,
    values_of,
    words_of,
)
from heatledger.web.wording import in_page_terms
from ledger.errors import BadUsage, Refused
from ledger.history.timeline import Timeline
from ledger.kit.commands import ENVELOPE, Command, Create, face_options
from ledger.kit.params import Param, params_of
from ledger.kit.requests import Request
from ledger.kit.things import Thing
from ledger.seats.commands import Call
from ledger.syntax.words import Quoted, quote
from ledger.writing.deciding import command_if_valid

_ALWAYS_SHOWN = 5
_SUGGESTIONS = 24


class Form:
    """A control for each parameter."""

    empty_boxes = "The ledger rolls each die that you leave empty."

    def __init__(
        self,
        model: type[Request],
        entered: Entered,
        timeline: Timeline,
        began_with: Entered | None = None,
    ) -> None:
        self.model, self.entered, self.timeline = model, entered, timeline
        self._began_with = began_with

    @property
    def title(self) -> str:
        return self.model.words.capitalize()

    @property
    def about(self) -> str:
        return in_page_terms(" ".join((getdoc(self.model) or "").split()))

    @property
    def button(self) -> str:
        return "Record" if issubclass(self.model, Command) else "Show"

    @property
    def params(self) -> list[Param]:
        """The parameters that get a control."""
        return list(params_of(self.model))

    @property
    def hidden(self) -> Entered:
        """What was settled before the form opened."""
        return {}

    @property
    def file_field(self) -> str:
        """The field that takes the name of an uploaded file."""
        return next((param.field for param in self.params if takes_a_path(param)), "")

    @property
    def rolling(self) -> "Form":
        """The form whose command rolls the dice."""
        return self

    @property
    def given(self) -> dict[str, Any]:
        """The values that can be read so far."""
        values: dict[str, Any] = {}
        for param in params_of(self.model):
            with suppress(BadUsage):
                values |= values_of([param], self.entered)
        return values

    @property
    def complete(self) -> bool:
        return all(any(self.entered.get(p.field, ())) for p in self.params if p.required)

    @property
    def can_be_tried(self) -> bool:
        return True

    @property
    def kept(self) -> list[Param]:
        """The parameters whose last values the browser fills in."""
        return []

    def action_words(self) -> list[str]:
        """For `odds`: the action before its dice are rolled. Empty if it rolls none."""
        if not issubclass(self.model, Command) or not face_options(self.model):
            return []
        params = [p for p in params_of(self.model) if declares_dice(p) or not is_boxed(p)]
        return [*self.model.words.split(), *words_of(params, self.given)]

    def call_on(self, seat: str) -> Request:
        """A call for this roll. Without a `seat`, on the player of the first thing it names."""
        params, state = params_of(self.model), self.timeline.state()
        values = values_of(params, self.entered)
        envelope = {key: values.pop(key) for key in ("note", "label") if key in values}
        names = (values.get(p.field) for p in params if p.declared.names and not p.declared.many)
        actor = state.named(next(filter(None, names), ""))
        for each in state.campaign.seats if actor and not seat else ():
            if actor and not each.gm and actor.id in state.with_participants(each.plays):
                seat = seat or each.name
        if not seat:
            raise BadUsage("No seat plays that.\nChoose who is to roll.")
        words = (quote(w) if isinstance(w, Quoted) else w for w in words_of(params, values))
        return Call(seat=seat, line=" ".join([self.model.words, *words]), **envelope)

    def command(self) -> Request:
        return self.build(values_of(params_of(self.model), self.entered))

    def build(self, values: Mapping[str, Any]) -> Request:
        return self.model.model_validate(values)

    def showing(self, command: Command) -> Entered:
        """What to enter so that it gives this command."""
        return entered_for(params_of(self.model), vars(command), with_defaults=False)

    def start(self) -> Entered:
        """What the controls hold until they are changed. It follows the things that are named."""
        if not issubclass(self.model, Command):
            return {}
        replaced = self.model.replaces(self.timeline.state(), self.given)
        return self._settings(self.model) | entered_for(self.params, replaced)

    def _settings(self, model: type[Command]) -> Entered:
        """The settings of the last such roll among the same things, without its faces."""
        given = self.given
        names = {p.field: given.get(p.field) for p in self.params if p.expected and _is_part(p)}
        if not (names and face_options(model)) or issubclass(model, Create):
            return {}
        entry = self._guesser.last_time(model, names)
        if not (last := entry and command_if_valid(entry, self.timeline.registry)):
            return {}
        kept = [p for p in self.params if p.declared.setting or (p.expected and p.is_number)]
        return entered_for(kept, vars(last.with_faces({})), with_defaults=False)

    @cached_property
    def _guesser(self) -> Guesser:
        return Guesser(self.timeline)

    def prefill(self) -> None:
        """Fill in names that the rules would accept, and then the starting values."""
        needed = [param for param in self.params if param.expected]
        named = [param for param in needed if _is_part(param)]
        if named and not issubclass(self.model, Create):
            guessed, refusal = self._guesser.guess(self.model, self.given)
            named += [param for param in needed if param.declared.suggest and not refusal]
            single = [param for param in named if not param.declared.many]
            names = {p.field: self._assumed(p, guessed) for p in single if p.field in guessed}
            self.entered = names | self.entered
        self.entered = self.start() | self.entered

    def _assumed(self, param: Param, guessed: Mapping[str, Any]) -> list[str]:
        name = guessed[param.field]
        if param.declared.likely is None:
            return [name]
        things = param.declared.likely(self.timeline.state(), {**guessed, **self.given})
        likely = [thing.name for thing in things]
        return [name] if name in likely else likely[:1]

    def suggestions(self) -> dict[str, list[str]]:
        """A game's own list is offered whole. Names and labels may be many, and can be typed."""
        found, given = {}, self.given
        for param in self.params:
            if not (is_picked(param) or param.choices or param.declared.among or is_boxed(param)):
                with suppress(Refused):
                    offered = offers(self.model, param, given, self.timeline)
                    most = None if param.declared.suggest else _SUGGESTIONS
                    found[param.field] = [each.word for each in offered[:most]]
        return found

    def controls(self) -> list[Control]:
        state, params = self.timeline.state(), sorted(self.params, key=_place)
        return [
            control_for(param, state, self.entered.get(param.field, []), self._is_folded(param))
            for param in map(self._narrowed, params)
        ]

    def _narrowed(self, param: Param) -> Param:
        """A list that must be filled offers only the words that the rules accept now."""
        if not (param.required and param.declared.many and param.choices):
            return param
        accepted = tuple(
            word
            for word in param.choices
            if word in self.entered.get(param.field, ())
            or not self._guesser.guess(self.model, {**self.given, param.field: (word,)})[1]
        )
        return replace(param, choices=accepted or param.choices)

    def _is_folded(self, param: Param) -> bool:
        if param.expected or param.positional or any(self.entered.get(param.field, ())):
            return False
        return param not in self._shown_options and param.field != "secret"

    @cached_property
    def _shown_options(self) -> list[Param]:
        options = [param for param in self._options if not param.declared.rare]
        if len(options) <= _ALWAYS_SHOWN or issubclass(self.model, Create):
            return options
        return [p for p in options if p.declared.short] or options[:_ALWAYS_SHOWN]

    @property
    def _options(self) -> list[Param]:
        plain = (param for param in self.params if not (param.expected or param.declared.faces))
        return [param for param in plain if param.field not in ENVELOPE]


def _is_part(param: Param) -> bool:
    """Whether it names a thing of some particular kind, such as a runner."""
    return param.declared.names not in (None, Thing)


def _place(param: Param) -> tuple[bool, bool, bool]:
    """Sort key: what is needed, then the dice side by side, then the rest."""
    optional = not param.expected and not param.positional
    return param.field in ENVELOPE, optional, not param.declared.faces and optional
