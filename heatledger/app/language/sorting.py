"""Telling arguments from options in a line that may be shortened or unfinished."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ledger.errors import UnknownCommand
from ledger.kit.params import Param
from ledger.kit.requests import Request
from ledger.syntax.parse import grammar_of, option_in
from ledger.syntax.words import Quoted


@dataclass
class SortedWords:
    loose: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    """Options with their values, shortened ones written out."""
    given: dict[str, Any] = field(default_factory=dict)
    """The first word of each option's value, by field."""
    awaited: Param | None = None
    """The option whose value would come next."""
    written_out: bool = False
    unknown: bool = False
    """It holds an option that the command does not have."""


def sort_words(model: type[Request], words: Sequence[str]) -> SortedWords:
    grammar, found = grammar_of(model), SortedWords()
    stream = iter(words)
    for word in stream:
        option = option_in(word)
        if word == "--" and type(word) is not Quoted:
            found.loose += map(Quoted, stream)
        elif option is None:
            (found.options if found.unknown and grammar.rest else found.loose).append(word)
        else:
            key, inline = option
            param = grammar.options.get(key)
            if not param and key != "--json" and not grammar.rest:
                param = _option_begun(model, key)
                found.written_out |= param is not None
            found.unknown |= param is None and key != "--json"
            in_full = f"--{param.name}" if param and key != f"--no-{param.name}" else key
            found.options.append(in_full if inline is None else f"{in_full}={inline}")
            if param:
                found.given[param.field] = True if param.is_flag else inline or ""
                for _ in range(0 if param.is_flag else param.declared.width - (inline is not None)):
                    if (value := next(stream, None)) is None:
                        found.awaited = param
                        break
                    found.options.append(value)
                    found.given[param.field] = found.given[param.field] or value
    return found


def _option_begun(model: type[Request], key: str) -> Param | None:
    """The only option that starts with these letters."""
    letters = key.lstrip("-")
    options = {param.name: param for param in grammar_of(model).options.values()}
    names = [name for name in options if name.startswith(letters)]
    if len(names) > 1:
        could_be = " or ".join(f"--{name}" for name in names)
        raise UnknownCommand(f"In {model.words}, {key} could be {could_be}.\nType more of it.")
    return options[names[0]] if names else None
