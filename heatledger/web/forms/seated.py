"""A player's forms. They are made from what the seat knows, and offer what it may give."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from heatledger.app.catalog import catalog_of
from heatledger.app.language.possible import example_of
from heatledger.app.seats.calls import WaitingCall
from heatledger.web.forms.controls import (
    Entered,
    declares_dice,
    entered_for,
    is_boxed,
    values_of,
    words_of,
)
from heatledger.web.forms.plain import Form
from heatledger.web.wording import label_of, line_in_page_terms
from ledger.errors import Withheld
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command, face_options
from ledger.kit.params import Param, params_of
from ledger.kit.requests import Request, summary
from ledger.seats.commands import Answer
from ledger.syntax.words import split


def is_chosen(param: Param) -> bool:
    """It is one of a few words, such as a target or a skill, so a button can stand for it."""
    declared = param.declared
    has_words = declared.names or declared.suggest or param.choices
    return bool(has_words and param.positional and not (declared.many or declared.faces))


class PlayerForm(Form):
    def __init__(
        self,
        model: type[Request],
        entered: Entered,
        timeline: Timeline,
        began_with: Entered | None,
        offered: list[Param],
    ) -> None:
        super().__init__(model, entered, timeline, began_with)
        self._offered = offered
        self._settled = {
            param.field: entered[param.field]
            for param in offered
            if is_chosen(param) or param.spelling.metavar == "REF" or param.field == "to"
            if any(entered.get(param.field, ()))
        }

    @property
    def title(self) -> str:
        words = self.model.words.split()
        verb = words[-1] if self.model.rights.plays else words[0]
        named = ((field, texts[0]) for field, texts in self._settled.items())
        said = [f"to the {text.upper()}" if field == "to" else text for field, text in named]
        return " · ".join([label_of(verb), *said])

    @property
    def about(self) -> str:
        return summary(self.model)

    @property
    def button(self) -> str:
        return "Roll" if issubclass(self.model, Command) and face_options(self.model) else "Send"

    @property
    def hidden(self) -> Entered:
        return self._settled

    @property
    def params(self) -> list[Param]:
        return [param for param in self._offered if param.field not in self._settled]

    @property
    def can_be_tried(self) -> bool:
        """Not if it names an entry: a player's dry runs have no history."""
        return not any(param.spelling.metavar == "REF" for param in self._offered)

    def prefill(self) -> None:
        """A number that the roll needs starts as in the example, so that no tap is needed."""
        with suppress(Withheld), self.timeline.asking():
            super().prefill()
        usual = [param for param in self.kept if param.declared.usual]
        self.entered = entered_for(usual, example_of(self._action)) | self.entered

    @property
    def _action(self) -> type[Request]:
        return self.model

    @property
    def kept(self) -> list[Param]:
        numbers = (p for p in self.params if p.is_number and not (p.positional or p.declared.faces))
        return [param for param in numbers if param.expected]

    def _is_folded(self, param: Param) -> bool:
        is_face = param.declared.faces and not declares_dice(param)
        is_at_hand = param.expected or param.positional or param.is_flag or is_face
        return not (is_at_hand or any(self.entered.get(param.field, ())))


class AnswerForm(PlayerForm):
    """The form for a call, with a control for each option that it leaves open."""

    def __init__(self, call: WaitingCall, entered: Entered, timeline: Timeline) -> None:
        self._call = call
        self._called, _ = catalog_of(timeline.registry).choose(call.words.split())
        left = [param for param in params_of(self._called) if param.name in call.open]
        super().__init__(Answer, entered, timeline, None, left)
        self._settled = {"ref": [call.id]}

    @property
    def title(self) -> str:
        return "The GM calls for a roll"

    @property
    def about(self) -> str:
        return line_in_page_terms(self._call.line)

    @property
    def button(self) -> str:
        return "Roll"

    @property
    def can_be_tried(self) -> bool:
        return False

    @property
    def _action(self) -> type[Request]:
        return self._called

    @property
    def given(self) -> dict[str, Any]:
        return values_of(self.params, self.entered)

    def start(self) -> Entered:
        return {}

    def suggestions(self) -> dict[str, list[str]]:
        return {}

    def action_words(self) -> list[str]:
        choices = [param for param in self.params if not is_boxed(param)]
        return [*split(self._call.line), *words_of(choices, self.given)]

    def build(self, values: Mapping[str, Any]) -> Request:
        options = tuple(words_of(self.params, self.given))
        return Answer(ref=self._call.id, options=options)
