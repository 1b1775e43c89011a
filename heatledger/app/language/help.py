"""The shell's `help`."""

from collections.abc import Sequence

import click

from heatledger.app.catalog import Catalog
from heatledger.app.context import Caller
from heatledger.app.language.manual import RequestHelp, write_family, write_overview
from heatledger.app.language.short_forms import models_meant, without_program
from heatledger.app.seats.offering import params_offered
from ledger.history.timeline import Timeline
from ledger.syntax.words import Quoted

OWN_COMMANDS = {
    "help": "List the commands, or explain one: help intrude.",
    "dice": "Choose who rolls: `dice table` asks for each die, `dice ledger` does not.",
    "quit": "Leave the shell, as Ctrl-D does. Every answered line is stored already.",
}

_SHORT_FORMS = [
    ("intrude Nyx Door -a 3", "Leave out the game, and shorten an option to its first letters."),
    ("intrude -a 3", "Leave out names to mean the last ones. A line with = says what was run."),
    ("2d6+1, Nyx", "Dice alone are rolled, and a name alone shows its status."),
    ("Tab, ↑, Ctrl-R", "Complete a word, recall a line, search earlier lines."),
]


def help_wanted(words: Sequence[str]) -> Sequence[str] | None:
    """The command that a line asks about, with `help` or `--help`. None: it does not ask."""
    words = without_program(words)
    if words and words[0].lower() in ("help", "?"):
        return words[1:]
    if words and words[-1].lower() in ("--help", "-h") and type(words[-1]) is not Quoted:
        return words[:-1]
    return None


def verbs_for(caller: Caller, catalog: Catalog, known: Timeline | None = None) -> list[str]:
    return [
        verb
        for verb in catalog.verbs
        if any(params_offered(model, caller, known) is not None for model in catalog.models(verb))
    ]


def help_on(
    words: Sequence[str], caller: Caller, catalog: Catalog, known: Timeline | None = None
) -> str:
    formatter = click.HelpFormatter(max_width=100)
    verb = words[0].lower() if words else ""
    if not words:
        write_overview(formatter, catalog, verbs_for(caller, catalog, known))
        with formatter.section("In the shell"):
            formatter.write_dl(OWN_COMMANDS.items())
        with formatter.section("Short forms"):
            formatter.write_dl(_SHORT_FORMS)
    elif verb in OWN_COMMANDS:
        formatter.write_text(OWN_COMMANDS[verb])
    elif len(words) == 1 and (family := catalog.family(verb)):
        write_family(formatter, family)
    else:
        for number, model in enumerate(models_meant(words, catalog)[0]):
            if number:
                formatter.write_paragraph()
            command = RequestHelp(model, program="")
            command.format_help(click.Context(command), formatter)
    return formatter.getvalue().strip("\n")
