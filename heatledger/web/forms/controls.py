"""A command's parameters as the controls of a form, and what was entered as its values."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from heatledger.app.language.possible import kinds_named
from heatledger.web.wording import label_of
from ledger.errors import BadUsage
from ledger.kit.params import ONE_FACE, Param
from ledger.kit.state import State
from ledger.kit.things import Thing
from ledger.syntax.words import Quoted, quote, split

Entered = dict[str, list[str]]
"""The texts in each control, by field."""

Widget = Literal["boxes", "flag", "pick", "select", "ticks", "pairs", "prose", "text", "upload"]

_SIDE_BY_SIDE = 5
_WORD_OR_COMMA = re.compile(r'(?:["“„][^"“”]*["“”]|[^\s,])+|,')


@dataclass(frozen=True)
class Control:
    param: Param
    widget: Widget
    options: Sequence[str]
    entered: list[str]
    folded: bool
    """Shown only under "More options"."""
    titles: Mapping[str, str]
    """What to show for an option, where that is not its word."""

    @property
    def label(self) -> str:
        return label_of(self.param.name)

    @property
    def boxes(self) -> list[str] | None:
        """The faces that are entered, if it has a box for each die."""
        return self.entered[declares_dice(self.param) :] if is_boxed(self.param) else None

    @property
    def placeholder(self) -> str:
        param = self.param
        if param.declared.faces:
            return "d6, d8" if declares_dice(param) else "ledger rolls"
        if param.default not in (None, ()):
            return param.spelling.show(param.default)
        return "" if param.metavar.isalpha() else param.metavar.lower()


def control_for(param: Param, state: State, entered: list[str], folded: bool) -> Control:
    declared = param.declared
    titles = declared.among(state) if declared.among else {}
    options: Sequence[str] = param.choices or list(titles) or _small_range(param)
    widget: Widget = "text"
    if param.is_flag:
        widget = "flag"
    elif declared.upload:
        widget, folded = "upload", False
    elif is_boxed(param) and not declares_dice(param):
        widget, folded = "boxes", False
    elif _is_paired(param):
        widget = "pairs"
    elif declared.width > 1 or declared.rest:
        options = ()
    elif is_picked(param):
        things = (thing for kind in kinds_named(param) for thing in state.all(kind))
        retired_too = declared.names is Thing
        options = [t.name for t in things if retired_too or not t.retired or t.name in entered]
        widget = "ticks" if declared.many else "select"
        # A line may have named it in another case.
        entered = [thing.name if (thing := state.named(name)) else name for name in entered]
    elif options:
        few = len(options) <= (_SIDE_BY_SIDE if param.expected else 2)
        widget = "ticks" if declared.many else "pick" if few else "select"
    elif param.spelling.prose and not declared.many:
        widget = "prose"
    return Control(param, widget, options, entered, folded, titles)


def _small_range(param: Param) -> list[str]:
    ends = re.fullmatch(r"(\d)\.\.(\d)", param.metavar)
    return [*map(str, range(int(ends[1]), int(ends[2]) + 1))] if ends else []


def is_boxed(param: Param) -> bool:
    """It takes faces of dice. A card is picked from its suggestions instead."""
    return param.declared.faces is not None and not param.declared.suggest


def declares_dice(param: Param) -> bool:
    """Its values are DIE=FACE. Its first text lists the dice, and its boxes follow."""
    return is_boxed(param) and "=" in param.metavar


def faces_in(text: str) -> list[str]:
    return text.replace(",", " ").split()


def entered_for(
    params: Sequence[Param], values: Mapping[str, Any], with_defaults: bool = True
) -> Entered:
    """What to put in the controls so that they give these values."""
    return {
        param.field: _as_entered(param, values[param.field])
        for param in params
        if param.field in values and (with_defaults or values[param.field] != param.default)
    }


def _as_entered(param: Param, value: Any) -> list[str]:
    if value is None or value is False or value == ():
        return []
    if param.is_flag:
        return ["on"]
    if not param.declared.many:
        is_list = is_boxed(param) and param.declared.faces is not ONE_FACE
        return faces_in(_shown(param, value)) if is_list else [_shown(param, value)]
    if _is_paired(param):
        return [dict(value).get(choice, "") for choice in param.choices]
    if param.declared.width > 1:
        return [" ".join(quote(str(part)) for each in value for part in each)]
    words = [_shown(param, each) for each in value]
    if declares_dice(param):
        dice, _, faces = zip(*(word.partition("=") for word in words), strict=True)
        return [", ".join(dice), *faces]
    if is_boxed(param) or _is_ticked(param):
        return words
    return [", ".join(_as_item(param, word) for word in words)]


def _as_item(param: Param, word: str) -> str:
    return word if _items(param, word) == [word] else '"' + word.replace('"', '""') + '"'


def _shown(param: Param, value: Any) -> str:
    return value if isinstance(value, str) else param.spelling.show(value)


def is_picked(param: Param) -> bool:
    """It names a thing from a list. An option for any kind of thing may take other names too."""
    names = param.declared.names
    return names is not None and (param.positional or names is not Thing)


def _is_paired(param: Param) -> bool:
    """It gives a text to some of its choices, so each choice gets a box."""
    return param.declared.width == 2 and param.declared.many and bool(param.choices)


def _is_ticked(param: Param) -> bool:
    return bool(param.choices or param.declared.among or _small_range(param) or is_picked(param))


def values_of(params: Sequence[Param], entered: Entered) -> dict[str, Any]:
    """Unchecked, like the words of a line. A control that is left empty gives nothing."""
    return {
        # A file is taken as it is, so that its mistakes have their lines.
        param.field: entered[param.field][0] if param.declared.upload else _value(param, texts)
        for param in params
        if any(texts := [text.strip() for text in entered.get(param.field, ())])
    }


def _value(param: Param, texts: list[str]) -> Any:
    declared = param.declared
    if param.is_flag:
        return texts[0].lower() not in ("0", "false", "no", "off")
    if declares_dice(param):
        dice, faces = _items(param, texts[0]), iter(texts[1:])
        return [f"{die}={face}" if (face := next(faces, "")) else die for die in dice]
    if is_boxed(param):
        return _faces(param, texts)
    if _is_paired(param):
        return [[choice, text] for choice, text in zip(param.choices, texts, strict=False) if text]
    if declared.width > 1:
        words = split(texts[0].replace(", ", " ") if declared.width > 2 else texts[0])
        if not words or len(words) % declared.width:
            raise BadUsage(f"{param.title} needs {param.metavar}.")
        groups = [words[at : at + declared.width] for at in range(0, len(words), declared.width)]
        return groups if declared.many else words
    if declared.rest:
        return split(texts[0])
    if declared.many and not _is_ticked(param):
        return _items(param, texts[0])
    return texts if declared.many else texts[0]


def _faces(param: Param, texts: list[str]) -> str | list[str]:
    if "" in texts[: sum(map(bool, texts))]:
        raise BadUsage(
            f"{param.title} has an empty box before a face.\n"
            "Fill them from the left: the ledger rolls only the dice after the last face.",
            fields=[param.field],
        )
    faces = faces_in(" ".join(texts))
    return faces if param.declared.many else ",".join(faces)


def _items(param: Param, text: str) -> list[str]:
    """Commas part the items of a list. So does each KEY=, or a space where no item can hold one."""
    keyed = "=" in param.metavar and not declares_dice(param)
    spaced = param.spelling.metavar in ("NAME", "TEXT")
    words = _WORD_OR_COMMA.findall(re.sub(r"\s*=\s*", "=", text) if keyed else text)
    items: list[list[str]] = [[]]
    for word in words:
        if word == "," or ("=" in word if keyed else not spaced and "," not in words):
            items.append([])
        if word != ",":
            items[-1] += split(word) if re.search('["“”„]', word) else [word]
    return [" ".join(item) for item in items if item]


def words_of(params: Sequence[Param], values: Mapping[str, Any]) -> Iterator[str]:
    """Unchecked values as the words of a line, for a command that holds another."""
    for param in params:
        value, option = values.get(param.field), [] if param.positional else [f"--{param.name}"]
        if param.is_flag and value is not None:
            yield f"--{param.name}" if value else f"--no-{param.name}"
        elif value is not None:
            for each in value if isinstance(value, list) and param.declared.many else [value]:
                yield from (*option, *map(Quoted, each if isinstance(each, list) else [each]))
