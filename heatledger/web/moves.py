"""What a player can do now, as buttons: one for each target or skill, with its odds."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, cast

from heatledger.app.catalog import catalog_of
from heatledger.app.context import Context
from heatledger.app.language.offers import offers
from heatledger.app.language.possible import Guesser
from heatledger.app.queries.actions import ListActions, SeatAction
from heatledger.web.forms.controls import Entered, words_of
from heatledger.web.forms.forecast import odds_of
from heatledger.web.forms.seated import is_chosen
from heatledger.web.serving.pushing import Unfinished
from ledger.errors import Withheld
from ledger.kit.commands import Command, face_options
from ledger.kit.odds import Odds
from ledger.kit.params import params_of

if TYPE_CHECKING:
    from projections.visibility.known import Known

_CHOICES = 12
_TRIED = 40
_KEPT = 5000


@dataclass(frozen=True)
class Choice:
    word: str
    """Empty if the action takes none, or if its form is to ask."""
    entered: Entered
    odds: Odds | None = None


@dataclass(frozen=True)
class Move:
    actor: str
    form: type[Command]
    refusal: str | None
    choices: list[Choice]

    @property
    def rolls(self) -> bool:
        return bool(face_options(self.form))


class KeptOdds:
    """A seat's odds are worked out again only if what takes part, a rule or the clock changes."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, ...], tuple[object, Odds | None]] = {}
        self.until = math.inf
        """The time after which it works out no more, so that others get a turn."""

    def of(self, words: list[str], context: Context, known: "Known") -> Odds | None:
        state, key = known.state(), tuple(words)
        named = [thing.id for thing in map(state.named, words) if thing]
        game = state.registry.verbs.get(words[0])
        if game and game in state.registry.brought:  # its rules may read any thing of the game
            named += [thing.id for kind in game.things for thing in state.all(kind)]
        basis: object = object()  # equal to none, if who takes part is hidden
        with suppress(Withheld), known.asking():
            things = [state.things[id] for id in sorted(state.with_participants(named)) if id]
            values = [[getattr(t, name, ...) for name in t.__struct_fields__] for t in things]
            rules = [*map(state.rule, state.registry.house_rules)]
            basis = state.registry, state.campaign.elapsed, rules, repr(values), state.unseen
        if key in self._kept and self._kept[key][0] == basis:
            return self._kept[key][1]
        if len(self._kept) > _KEPT:
            self._kept.clear()
        self._kept[key] = basis, odds_of(words, context)
        if type(basis) is tuple and time.monotonic() > self.until:
            raise Unfinished
        return self._kept[key][1]


def moves_of(context: Context, known: "Known", kept: KeptOdds) -> list[Move]:
    """Those that roll come first, and of those the ones with the most targets or skills."""
    moves = []
    for action in ListActions().answer(context):
        form = cast(type[Command], catalog_of(known.registry).choose(action.words.split())[0])
        choices = [] if action.refusal else list(_choices(action, form, context, known, kept))
        moves.append(Move(action.actor, form, action.refusal, choices))
    return sorted(moves, key=lambda move: (not move.rolls, -_breadth(move)))


def _breadth(move: Move) -> int:
    """An action that needs a number typed is not the usual one."""
    needs = (p for p in params_of(move.form) if p.required and p.is_number and not p.declared.usual)
    return 0 if any(needs) else len(move.choices)


def _choices(
    action: SeatAction, form: type[Command], context: Context, known: "Known", kept: KeptOdds
) -> Iterator[Choice]:
    actor = {form.rights.plays[-1]: action.actor}
    params = [p for p in params_of(form) if p.field in action.fields and is_chosen(p)]
    param = next((p for p in params if p.required and p.field not in actor), None)

    def choice(word: str, settled: dict[str, str], guessed: dict[str, Any]) -> Choice:
        words = [*action.words.split(), *words_of(params, guessed | settled)]
        odds = kept.of(words, context, known) if face_options(form) else None
        return Choice(word, {field: [text] for field, text in settled.items()}, odds)

    if param is None or not face_options(form):
        yield choice("", actor, action.values)
        return
    guesser, words, found = Guesser(known), list(param.choices), 0
    with suppress(Withheld), known.asking():
        words = words or [each.word for each in offers(form, param, actor, known)]
    likely = action.values.get(param.field)
    if len(words) > _CHOICES:
        words.sort(key=lambda word: word != likely)
    own = {thing.name for thing in known.played}
    words.sort(key=lambda word: word in own)
    for word in islice(words, _TRIED):
        settled, guessed, refusal = actor | {param.field: word}, dict[str, Any](), None
        with suppress(Withheld), known.asking():
            guessed, refusal = guesser.guess(form, settled)
        if found < _CHOICES and (refusal is None or isinstance(refusal, Withheld)):
            found += 1
            yield choice(word, settled, guessed)
    if not found or len(words) > _CHOICES:
        yield Choice("", {field: [text] for field, text in actor.items()})
