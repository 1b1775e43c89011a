"""The forms of `edit`, `reroll` and `retcon`, which hold the controls of another command."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

from heatledger.app.catalog import catalog_of
from heatledger.app.language.offers import borrowed_options
from heatledger.web.forms.controls import (
    Control,
    Entered,
    control_for,
    entered_for,
    values_of,
    words_of,
)
from heatledger.web.forms.plain import Form
from ledger.core.commands.editing import Edit, creator_of
from ledger.core.commands.sessions import Begin
from ledger.corrections.commands.reroll import Reroll
from ledger.corrections.commands.retcon import Retcon
from ledger.corrections.rewriting import Rewrite, standing_step
from ledger.entries.entry import Step
from ledger.errors import BadUsage, Refused
from ledger.history.timeline import CORRECTIONS, Timeline
from ledger.kit.commands import Command
from ledger.kit.params import Param, params_of
from ledger.kit.requests import Request, summary
from ledger.kit.state import State
from ledger.kit.things import CampaignState, Thing
from ledger.syntax.parse import read_changes
from ledger.syntax.render import render
from ledger.writing.deciding import command_of
from ledger.writing.dry_run import decision_for_reading

_UNCHANGED = "Nothing is changed yet."


def form_of(
    model: type[Request], entered: Entered, timeline: Timeline, began_with: Entered | None = None
) -> Form:
    kind = {Edit: _EditForm, Reroll: _RerollForm, Retcon: _RetconForm}.get(model, Form)
    if kind is not Form and not any(entered.get(params_of(model)[0].field, ())):
        kind = _SubjectForm
    return kind(model, entered, timeline, began_with)


def can_be_inserted(model: type[Request]) -> bool:
    verb = model.words.split()[0]
    return issubclass(model, Command) and verb not in (*CORRECTIONS, "dispute", "session")


class _TimelineBefore(Timeline):
    """Up to a step, with the state that the standing history leads to there."""

    def __init__(self, step: Step, now: Timeline) -> None:
        super().__init__(now.history, now.place_of(step.number) - 1)
        self._state = Rewrite(decision_for_reading(Reroll(), now), step).state

    def state(self) -> State:
        return self._state


class _SubjectForm(Form):
    """It asks only for the thing or entry on which the other controls depend."""

    @property
    def button(self) -> str:
        return "Next"

    @property
    def about(self) -> str:
        return summary(self.model)

    @property
    def params(self) -> list[Param]:
        return [replace(params_of(self.model)[0], required=True)]


class _SettledForm(Form):
    """A form about one thing or entry. Its starting values stay as they were when it opened."""

    @property
    def _subject(self) -> str:
        return self.entered[params_of(self.model)[0].field][0].strip()

    @cached_property
    def _step(self) -> Step:
        """The subject, if that is an entry."""
        return standing_step(self.timeline, self._subject)

    @property
    def title(self) -> str:
        return f"{super().title} {self._subject}"

    @property
    def hidden(self) -> Entered:
        return {params_of(self.model)[0].field: [self._subject]}

    def start(self) -> Entered:
        return self._as_it_stands() if self._began_with is None else self._began_with

    def _as_it_stands(self) -> Entered:
        raise NotImplementedError

    def prefill(self) -> None:
        self.entered = self.start() | self.entered


class _OptionsForm(_SettledForm):
    """The command takes another's options as its last words. Only the changed ones are sent."""

    @cached_property
    def _borrowed(self) -> list[Param]:
        return borrowed_options(self.model, [self._subject], self.timeline)

    @property
    def params(self) -> list[Param]:
        return [*self._borrowed, *(p for p in params_of(self.model) if not p.positional)]

    @cached_property
    def _shown_options(self) -> list[Param]:
        return self._options

    def build(self, values: Mapping[str, Any]) -> Request:
        rest = next(param for param in params_of(self.model) if param.declared.rest)
        words = list(self._changed_options())
        if rest.required and not words:
            raise BadUsage(_UNCHANGED)
        return super().build({**values, rest.field: words})

    def _changed_options(self) -> Iterator[str]:
        old, new = (values_of(self._borrowed, each) for each in (self.start(), self.entered))
        changed = {
            param.field: new.get(param.field) or _cleared(param)
            for param in self._borrowed
            if new.get(param.field) != old.get(param.field)
        }
        return words_of(self._borrowed, changed)


def _cleared(param: Param) -> bool | str:
    if param.is_flag:
        return False
    return str(param.default) if isinstance(param.default, int) and param.is_number else "none"


class _EditForm(_OptionsForm):
    @cached_property
    def _thing(self) -> Thing:
        return self.timeline.state().find(self._subject, Thing)

    @property
    def about(self) -> str:
        state = self.timeline.state()
        now = state.kind(self._thing).describe(self._thing, state)
        return summary(self.model) + (f" Now: {now}" if now else "")

    @cached_property
    def _borrowed(self) -> list[Param]:
        return borrowed_options(Edit, [self._thing.name], self.timeline)

    def _as_it_stands(self) -> Entered:
        thing, state = self._thing, self.timeline.state()
        if isinstance(thing, CampaignState):
            start = thing.clock(0) if thing.start else None
            return entered_for(self._borrowed, {"title": thing.title, "start": start})
        shown = creator_of(thing, state.registry).options_shown(thing, state)
        return entered_for(self._borrowed, shown)

    def showing(self, command: Command) -> Entered:
        thing, registry = self._thing, self.timeline.registry
        creator = Begin if isinstance(thing, CampaignState) else creator_of(thing, registry)
        changes = read_changes(creator, cast(Edit, command).options)
        own = super().showing(command)
        del own["options"]
        return self.start() | entered_for(self._borrowed, changes) | own


class _RerollForm(_OptionsForm):
    @cached_property
    def _first_try(self) -> Command:
        return command_of(self._step, self.timeline.registry).with_faces({})

    @property
    def about(self) -> str:
        return summary(self.model)

    def _as_it_stands(self) -> Entered:
        return entered_for(self._borrowed, vars(self._first_try), with_defaults=False)

    @cached_property
    def rolling(self) -> Form:
        again = self._first_try.for_another_try()
        entered = entered_for(params_of(type(again)), vars(again), with_defaults=False)
        entered |= {
            p.field: self.entered[p.field] for p in self._borrowed if p.field in self.entered
        }
        return form_of(type(again), entered, _TimelineBefore(self._step, self.timeline))


class _RetconForm(_SettledForm):
    """The entry's own form, or with `insert` that of a new command, or with `drop` none."""

    empty_boxes = "A die that you leave empty keeps its face, or if it is new the ledger rolls it."

    @cached_property
    def _way(self) -> Entered:
        return {way: texts for way in ("insert", "drop") if (texts := self.entered.get(way))}

    @cached_property
    def _original(self) -> Command:
        """A replacement keeps the entry's secrecy by itself."""
        return command_of(self._step, self.timeline.registry).model_copy(update={"secret": False})

    @cached_property
    def _inner(self) -> Form | None:
        if "drop" in self._way:
            return None
        model: type[Request]
        if self._way:
            model, _ = catalog_of(self.timeline.registry).choose(self._way["insert"][0].split())
            subject: Entered = {}
            if not can_be_inserted(model):
                raise Refused(f"A retcon cannot hold {model.words}.\nChoose a command of play.")
        else:
            model, first = type(self._original), params_of(type(self._original))[:1]
            subject = entered_for(first, vars(self._original))
        entered: Entered = {**subject, **self.entered, "secret": []}
        return form_of(model, entered, _TimelineBefore(self._step, self.timeline))

    @cached_property
    def _own(self) -> list[Param]:
        own = {param.field: param for param in params_of(Retcon)}
        supply = replace(
            own["supply"].declared,
            help="Give a later entry a face, such as: 12 firewall 3",
            metavar="ENTRY DIE FACE",
            width=3,
        )
        return [
            # The entry's command may have a reason of its own.
            replace(own["reason"], field="retcon_reason", name="retcon-reason"),
            own["also_drop"],
            replace(own["supply"], declared=supply),
            own["secret"],
        ]

    @property
    def title(self) -> str:
        what = f"insert {self._way['insert'][0]} before" if "insert" in self._way else "change"
        return f"Retcon: {what if self._inner else 'drop'} entry {self._step.number}"

    @property
    def about(self) -> str:
        return "Each later entry is decided again with its dice. You see the result first."

    @property
    def button(self) -> str:
        return "Next" if isinstance(self._inner, _SubjectForm) else "Preview"

    @property
    def hidden(self) -> Entered:
        return (self._inner.hidden if self._inner else {}) | super().hidden | self._way

    @property
    def params(self) -> list[Param]:
        return [control.param for control in self.controls()]

    @property
    def rolling(self) -> Form:
        return self._inner or self

    def controls(self) -> list[Control]:
        inner = self._inner.controls() if self._inner else []
        controls = [control for control in inner if control.param.field != "secret"]
        for param in () if isinstance(self._inner, _SubjectForm) else self._own:
            entered = self.entered.get(param.field, [])
            folded = param.declared.many and not any(entered)
            controls.append(control_for(param, self.timeline.state(), entered, folded))
        return controls

    def suggestions(self) -> dict[str, list[str]]:
        return self._inner.suggestions() if self._inner else {}

    def start(self) -> Entered:
        return self._inner.start() if self._inner and self._way else super().start()

    def _as_it_stands(self) -> Entered:
        return self._inner.showing(self._original) if self._inner else {}

    def prefill(self) -> None:
        if self._inner and self._way:
            self._inner.prefill()
            self.entered = self._inner.entered | self.entered
        else:
            super().prefill()
        self.__dict__.pop("_inner")  # it holds what was entered before

    def command(self) -> Request:
        values: dict[str, Any] = values_of(self._own, self.entered) | {"ref": self._subject}
        values["reason"] = values.pop("retcon_reason", "")
        supplied: dict[str, str] = {}
        for ref, die, face in values.get("supply", ()):
            supplied[ref] = f"{supplied.get(ref, '')} --{die.lower()} {face}".strip()
        values["supply"] = list(supplied.items())
        if self._inner is None:
            return self.build(values | {"drop": True})
        command = self._inner.command()
        if not self._way and render(command) == render(self._original):
            raise BadUsage(_UNCHANGED)
        return self.build(values | {"insert_before" if self._way else "with_": render(command)})
