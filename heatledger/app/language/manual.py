"""Help on commands, made from their models."""

import inspect

import click

from heatledger.app.catalog import Catalog
from ledger.kit.params import Param, params_of
from ledger.kit.requests import Request, summary
from ledger.syntax.render import usage

_SECTIONS = {
    "Start": "serve demo new shell play bot completion",
    "Games": "",
    "At the table": "session roll note scene thread wait round timer track rule game pack",
    "Things": "add edit rename retire restore hide reveal",
    "Look": "status recap get log why replay odds stats search query",
    "Correct": "undo redo reroll adjust retcon dispute",
    "Share and keep": "export post backup recover import",
    "Seats": "seat call calls answer decline actions",
    "Check": "seal verify check-dice rebuild expect refuse",
    "Other": "",
}


class RequestHelp(click.Command):
    def __init__(self, model: type[Request], program: str = "heatledger ") -> None:
        self.model, self._program = model, program
        params: list[click.Parameter] = [_option(p) for p in params_of(model) if not p.positional]
        params.append(click.Option(["--json"], is_flag=True, help="Answer in JSON."))
        super().__init__(model.words.split()[-1], params=params, help=inspect.getdoc(model))

    def format_usage(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        arguments = usage(self.model).removeprefix(self.model.words)
        formatter.write_usage(self._program + self.model.words, f"{arguments} [OPTIONS]".strip())

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        arguments = [(p.metavar, describe(p)) for p in params_of(self.model) if p.positional]
        if arguments:
            with formatter.section("Arguments"):
                formatter.write_dl(arguments)
        super().format_options(ctx, formatter)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Example"):
            formatter.write(f"  {self._program}{self.model.example}\n")


def write_overview(formatter: click.HelpFormatter, catalog: Catalog, known: list[str]) -> None:
    """These first words, by what they are for. One that no section claims is listed too."""
    sections = {title: verbs.split() for title, verbs in _SECTIONS.items()}
    for verb in known:
        if not any(verb in verbs for verbs in sections.values()):
            sections["Games" if catalog.game_of(verb) else "Other"].append(verb)
    column = max(map(len, known))
    for title, verbs in sections.items():
        room = formatter.width - column - 4
        rows = [
            (verb.ljust(column), _headline(verb, room, catalog)) for verb in verbs if verb in known
        ]
        if rows:
            with formatter.section(title):
                formatter.write_dl(rows)


def write_family(formatter: click.HelpFormatter, family: list[type[Request]]) -> None:
    with formatter.section("Commands"):
        formatter.write_dl([(model.words.split()[1], summary(model)) for model in family])


def _headline(verb: str, room: int, catalog: Catalog) -> str:
    """As many clauses of the first sentence as fit."""
    game, text = catalog.game_of(verb), catalog.summary(verb)
    if game and catalog.family(verb) and len(text) > room:
        return game.title
    text = text.partition(". ")[0].rstrip(".")
    while len(text) > room and ", " in text:
        text = text.rpartition(", ")[0]
    return text


def describe(param: Param) -> str:
    parts = [param.declared.help]
    if param.declared.many and not param.positional:
        parts.append("May be repeated.")
    if param.default not in (None, (), False, ""):
        parts.append(f"Default: {param.spelling.show(param.default)}.")
    return " ".join(parts)


def _option(param: Param) -> click.Option:
    declared = param.declared
    names = [f"--{param.name}", param.field, *([f"-{declared.short}"] if declared.short else [])]
    if param.is_flag:
        return click.Option(names, is_flag=True, help=describe(param))
    return click.Option(names, metavar=param.metavar, required=param.required, help=describe(param))
