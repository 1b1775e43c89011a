"""Printing answers. Colour appears only on a terminal."""

import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import click

from heatledger.app.campaign import Campaign
from heatledger.app.context import Caller
from heatledger.app.execute import execute
from heatledger.app.receipt import Receipt, Reply, to_json
from heatledger.terminal.paging import print_list, print_styled
from heatledger.terminal.progress_bar import bar_beside_output, progress_bar
from ledger.errors import FailedCheck
from ledger.kit.queries import Query
from ledger.kit.requests import Request

_MARGIN = re.compile(r"^(?:\d+(?: \(secret\))?:|=)? {0,20}(?:▸ )?")


def execute_and_show(
    campaign: Campaign, request: Request, caller: Caller, as_json: bool
) -> Receipt | Reply:
    """A check that fails still gives a program its JSON."""
    caller = replace(caller, brief=not as_json, streams=True, out=None if as_json else sys.stdout)
    with campaign.reading(), ExitStack() as bar:
        streams = isinstance(request, Query) and request.streams
        bar.enter_context(bar_beside_output() if streams else progress_bar())
        try:
            result = execute(campaign, request, caller)
        except FailedCheck as failure:
            bar.close()
            if as_json:
                click.echo(to_json(failure.data))
            raise
        if not streams:
            bar.close()
        show(result, as_json)
        sys.stdout.flush()
    return result


def show(result: Receipt | Reply, as_json: bool = False) -> None:
    if isinstance(result, Reply) and isinstance(result.answer, Iterator):
        print_list(result.question, result.answer, as_json)
    elif as_json:
        click.echo(to_json(result.data()))
    elif not sys.stdout.isatty() or (isinstance(result, Reply) and result.as_json):
        if text := str(result):
            click.echo(text)
    elif isinstance(result, Receipt):
        _show_receipt(result)
    else:
        _show_reply(result)


def _show_reply(reply: Reply) -> None:
    from heatledger.app.jobs.play import Play

    if not isinstance(reply.question, Play):
        print_styled(reply.question.styled(reply.answer))
    elif not reply.question.quiet:
        for result in reply.answer:
            show(result)


def show_remark(remark: str, aside: bool = False) -> None:
    """`aside` sends it to standard error, to keep an answer in JSON clean."""
    if sys.stdout.isatty():
        remark = _wrapped(remark)
    click.secho(remark, fg="cyan", err=aside)


def _show_receipt(receipt: Receipt) -> None:
    """Without rich, whose import would add a tenth to the time of every write."""
    styles: dict[str, dict[str, Any]] = {
        r"\s+".join(map(re.escape, point.split())): {"fg": "red", "bold": True}
        for point in receipt.turning_points
    }
    styles |= {r"\A\d+": {"dim": True}, r"\w+\s+→\s+\w+": {"bold": True}}
    if receipt.watch:
        styles[r"^ *▸.*"] = {"fg": "yellow"}
    any_of = re.compile("|".join(f"({pattern})" for pattern in styles), re.MULTILINE | re.DOTALL)
    by_group = dict(enumerate(styles.values(), 1))
    text = _wrapped(str(receipt))
    click.echo(any_of.sub(lambda hit: click.style(hit[0], **by_group[hit.lastindex or 0]), text))


def _wrapped(text: str) -> str:
    """Each line hangs under its first word. A seal is never broken, so that it can be copied."""
    from shutil import get_terminal_size
    from textwrap import fill

    width = get_terminal_size().columns
    return "\n".join(
        fill(
            line,
            width,
            subsequent_indent=" " * (len(line) - len(_MARGIN.sub("", line))),
            break_long_words=False,
            break_on_hyphens=False,
        )
        for line in text.split("\n")
    )
