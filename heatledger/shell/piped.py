"""The shell without a terminal."""

import io
import sys

import click

from heatledger.shell.session import Session
from ledger import limits


def run_piped(session: Session) -> int:
    """Each line is answered as it arrives. Returns the highest exit status among them."""
    # A byte that is not UTF-8 spoils its own line only.
    text = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="surrogateescape")
    status = 0
    for number, error in session.run(iter(lambda: text.readline(limits.LINE_LENGTH + 1), "")):
        click.echo(f"-:{number}: {error}", err=True)
        status = max(status, error.exit_status)
    return status
