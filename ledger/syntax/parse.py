"""Words to a request."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from ledger.errors import BadUsage, UnknownCommand, did_you_mean
from ledger.kit.commands import Command
from ledger.kit.params import Param, params_of
from ledger.kit.registry import Registry
from ledger.kit.requests import Request, summary
from ledger.syntax.words import Quoted, split

# Word processors turn `--` into a dash.
_DASHES = "-–—"
_OPTION = re.compile(r"(?:(?:--|[–—])([^\W\d_][^\s=]*)|-([^\W\d_]))(?:=(.*))?", re.DOTALL)


class Grammar(NamedTuple):
    arguments: tuple[Param, ...]
    options: dict[str, Param]
    rest: Param | None


class ParsedRequest(NamedTuple):
    request: Request
    as_json: bool = False


@cache
def grammar_of(model: type[Request]) -> Grammar:
    params = params_of(model)
    options: dict[str, Param] = {}
    for param in params:
        if not param.positional:  # a stored pack keeps one whose name every command has since got
            options.setdefault(f"--{param.name}", param)
    options |= {f"-{param.declared.short}": param for param in params if param.declared.short}
    options |= {f"--no-{param.name}": param for param in params if param.is_flag}
    return Grammar(
        tuple(param for param in params if param.positional and not param.declared.rest),
        options,
        next((param for param in params if param.declared.rest), None),
    )


def choose_request(
    words: Sequence[str],
    requests: Callable[[str], Mapping[str, type[Request]]],
    verbs: Iterable[str],
) -> tuple[type[Request], Sequence[str]]:
    """The request that the first words name, and the words after them."""
    if not words:
        raise no_such_command("The command is empty.")
    verb = words[0].lower().replace("_", "-")
    known = requests(verb)
    if len(words) > 1 and (model := known.get(f"{verb} {words[1].lower().replace('_', '-')}")):
        return model, words[2:]
    if " " not in verb and (model := known.get(verb)):
        return model, words[1:]
    family = [name.split()[1] for name in known if name.startswith(f"{verb} ")]
    if not family:
        raise no_such_command(f"There is no command {words[0][:80]!r}.", did_you_mean(verb, verbs))
    typed = words[1][:80] if len(words) > 1 else ""
    cause = f"There is no command '{verb} {typed}'." if typed else f"{verb} needs a second word."
    hint = did_you_mean(typed, family) if typed else ""
    raise UnknownCommand(f"{cause}{hint}\nAfter {verb} comes one of: {', '.join(family)}.")


def no_such_command(cause: str, close: str = "") -> UnknownCommand:
    if close:
        return UnknownCommand(f"{cause}\n{close.strip()}")
    return UnknownCommand(f"{cause}\n`heatledger --help` lists the commands.", code="no-such-verb")


def parse_command(line: str | Sequence[str], registry: Registry) -> Command:
    """A command that writes an entry, from a line or its words."""
    words = split(line) if isinstance(line, str) else line
    model, rest = choose_request(words, registry.requests, registry.verbs)
    command = parse_request(model, rest).request
    if not isinstance(command, Command):
        raise BadUsage(f"{model.words} records nothing.\nGive a command that writes an entry.")
    return command


def parse_request(model: type[Request], words: Sequence[str]) -> ParsedRequest:
    values, as_json = read_values(model, words)
    return ParsedRequest(model.model_validate(values), as_json)


def read_values(
    model: type[Request], words: Sequence[str], grammar: Grammar | None = None
) -> tuple[dict[str, Any], bool]:
    """The words sorted by field, unchecked, and whether `--json` was among them."""
    grammar = grammar or grammar_of(model)
    values: dict[str, Any] = {}
    loose: list[str] = []
    unclaimed: list[str] = []
    as_json = False
    stream = iter(words)
    for word in stream:
        if word[:1] not in _DASHES or type(word) is Quoted:
            (unclaimed or loose).append(word)
            continue
        key, inline = (word, None) if word in grammar.options else option_in(word) or ("", None)
        param = grammar.options.get(key)
        if param is not None:
            _take_option(model, param, key, inline, stream, values)
        elif word == "--":
            (unclaimed or loose).extend(stream)
        elif key == "--json":
            as_json = True
        elif not key:
            (unclaimed or loose).append(word)
        elif grammar.rest:
            unclaimed.append(word)
        else:
            known = [name for name in grammar.options if not name.startswith("--no-")]
            way_out = did_you_mean(key, known).strip() or f"See `heatledger {model.words} --help`."
            raise UnknownCommand(f"{model.words} has no option {key[:80]}.\n{way_out}")
    spare = _take_arguments(grammar.arguments, loose, values)
    if grammar.rest:
        if spare or unclaimed:
            values[grammar.rest.field] = spare + unclaimed
    elif spare:
        way_out = _without_spare_words(model, values)
        raise BadUsage(f"{model.words} has no place for {spare[0][:80]!r}.\n{way_out}")
    return values, as_json


def as_options(model: type[Request]) -> Grammar:
    """For changing a part of a request: its arguments too are given by name, as `--card 7C`."""
    by_name = {f"--{param.name}": param for param in params_of(model)}
    return Grammar((), by_name | grammar_of(model).options, None)


def read_changes(
    model: type[Request], words: Sequence[str], grammar: Grammar | None = None
) -> dict[str, Any]:
    """Values to lay over those of a request. `none` clears an option."""
    changes, _ = read_values(model, words, grammar)
    for param in params_of(model):
        cleared = str(changes.get(param.field)).lower() in ("none", "['none']")
        if param.field in changes and cleared and not param.required:
            changes[param.field] = "none" if "none" in param.choices else param.default
    return changes


def _without_spare_words(model: type[Request], values: dict[str, Any]) -> str:
    """Quotes are only missing if some text was typed. Otherwise the command is misunderstood."""
    typed = [param for param in params_of(model) if param.field in values]
    if any(not (param.is_flag or param.is_number or param.choices) for param in typed):
        return f"Put words that belong together in double quotes. Example: {model.example}"
    return f"{summary(model)} Example: {model.example}"


def option_in(word: str) -> tuple[str, str | None] | None:
    """The option that a word spells, in its plain form, and any value after `=`."""
    found = None if type(word) is Quoted else _OPTION.fullmatch(word)
    if not found:
        return None
    return (f"--{found[1]}" if found[1] else f"-{found[2]}").lower().replace("_", "-"), found[3]


def _take_option(
    model: type[Request],
    param: Param,
    key: str,
    inline: str | None,
    stream: Any,
    into: dict[str, Any],
) -> None:
    if param.is_flag:
        if inline is not None:
            raise BadUsage(f"--{param.name} takes no value.", example=model.example)
        into[param.field] = key != f"--no-{param.name}"
        return
    value: Any = _next_value(model, param, stream) if inline is None else inline
    if param.choices:
        value = value.lower()
    if param.declared.width > 1:
        value = (
            value,
            *(_next_value(model, param, stream) for _ in range(param.declared.width - 1)),
        )
    if param.declared.many:
        into.setdefault(param.field, []).append(value)
    elif param.field in into:
        raise BadUsage(f"--{param.name} is given twice.\nKeep one.")
    else:
        into[param.field] = value


def _next_value(model: type[Request], param: Param, stream: Any) -> str:
    word: str | None = next(stream, None)
    if word is None or (word[:2] == "--" and option_in(word)):
        raise BadUsage(f"--{param.name} needs {param.metavar}.", example=model.example)
    return word


def _take_arguments(params: Sequence[Param], words: list[str], into: dict[str, Any]) -> list[str]:
    """Fill the arguments from the left, optional ones only from what is spare."""
    surplus = len(words) - sum([param.required for param in params])
    for param in params:
        if not words:
            break
        if not param.required:
            if surplus <= 0:
                continue
            surplus -= 1
        if param.declared.many:
            into[param.field], words = [w.lower() if param.choices else w for w in words], []
        elif (param.spelling.prose or param.spelling.spaced) and param is params[-1]:
            into[param.field], words = " ".join(words), []
        else:
            word = words.pop(0)
            into[param.field] = word.lower() if param.choices else word
    return words
