"""A form back to the line that would make it."""

from typing import Any

from ledger.kit.forms import Form
from ledger.kit.params import Param, params_of
from ledger.syntax.words import Quoted, quote


def render(form: Form) -> str:
    words = [form.words]
    for param in params_of(type(form)):
        value = getattr(form, param.field)
        if value == param.default and not param.required:
            continue
        if param.is_flag:
            words.append(f"--{param.name}" if value else f"--no-{param.name}")
        elif param.declared.rest:
            words.extend(_unclaimed(word) for word in value)
        else:
            for each in value if param.declared.many else [value]:
                words.extend(_spell(param, each))
    return " ".join(words)


def _spell(param: Param, value: Any) -> list[str]:
    parts = map(str, value) if param.declared.width > 1 else [param.spelling.show(value)]
    return [*([] if param.positional else [f"--{param.name}"]), *map(quote, parts)]


def _unclaimed(word: str) -> str:
    is_option = word[:2] == "--" and type(word) is not Quoted and quote(word[2:]) == word[2:]
    return word if is_option else quote(word)


def usage(form: type[Form]) -> str:
    """The command with its arguments and required options."""
    words = [form.words]
    for param in params_of(form):
        if param.positional:
            word = param.metavar if param.required else f"[{param.metavar}]"
            words.append(word + ("..." if param.declared.many or param.declared.rest else ""))
        elif param.required:
            words.append(f"--{param.name} {param.metavar}")
    return " ".join(words)
