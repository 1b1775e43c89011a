"""Writing out a shortened line: its game, its options' names, and the names it leaves out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from heatledger.app.catalog import Catalog, catalog_of, seat_in
from heatledger.app.language.memory import Memory
from heatledger.app.language.readings import Reading, fits, readings
from heatledger.app.language.sorting import SortedWords, sort_words
from heatledger.app.seats.offering import played_for
from ledger.errors import BadUsage, UnknownCommand, did_you_mean
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command, face_options
from ledger.kit.params import Param, params_of
from ledger.kit.requests import Request
from ledger.kit.state import State, unknown_name
from ledger.kit.things import Thing
from ledger.syntax.parse import grammar_of, option_in, parse_request
from ledger.syntax.render import as_typed
from ledger.syntax.words import NumberAsComment, split, tight_comment

_DICE = re.compile(r"\d*d[\d%]|\d+df", re.IGNORECASE)


@dataclass(frozen=True)
class Expansion:
    words: Sequence[str]
    """The line as a play file would have it."""
    shortened: bool = False
    assumed: Sequence[str] = ()
    """The names that were taken from memory."""
    guessed: Sequence[str] = ()
    """Those of them that need a yes: another thing could be meant, and the command may harm."""

    @property
    def question(self) -> str:
        return f"Did you mean {' and '.join(self.guessed)}?" if self.guessed else ""

    @property
    def remark(self) -> str:
        """What to tell the user along with the answer. Empty for a line typed in full."""
        if not self.shortened:
            return ""
        assumed = f"  (assumed {' and '.join(self.assumed)})" if self.assumed else ""
        return f"= {' '.join(map(as_typed, self.words))}{assumed}"


@dataclass(frozen=True)
class _Candidate:
    model: type[Request]
    found: SortedWords
    reading: Reading
    parses: bool


def models_meant(
    words: Sequence[str], catalog: Catalog
) -> tuple[list[type[Request]], Sequence[str]]:
    """Every command that the first words may stand for, and the words after them."""
    verb = words[0].lower() if words else ""
    try:
        model, rest = catalog.choose(words)
    except UnknownCommand as error:
        # `add Doom --max 6` is a tracker, but `add charcter Kira` is a slip.
        is_slip = verb in catalog.verbs and not all(map(option_in, words[2:3]))
        if verb in catalog.by_second_word and not is_slip:
            return catalog.by_second_word[verb], words[1:]
        if not words or verb in catalog.verbs or error.code == "pack-not-added":
            raise
        close = did_you_mean(verb, [*catalog.verbs, *catalog.by_second_word]).strip()
        raise UnknownCommand(
            f"There is no command {words[0][:80]!r}.\n{close or '`help` lists the commands.'}"
        ) from None
    return [model, *(catalog.by_second_word.get(verb, ()) if model.words == verb else ())], rest


def holds_a_command(model: type[Request]) -> bool:
    """Whether its last argument is another command, as in `odds`."""
    rest = grammar_of(model).rest
    return rest is not None and rest.field == "command"


def refuse_accidental_comment(line: str, catalog: Catalog) -> None:
    """`reroll #12` would reroll the latest entry, and `note my #1 fan` would lose two words."""
    words, comment = tight_comment(line)
    if not words:
        return
    words = [*seat_in(words)[1]]
    params = [param for model in models_meant(words, catalog)[0] for param in params_of(model)]
    if comment.isdecimal() and any(param.spelling.metavar == "REF" for param in params):
        raise NumberAsComment(comment)
    if any(param.positional and param.spelling.prose for param in params):
        raise BadUsage(
            f"#{comment} would start a comment.\n"
            "Put the text in double quotes, or a space after a comment's #."
        )


def without_program(words: Sequence[str]) -> Sequence[str]:
    """A line may be copied from the docs or a message, which begin it with `heatledger`."""
    return words[1:] if words and words[0] == "heatledger" else words


def expand(line: str | Sequence[str], known: Timeline, memory: Memory) -> Expansion:
    """A line typed in full keeps the meaning that it has in a play file."""
    state, catalog = known.state(), catalog_of(known.registry)
    if isinstance(line, str):
        refuse_accidental_comment(line, catalog)
    words = without_program(split(line) if isinstance(line, str) else line)
    try:
        models, rest = models_meant(words, catalog)
    except UnknownCommand:
        if verb := _verb_left_out(words, state):
            return replace(expand([verb, *words], known, memory), shortened=True)
        raise
    if holds_a_command(models[0]):
        return _expand_inner(words, rest, known, memory)
    chosen = _choose(words[0], models, rest, state, memory)
    model, found, reading = chosen.model, chosen.found, chosen.reading
    if reading.misfits and not reading.complete and not state.named(reading.misfits[0]):
        raise unknown_name(reading.misfits[0], (thing.name for thing in state.all(Thing)))
    in_full = len(words) - len(rest) == len(model.words.split())
    if in_full and not found.written_out and not reading.assumed:
        return Expansion(words)
    assumed = [thing.name for thing in reading.assumed.values()]
    guessed = [
        thing.name
        for param, thing in reading.assumed.items()
        if _may_harm(model) and _has_rival(thing, model, param, known)
    ]
    return Expansion([*model.words.split(), *reading.words, *found.options], True, assumed, guessed)


def _may_harm(model: type[Request]) -> bool:
    if not issubclass(model, Command):
        return False
    return model.harms or (bool(face_options(model)) and not model.deals_cards)


def _has_rival(thing: Thing, model: type[Request], param: Param, known: Timeline) -> bool:
    """A player acts only for what they play."""
    things = played_for(model, param, known) or known.state().all(Thing)
    others = (other for other in things if other is not thing and not other.retired)
    if param.declared.names is Thing:
        return any(other.kind == thing.kind for other in others)
    return any(fits(other, param) for other in others)


def _verb_left_out(words: Sequence[str], state: State) -> str | None:
    if len(words) == 1 and state.named(words[0]):
        return "status"
    return "roll" if words and _DICE.match(words[0]) else None


def _expand_inner(
    words: Sequence[str], rest: Sequence[str], known: Timeline, memory: Memory
) -> Expansion:
    catalog = catalog_of(known.registry)
    try:
        if holds_a_command(models_meant(rest, catalog)[0][0]):
            return Expansion(words)
    except UnknownCommand:
        return Expansion(words)
    own = {*grammar_of(catalog.choose(words)[0]).options, "--json"}
    cut = next((place for place, word in enumerate(rest) if word in own), len(rest))
    try:
        inner = expand(rest[:cut], known, memory)
    except BadUsage:
        return Expansion(words)
    return Expansion([words[0], *inner.words, *rest[cut:]], inner.shortened, inner.assumed)


def _choose(
    verb: str, models: Sequence[type[Request]], rest: Sequence[str], state: State, memory: Memory
) -> _Candidate:
    candidates, errors = [], []
    for model in models:
        try:
            candidates.append(_best_reading(model, rest, state, memory))
        except UnknownCommand as error:
            errors.append(error)
    if errors and all(each.found.unknown for each in candidates):
        raise errors[0]
    most = max(each.reading.named for each in candidates)
    left = [each for each in candidates if each.reading.named == most]
    left = [each for each in left if not each.found.unknown] or left
    working = [each for each in left if each.parses and not each.reading.misfits]
    # That `session start` takes any words is no sign that they were meant for it.
    if any(most or each.reading.assumed or each.model.words == verb.lower() for each in working):
        left = working
    if len(left) == 1 or left[0].model.words == verb.lower():
        return left[0]
    if all(each.reading.assumed for each in left):
        for thing in memory.things(state):
            if len(latest := [e for e in left if thing in e.reading.assumed.values()]) == 1:
                return latest[0]
    could_be = " or ".join(f"`{each.model.words}`" for each in left)
    raise UnknownCommand(f"{verb} could be {could_be}.\nType both words, or name who acts.")


def _best_reading(
    model: type[Request], rest: Sequence[str], state: State, memory: Memory
) -> _Candidate:
    found = sort_words(model, rest)
    tried = []
    for reading in readings(model, found.loose, state, memory):
        tried.append(
            _Candidate(model, found, reading, _parses(model, reading.words + found.options))
        )
        if tried[-1].parses and not reading.misfits:
            return tried[-1]
    if tried[0].reading.complete:
        return tried[0]
    # Nothing is right. The reading that gets furthest has the most useful error.
    fitting = [each for each in tried if not each.reading.misfits]
    return next((each for each in fitting if each.reading.complete), (fitting or tried)[0])


def _parses(model: type[Request], words: Sequence[str]) -> bool:
    try:
        parse_request(model, words)
    except BadUsage:
        return False
    return True
