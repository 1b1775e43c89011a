"""Running the requests that need no campaign yet, or start another front end."""

import os

import click

from heatledger.app.campaign import Campaign
from heatledger.app.cli_commands import (
    Bot,
    CheckDice,
    Demo,
    Import,
    New,
    PrintCompletion,
    Serve,
    Shell,
)
from heatledger.app.new_campaigns import create, create_demo
from heatledger.app.receipt import to_json
from heatledger.terminal.output import show
from heatledger.terminal.progress_bar import progress_bar
from ledger.entries.seal import seal_of
from ledger.errors import BadUsage, Refused
from ledger.kit.requests import Request
from ledger.kit.rights import not_allowed
from ledger.kit.wording import count

_NEXT = """
This is {name}. With `heatledger -c {name}` in front, try:
  serve --open                  play on in the browser; Seats has each player's page
  --as Bo answer                make the roll that waits for a player
  why Nyx heat                  how a value came about
  dispute show 1                a misread die, and the ruling
  export html -o log.html       the story so far, as the players may read it"""


def run(request: Request, location: str | None, as_json: bool, seat: str | None) -> None:
    if seat is not None and not isinstance(request, Shell):
        raise not_allowed(f"`{request.words}` is not for a seat.", "Leave out --as.")
    match request:
        case New():
            _new(request, as_json)
        case Demo():
            _demo(request, as_json)
        case Import():
            _import(request, as_json)
        case CheckDice():
            _check_dice(request, as_json)
        case PrintCompletion():
            _print_completion(request.shell)
        case Serve():
            from heatledger.web.serving.server import serve, serve_folder

            if location or os.environ.get("HEATLEDGER_CAMPAIGN"):
                with Campaign.open(location) as campaign:
                    serve(campaign, request, as_json)
            else:
                serve_folder(request, as_json)
        case Bot():
            from heatledger.discord.start import start_bot

            start_bot(request, location)
        case Shell():
            from heatledger.shell.start import start

            if as_json:
                raise BadUsage("The shell has no --json.\nPut it on the lines that need it.")
            with Campaign.open(location) as campaign:
                start(campaign, request.table_dice, seat)


def _new(new: New, as_json: bool) -> None:
    create(new.file, new.title, new.start, new.game or None)
    with Campaign.open(new.file) as campaign:
        status, store = campaign.status(), campaign.history.store
    name = store.name
    if as_json:
        click.echo(to_json({"campaign": name, "title": status.title, "clock": status.clock}))
        return
    click.echo(f"Created {name}: {status.title}, at {status.clock}.")
    if not store.path:
        click.echo("Give its URL with -c or HEATLEDGER_CAMPAIGN.")
    elif not name.endswith(".campaign"):
        click.echo("Name it with -c or HEATLEDGER_CAMPAIGN: only *.campaign files are found.")


def _demo(demo: Demo, as_json: bool) -> None:
    create_demo(demo.file)
    with Campaign.open(demo.file) as campaign:
        show(campaign.run("status"), as_json)
        if not as_json:
            click.echo(_NEXT.format(name=campaign.history.store.name))


def _import(request: Import, as_json: bool) -> None:
    from heatledger.app.files.archive import import_archive

    with progress_bar():
        campaign = import_archive(request.archive, request.file, request.seal)
    with campaign:
        title, history = campaign.status().title, campaign.history
    name, seal = history.store.name, seal_of(history.digest)
    entries = history.state.position.entries
    if as_json:
        click.echo(to_json({"campaign": name, "title": title, "entries": entries, "seal": seal}))
    else:
        size = count(entries, "entry", "entries")
        click.echo(f"Created {name}: {title}, {size}, verified.\nSeal: {seal}")


def _check_dice(request: CheckDice, as_json: bool) -> None:
    from heatledger.app.dice_check import check_dice

    verdict = check_dice(request.log, request.commitment)
    if as_json or not verdict.faults:
        click.echo(to_json(verdict.as_data()) if as_json else str(verdict))
    if verdict.faults:
        raise Refused(str(verdict))


def _print_completion(shell: str) -> None:
    from click.shell_completion import get_completion_class

    completion = get_completion_class(shell)
    assert completion
    program = click.get_current_context().find_root().command
    script = completion(program, {}, "heatledger", "_HEATLEDGER_COMPLETE").source()
    # Click's fish script would cut a name at its first comma.
    click.echo(script.replace('string split ","', 'string split --max 1 ","'))
