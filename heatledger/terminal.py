"""Printing answers. Colour and progress bars appear only on a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from heatledger.receipt import Receipt, Reply, to_json
from ledger.progress import Total, listener

_QUIET_SECONDS = 0.5


def show(result: Receipt | Reply, as_json: bool = False) -> None:
    if as_json:
        click.echo(to_json(result.data()))
    elif not sys.stdout.isatty():
        if text := str(result):
            click.echo(text)
    elif isinstance(result, Receipt):
        _show_receipt(result)
    else:
        _show_reply(result)


def _show_receipt(receipt: Receipt) -> None:
    from rich.console import Console
    from rich.text import Text

    text = Text(str(receipt))
    text.highlight_regex(r"\A#\d+", "dim")
    text.highlight_regex(r"\w+ → \w+", "bold")
    text.highlight_regex(r"(?m)^ *▸.*$", "yellow")
    text.highlight_words(receipt.turning_points, "bold red")
    Console().print(text, soft_wrap=True)


def _show_reply(reply: Reply) -> None:
    if not reply.as_json and (picture := reply.question.picture(reply.answer)) is not None:
        from rich.console import Console

        Console().print(picture)
    elif text := str(reply):
        click.echo(text)


@contextmanager
def progress_bars() -> Iterator[None]:
    """Draw a bar on standard error once work has gone on for a moment."""
    if not sys.stderr.isatty():
        yield
        return
    bars = _Bars()
    token = listener.set(bars.update)
    try:
        yield
    finally:
        listener.reset(token)
        bars.stop()


class _Bars:
    def __init__(self) -> None:
        self._began = time.monotonic()
        self._progress: Any = None
        self._tasks: dict[str, int] = {}

    def update(self, work: str, done: int, total: Total) -> None:
        if self._progress is None:
            if time.monotonic() - self._began < _QUIET_SECONDS:
                return
            from rich.console import Console
            from rich.progress import Progress

            self._progress = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._progress.start()
        if work not in self._tasks:
            size = total() if callable(total) else total
            self._tasks[work] = self._progress.add_task(work, total=size)
        self._progress.update(self._tasks[work], completed=done)

    def stop(self) -> None:
        if self._progress is not None:
            self._progress.stop()
