"""Slash commands from request models, within Discord's limits, and their options as a request."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from textwrap import shorten
from typing import Any

from exports.shared.chat import length
from heatledger.app.campaign import Campaign
from heatledger.app.catalog import Catalog
from ledger.errors import BadUsage, UnknownCommand
from ledger.kit.commands import ENVELOPE
from ledger.kit.params import Param, params_of
from ledger.kit.requests import Need, Request, summary
from ledger.kit.rights import rights_of
from ledger.syntax.parse import as_options, read_values
from ledger.syntax.words import split

Json = dict[str, Any]
Options = Mapping[str, Any]

MOST_COMMANDS, MOST_OPTIONS, COMMAND_LENGTH, TEXT_LENGTH = 100, 25, 8_000, 100
SET_UP, DO, OTHERS = "heatledger", "do", "other-options"

_SUBCOMMAND, _STRING, _INTEGER, _BOOLEAN, _USER = 1, 3, 4, 5, 6
_NAME = re.compile(r"[-\w]{1,32}")
_HELP_LENGTHS = (TEXT_LENGTH, 70, 50, 40, 30)
"""A game's options get shorter help before the game is split over several commands."""


def _json(type: int, name: str, description: str, *options: Json, **more: Any) -> Json:
    """An option or a subcommand. A whole command has the same shape as a subcommand."""
    rest = {key: value for key, value in ({"options": [*options]} | more).items() if value}
    return {"type": type, "name": name, "description": description, **rest}


_WHO = _json(_USER, "user", "A member of this server.", required=True)
SET_UP_COMMAND = _json(
    _SUBCOMMAND,
    SET_UP,
    "Set up this channel.",
    _json(
        _SUBCOMMAND,
        "bind",
        "Play a campaign in this channel, as its GM.",
        _json(_STRING, "code", "The one that `heatledger bot` printed for it.", required=True),
    ),
    _json(
        _SUBCOMMAND,
        "seat",
        "Give someone a seat that `/seat add` made.",
        _WHO,
        _json(_STRING, "seat", "Its name.", required=True, autocomplete=True),
    ),
    _json(_SUBCOMMAND, "unseat", "Take someone's seat away.", _WHO),
    _json(_SUBCOMMAND, "who", "List who has which seat."),
    _json(
        _SUBCOMMAND,
        "resume",
        "Say where the channel's messages go on.",
        _json(_STRING, "from", "An entry, posted before or not. Default: the next one."),
    ),
    _json(_SUBCOMMAND, "unbind", "Stop playing the campaign here."),
)
_DO_COMMAND = _json(
    _SUBCOMMAND,
    DO,
    "Run any line, with the shell's short forms.",
    _json(_STRING, "line", "Such as: intrude Door -a 3", required=True, autocomplete=True),
)


def commands_of(campaign: Campaign) -> list[list[Json]]:
    """For each verb in play, the built-in ones first, its commands."""
    with campaign.reading():
        catalog, plays = campaign.catalog, campaign.timeline().state().plays
        packs = {*catalog.registry.verbs} - {*campaign.registry.verbs}
        verbs = sorted(filter(plays, catalog.verbs), key=packs.__contains__)
        return [_commands(catalog, verb) for verb in verbs]


def registered(verbs: Iterable[list[Json]]) -> list[Json]:
    """One server's commands. A verb for which there is no room is left to `/do`."""
    found = {command["name"]: command for command in (SET_UP_COMMAND, _DO_COMMAND)}
    for commands in verbs:
        named = {command["name"]: command for command in commands}
        if len(found) + len(named) <= MOST_COMMANDS and not found.keys() & named:
            found |= named
    return [*found.values()]


@lru_cache(maxsize=1024)
def _commands(catalog: Catalog, verb: str) -> list[Json]:
    models = [model for model in catalog.models(verb) if _is_offered(model)]
    if not models:
        return []
    about = _cut(catalog.summary(verb), TEXT_LENGTH)
    for most in _HELP_LENGTHS:
        leaves = [_leaf(model, most) for model in models]
        whole = _json(_SUBCOMMAND, verb, about, *leaves) if catalog.family(verb) else leaves[0]
        if _fits(whole):
            return [whole]
    return [*_split(verb, about, models)] if catalog.family(verb) else []


def _split(verb: str, about: str, models: Sequence[type[Request]]) -> Iterator[Json]:
    """`/blades`, `/blades-2` and so on, with what players may do first."""
    parts: list[Json] = []
    for model in sorted(models, key=lambda model: rights_of(model) is None):
        leaf = _leaf(model, _HELP_LENGTHS[1])
        if parts and _fits(grown := parts[-1] | {"options": [*parts[-1]["options"], leaf]}):
            parts[-1] = grown
        else:
            name = f"{verb}-{len(parts) + 1}" if parts else verb
            parts.append(_json(_SUBCOMMAND, name, about, leaf))
    return (part for part in parts if _fits(part) and _is_name(part["name"]))


def _is_offered(model: type[Request]) -> bool:
    needed = [param for param in params_of(model) if param.required]
    names = [*model.words.split(), *(param.name for param in needed)]
    can_run = model.needs in Need.STORE or rights_of(model) is not None
    return can_run and len(needed) < MOST_OPTIONS and all(map(_is_name, names))


def _is_name(word: str) -> bool:
    return bool(_NAME.fullmatch(word)) and word == word.lower()


def _leaf(model: type[Request], most: int) -> Json:
    params, rights = params_of(model), rights_of(model)

    def rank(param: Param) -> tuple[bool, ...]:
        is_players = rights is not None and param.field in rights.gives
        is_usual = param.positional or param.expected
        return not param.required, not is_usual, param.field in ENVELOPE, not is_players

    shown = sorted(_by_name(model).values(), key=rank)
    if len(shown) == len(params) <= MOST_OPTIONS:
        options = [_option(param, most) for param in shown]
    else:
        options = [_option(param, most) for param in shown[: MOST_OPTIONS - 1]]
        options.append(_json(_STRING, OTHERS, "Any others, as in a line: --name VALUE"))
    name = model.words.split()[-1]
    return _json(_SUBCOMMAND, name, _cut(summary(model), TEXT_LENGTH) or name, *options)


def _by_name(model: type[Request]) -> dict[str, Param]:
    found: dict[str, Param] = {}
    for param in params_of(model):
        if _is_name(param.name) and param.name != OTHERS:
            found.setdefault(param.name, param)
    return found


def _option(param: Param, most: int) -> Json:
    about = _cut(param.declared.help, most) or param.name
    option = _json(_STRING, param.name, about, required=param.required)
    choices = [str(choice) for choice in param.choices]
    if param.is_flag:
        return option | {"type": _BOOLEAN}
    if not takes_words(param):
        if 0 < len(choices) <= MOST_OPTIONS and max(map(length, choices)) <= TEXT_LENGTH:
            return option | {"choices": [{"name": each, "value": each} for each in choices]}
        if param.is_number:
            return option | {"type": _INTEGER}
    is_free_text = param.spelling.prose and not takes_words(param)
    return option if is_free_text else option | {"autocomplete": True}


def _cut(text: str, most: int) -> str:
    """At the end of a sentence, if one fits, and else at the end of a word."""
    text = " ".join(text.split())
    if length(text) <= most:
        return text
    most = max(most - (length(text[:most]) - len(text[:most])), most // 2)
    if (end := text.rfind(". ", 0, most + 1)) > 0:
        return text[: end + 1]
    return shorten(text, most, placeholder="…")


def _fits(command: Json) -> bool:
    return len(command.get("options", ())) <= MOST_OPTIONS and _size(command) <= COMMAND_LENGTH


def _size(part: Json) -> int:
    own = sum(length(part.get(key, "")) for key in ("name", "description", "value"))
    return own + sum(map(_size, [*part.get("options", ()), *part.get("choices", ())]))


def invoked(data: Mapping[str, Any]) -> tuple[list[str], dict[str, Any], str]:
    """Of an interaction: the command's words, its options, and the one that is being typed."""
    words, options = [data["name"]], data.get("options", [])
    if options and options[0]["type"] == _SUBCOMMAND:
        words, options = [*words, options[0]["name"]], options[0].get("options", [])
    focused = next((option["name"] for option in options if option.get("focused")), "")
    return words, {option["name"]: option.get("value", "") for option in options}, focused


def model_of(words: Sequence[str], catalog: Catalog) -> type[Request]:
    verb = words[0] if words[0] in catalog.verbs else re.sub(r"-\d+$", "", words[0])
    return catalog.choose([verb, *words[1:]])[0]


def param_of(model: type[Request], name: str) -> Param:
    """Two campaigns of one server may have different packs of one name."""
    if param := _by_name(model).get(name):
        return param
    raise UnknownCommand(f"In this campaign, {model.words} has no option {name}.\nUse /do.")


def takes_words(param: Param) -> bool:
    """Its one box holds several values, parted by spaces."""
    return param.declared.many or param.declared.rest or param.declared.width > 1


def request_of(model: type[Request], options: Options) -> Request:
    values = read_values(model, split(options.get(OTHERS, "")), as_options(model))[0]
    for name in (name for name in options if name != OTHERS):
        param = param_of(model, name)
        if param.field in values:
            raise BadUsage(f"--{name} is given twice.\nKeep one.")
        values[param.field] = _value(param, options[name])
    return model.model_validate(values)


def _value(param: Param, given: Any) -> Any:
    if param.is_flag:
        return given
    text = str(given).lower() if param.choices else str(given)
    if not takes_words(param):
        return text
    words, width = split(text), param.declared.width
    if width == 1:
        return words
    groups = [tuple(words[start : start + width]) for start in range(0, len(words), width)]
    return groups if param.declared.many else tuple(words)
