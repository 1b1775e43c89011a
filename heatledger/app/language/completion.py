"""What may come next in a line."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from typing import Any, NamedTuple

from heatledger.app.catalog import catalog_of
from heatledger.app.context import Caller
from heatledger.app.files.paths import takes_a_path
from heatledger.app.language.help import verbs_for
from heatledger.app.language.memory import Memory
from heatledger.app.language.offers import Suggestion, borrowed_options, offers
from heatledger.app.language.readings import readings
from heatledger.app.language.short_forms import holds_a_command, models_meant
from heatledger.app.language.sorting import sort_words
from heatledger.app.seats.offering import as_players, params_offered
from ledger.built_in import BUILT_IN
from ledger.errors import HeatledgerError
from ledger.history.timeline import Timeline
from ledger.kit.params import Param, params_of
from ledger.kit.requests import Request, summary
from ledger.kit.wording import fold
from ledger.syntax.parse import grammar_of
from ledger.syntax.words import split_unfinished

_MOST = 200


class Suggestions(NamedTuple):
    start: int
    """Where in the text the word begins that a suggestion replaces."""
    items: list[Suggestion]
    path: bool = False
    """The word is the name of a file."""


def suggest(text: str, timeline: Timeline, memory: Memory, caller: Caller) -> Suggestions:
    """`text` is the line up to the cursor. It may use short forms."""
    line = split_unfinished(text)
    if line is None:
        return Suggestions(len(text), [])
    completer = Completer(timeline, caller, memory)
    return Suggestions(line.start, completer.complete(line.words, line.begun), completer.path)


class Completer:
    """Completes one word. Without a memory there are no short forms, as on the command line."""

    def __init__(
        self, timeline: Timeline | None, caller: Caller, memory: Memory | None = None
    ) -> None:
        self._timeline, self._caller, self._memory = timeline, caller, memory
        self._catalog = catalog_of(timeline.registry if timeline else BUILT_IN)
        self.path = False

    def complete(self, words: Sequence[str], begun: str) -> list[Suggestion]:
        """The words that start with `begun`; failing that, those that contain it."""
        found: dict[str, Suggestion] = {}
        with (
            suppress(HeatledgerError),
            self._timeline.asking() if self._timeline else nullcontext(),
        ):
            for each in self._after(words, begun):
                found.setdefault(each.word, each)
        typed = fold(begun)
        fitting = [each for each in found.values() if fold(each.word).startswith(typed)]
        if not fitting and len(typed) > 1:
            fitting = [each for each in found.values() if typed in fold(each.word)]
        return fitting[:_MOST]

    def _after(self, words: Sequence[str], begun: str, inner: bool = False) -> Iterator[Suggestion]:
        if not words:
            yield from self._verbs()
            return
        if len(words) == 1 and (family := self._catalog.family(words[0].lower())):
            yield from (Suggestion(m.words.split()[1], summary(m)) for m in self._allowed(family))
            return
        if self._memory:
            models, rest = models_meant(words, self._catalog)
        else:
            only, rest = self._catalog.choose(words)
            models = [only]
        for model in self._allowed(models):
            if not holds_a_command(model):
                with suppress(HeatledgerError):
                    yield from self._within(model, rest, begun, among_others=len(models) > 1)
            elif not inner:
                yield from self._after(rest, begun, inner=True)

    def _allowed(self, models: Sequence[type[Request]]) -> list[type[Request]]:
        return [model for model in models if self._params(model) is not None]

    def _params(self, model: type[Request]) -> Sequence[Param] | None:
        if not as_players(self._timeline):
            return params_of(model)
        return params_offered(model, self._caller, self._timeline)

    def _verbs(self) -> Iterator[Suggestion]:
        plays = self._timeline.state().plays if self._timeline else bool
        for verb in filter(plays, verbs_for(self._caller, self._catalog, self._timeline)):
            yield Suggestion(verb, self._catalog.summary(verb))
        for verb, known in self._catalog.by_second_word.items() if self._memory else ():
            if not (models := self._allowed([m for m in known if plays(m.words.split()[0])])):
                continue
            about = summary(models[0]) if len(models) == 1 else ", ".join(m.words for m in models)
            yield Suggestion(verb, about)

    def _within(
        self, model: type[Request], words: Sequence[str], begun: str, among_others: bool
    ) -> Iterator[Suggestion]:
        found = sort_words(model, words)
        places = self._places(model, found.loose, begun, among_others)
        if not places:
            return
        borrowed = borrowed_options(model, found.loose, self._timeline)
        awaited = found.awaited or next((p for p in borrowed if words and _awaits(p, words)), None)
        if awaited:
            yield from self._values(model, awaited, places[0][1] | found.given)
            return
        if not begun.startswith("-"):
            values = [
                value
                for param, given in places
                if param
                for value in self._values(model, param, given | found.given)
            ]
            yield from values
            # Options would crowd out the values, so they wait for their dash.
            if begun or values or all(param and param.required for param, _ in places):
                return
        options = [
            *borrowed,
            *(param for param in self._params(model) or () if not param.positional),
        ]
        for param in sorted(options, key=lambda param: not param.expected):
            if param.declared.many or param.field not in found.given:
                yield Suggestion(f"--{param.name}", param.declared.help, is_option=True)
        if begun.startswith("-"):
            yield Suggestion("--json", "Answer in JSON.", is_option=True)

    def _places(
        self, model: type[Request], loose: list[str], begun: str, among_others: bool
    ) -> list[tuple[Param | None, dict[str, Any]]]:
        """Each argument that the next word may be (None: there is none), with those before it."""
        ways, arguments = [loose], grammar_of(model).arguments
        if self._timeline and self._memory:
            read = readings(model, loose, self._timeline.state(), self._memory)
            ways = [way.words for way in read if not way.misfits] or ([] if among_others else ways)
            if begun and not loose and [p.field for p in arguments[1:2]] == ["field"]:
                ways += ([thing.name] for thing in self._memory.things(self._timeline.state()))
        places: list[tuple[Param | None, dict[str, Any]]] = []
        for words in ways:
            given = {param.field: word for param, word in zip(arguments, words, strict=False)}
            ahead = arguments[len(words) :] or [p for p in arguments[-1:] if p.declared.many]
            for param in ahead:
                places.append((param, given))
                if param.required:
                    break
            if not ahead:
                places.append((None, given))
        return places

    def _values(
        self, model: type[Request], param: Param, given: dict[str, Any]
    ) -> list[Suggestion]:
        self.path |= takes_a_path(param)
        return offers(model, param, given, self._timeline)


def _awaits(option: Param, words: Sequence[str]) -> bool:
    return not option.is_flag and words[-1].lower() == f"--{option.name}"
