"""The ways to read a command's arguments when names may have been left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from heatledger.app.language.memory import Memory
from ledger.kit.params import Param
from ledger.kit.requests import Request
from ledger.kit.state import State
from ledger.kit.things import Thing
from ledger.syntax.parse import grammar_of
from ledger.syntax.words import Quoted


@dataclass(frozen=True)
class Reading:
    words: list[str]
    """The arguments, with remembered names put in."""
    assumed: dict[Param, Thing]
    named: int
    """How many typed words name a thing of the kind that their place takes."""
    misfits: list[str]
    """Typed words that stand where a name belongs, and name no such thing."""
    complete: bool


def readings(
    model: type[Request], typed: Sequence[str], state: State, memory: Memory
) -> Iterator[Reading]:
    """First the words as they were typed, then with more and more names assumed."""
    arguments = grammar_of(model).arguments
    omissible = [param for param in arguments if param.required and param.declared.names]
    for size in range(len(omissible) + 1):
        for omitted in combinations(omissible, size):
            if reading := _reading(arguments, omitted, typed, state, memory):
                yield reading


def _reading(
    arguments: Sequence[Param],
    omitted: Sequence[Param],
    typed: Sequence[str],
    state: State,
    memory: Memory,
) -> Reading | None:
    words, assumed = list(typed), dict[Param, Thing]()
    required = sum(param.required for param in arguments)
    named, misfits = 0, []
    for place, param in enumerate(arguments):
        word = words[place] if place < len(words) else None
        if param in omitted:
            thing = _remembered(param, place, word, state, memory)
            if thing is None or place > len(words):
                return None
            # Unquoted prose might begin with a misspelt name, which is never guessed at.
            in_prose = place + 1 < len(arguments) and arguments[place + 1].spelling.prose
            if in_prose and word and len(typed) >= required and type(word) is not Quoted:
                return None
            words.insert(place, Quoted(thing.name))
            assumed[param] = thing
        elif word is None:
            continue
        elif fits(state.named(word), param):
            named += 1
        elif param.required and param.declared.names:
            misfits.append(word)
        elif any(fits(state.named(word), other) for other in omitted):
            return None
    last = arguments[-1] if omitted else None
    if last and len(words) > len(arguments) and not (last.declared.many or last.spelling.prose):
        return None
    return Reading(words, assumed, named, misfits, len(words) >= required)


def _remembered(
    param: Param, place: int, next_word: str | None, state: State, memory: Memory
) -> Thing | None:
    things = (thing for thing in memory.things(state, as_target=place > 0) if fits(thing, param))
    if param.declared.likely:
        likely = param.declared.likely(state, {})
        things = (thing for thing in (*things, *likely) if thing in likely)
    if param.declared.names is Thing:
        # Where any thing would do, only a field (`why heat`) says which one is meant.
        field = (next_word or "").lower()
        things = (t for t in things if any(f.name == field for f in state.kind(t).fields))
    return next(things, None)


def fits(thing: Thing | None, param: Param) -> bool:
    return param.declared.names is not None and isinstance(thing, param.declared.names)
