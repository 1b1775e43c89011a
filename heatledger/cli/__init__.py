"""The `heatledger` command. Each subcommand is made from its request's model."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

import click

from heatledger.terminal.failures import exiting_on_failure
from ledger.bulk import rare_gc

_HELP = """A campaign ledger for tabletop role-playing games.

\b
To begin, run this in a folder for your campaigns. The browser does the rest:
  heatledger serve --open
"""
_SETTINGS = {"help_option_names": ["--help", "-h"], "max_content_width": 100}


class _Verbs(click.Group):
    """Help and completion see click commands. Running goes straight to the shared parser."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        from heatledger.cli.click_commands import catalog_for

        return catalog_for(ctx).verbs

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        from heatledger.cli.click_commands import command_for

        return command_for(cmd_name.lower().replace("_", "-"), ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from heatledger.app.language.manual import write_overview
        from heatledger.cli.click_commands import catalog_for

        catalog = catalog_for(ctx)
        write_overview(formatter, catalog, catalog.verbs)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0].lower() == "help" and not ctx.resilient_parsing:
            if len(args) == 1:
                click.echo(ctx.get_help())
                ctx.exit()
            args = [*args[1:], "--help"]
        words = args[: args.index("--")] if "--" in args else args
        wants_help = ctx.resilient_parsing or "--help" in words or "-h" in words
        if wants_help and (command := self.get_command(ctx, args[0])):
            return args[0], command, args[1:]
        return args[0], click.Command(args[0], callback=lambda: _run(ctx, args)), []


@click.group("heatledger", cls=_Verbs, help=_HELP, context_settings=_SETTINGS)
@click.option(
    "-c",
    "--campaign",
    metavar="CAMPAIGN",
    is_eager=True,  # --help lists its games
    type=click.Path(readable=False),
    help="A campaign file or postgresql:// URL. Default: $HEATLEDGER_CAMPAIGN, else the only "
    "*.campaign file in this folder.",
)
@click.option("--as", "seat", metavar="SEAT", help="Act with this seat's rights and view.")
@click.version_option(package_name="heatledger")
def cli(campaign: str | None, seat: str | None) -> None:
    pass


def _run(ctx: click.Context, words: Sequence[str]) -> None:
    """Click would answer Ctrl-C and a closed pipe itself, without saying what is stored."""
    location, seat = ctx.params["campaign"], ctx.params["seat"]
    location = location and os.path.expanduser(location)  # noqa: PTH111 (never raises)
    with exiting_on_failure():
        _dispatch(words, location, seat)


def _dispatch(words: Sequence[str], location: str | None, seat: str | None) -> None:
    from heatledger.app.campaign import Campaign
    from heatledger.app.context import COMMAND_LINE
    from heatledger.app.files.paths import at_home
    from heatledger.terminal.output import execute_and_show
    from ledger.kit.requests import Need

    with Campaign(location) as campaign:
        request, as_json = campaign.parse(words)
        request = at_home(request)
        if Need.TERMINAL in request.needs:
            from heatledger.cli.programs import run

            run(request, location, as_json, seat)
        else:
            execute_and_show(campaign, request, COMMAND_LINE.seated(seat), as_json)


def main() -> None:
    # A short process gains nothing from pydantic's search for plug-ins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    sys.stdout = sys.stdout or io.StringIO()  # it may have been closed before we began
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would add a carriage return, even to a CSV row that has one.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()
    color = False if os.environ.get("NO_COLOR") else None
    try:
        with rare_gc(), exiting_on_failure():
            # Expanded, a note such as "the $OS hack" would be recorded changed.
            cli(prog_name="heatledger", color=color, windows_expand_args=False)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # it could only hide the exit status now
        gc.freeze()
