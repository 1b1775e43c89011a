"""Forms as click commands, for `--help` and completion."""

import inspect
from typing import Any

import click

from heatledger import catalog
from ledger.kit.forms import Form
from ledger.kit.game import GAMES
from ledger.kit.params import Param, params_of
from ledger.syntax.render import usage


class FormCommand(click.Command):
    def __init__(self, form: type[Form]) -> None:
        self.form = form
        params = [_click_param(param) for param in params_of(form)]
        params.append(click.Option(["--json"], is_flag=True, help="Answer in JSON."))
        super().__init__(form.words.split()[-1], params=params, help=inspect.getdoc(form))

    def format_usage(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_usage("heatledger", f"{usage(self.form)} [OPTIONS]")

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        arguments = [(p.metavar, describe(p)) for p in params_of(self.form) if p.positional]
        if arguments:
            with formatter.section("Arguments"):
                formatter.write_dl(arguments)
        super().format_options(ctx, formatter)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write(f"  heatledger {self.form.example}\n")


def command_for(verb: str) -> click.Command | None:
    forms = catalog.forms(verb)
    if not forms:
        return None
    if forms[0].words == verb:
        return FormCommand(forms[0])
    commands = [FormCommand(form) for form in forms]
    own_title = (game.title for game in GAMES if tuple(game.verbs) == (verb,))
    words = ", ".join(command.name or "" for command in commands)
    return click.Group(
        verb,
        commands,
        help=f"{next(own_title, verb.title())}: {words}.",
        epilog=f"\b\nExample:\n  heatledger {forms[0].example}",
    )


def describe(param: Param) -> str:
    parts = [param.declared.help]
    if param.declared.many and not param.positional:
        parts.append("May be repeated.")
    if param.default not in (None, (), False):
        parts.append(f"Default: {param.spelling.show(param.default)}.")
    return " ".join(parts)


def _click_param(param: Param) -> click.Parameter:
    declared = param.declared
    kind: Any = click.Choice(param.choices, case_sensitive=False) if param.choices else None
    if param.positional:
        words = -1 if declared.many or declared.rest else 1
        return click.Argument([param.field], type=kind, nargs=words, required=False)
    names = [f"--{param.name}", param.field, *([f"-{declared.short}"] if declared.short else [])]
    if param.is_flag:
        return click.Option(names, is_flag=True, help=describe(param))
    return click.Option(
        names,
        type=kind if declared.width == 1 else None,
        metavar=param.metavar,
        nargs=declared.width,
        multiple=declared.many,
        required=param.required,
        help=describe(param),
    )
