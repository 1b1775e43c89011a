"""Starting the shell, at a terminal or on piped lines."""

import io
import sys

import click

from heatledger.app.campaign import Campaign
from heatledger.app.context import Context
from heatledger.app.language.memory import Memory
from heatledger.shell.session import SHELL, Session
from ledger import limits


def start(campaign: Campaign, table_dice: bool, seat: str | None) -> None:
    with campaign.reading():
        context = Context.of(campaign, SHELL.seated(seat))
        caller = SHELL.seated(context.seat.id if context.seat else None)
        is_recalled = context.audience.players or sys.stdin.isatty()
        memory = Memory.recalled(context.known()) if is_recalled else Memory()
    dice = ["table" if table_dice else "ledger"]
    if sys.stdin.isatty():
        from heatledger.shell.prompt import Prompt

        prompt = Prompt(campaign, memory, caller)
        prompt.session.choose_dice(dice)
        prompt.run()
    else:
        session = Session(campaign, memory, caller=caller)
        session.choose_dice(dice)
        sys.exit(_run_piped(session))


def _run_piped(session: Session) -> int:
    """Each line is answered as it arrives. Returns the highest exit status among them."""
    # A byte that is not UTF-8 spoils its own line only.
    text = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="surrogateescape")
    status = 0
    for number, error in session.run(iter(lambda: text.readline(limits.LINE_LENGTH + 1), "")):
        click.echo(f"-:{number}: {error}", err=True)
        status = max(status, error.exit_status)
    return status
