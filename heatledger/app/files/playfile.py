"""Play files: many commands, stored all or not at all."""

import io
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import cast

from heatledger.app.campaign import Campaign
from heatledger.app.catalog import Catalog, catalog_of, seat_in
from heatledger.app.context import Caller
from heatledger.app.execute import execute
from heatledger.app.files.text_files import read_text
from heatledger.app.receipt import Receipt, Reply
from ledger import limits
from ledger.bulk import AHEAD, rare_gc
from ledger.errors import HeatledgerError, located
from ledger.kit.params import params_of
from ledger.kit.requests import Need, Request
from ledger.progress import report
from ledger.storage.store import Location
from ledger.syntax.words import BadLine, NumberAsComment, split_lines, tight_comment
from ledger.writing.transaction import Transaction

_Line = tuple[str | None, Request, bool]
"""The seat that it names, its request, and whether it asks for JSON."""
ParsedLine = tuple[int, Request, bool, Caller]
"""Its number, its request, whether it asks for JSON, and who sends it."""


def read_play_file(file: Location) -> str:
    return read_text(file, limits.PLAY_FILE_BYTES)


def play(
    campaign: Campaign, text: str, name: str, quiet: bool = False, seat: str | int | None = None
) -> list[Receipt | Reply]:
    caller = Caller("play file", Need.STORE | Need.FILES, advised=not quiet, seat=seat)
    with rare_gc():
        # Nothing keeps the lines afterwards, or the collector would walk all of them.
        results, later = campaign.writing(
            partial(_run, campaign, caller, _Lines(text, name)), several=True
        )
    for number, request, as_json, sender in later:
        try:
            reply = cast(Reply, execute(campaign, request, sender))
        except HeatledgerError as error:
            stored = "The file's entries are stored, but this line failed"
            raise located(error, f"{name}:{number}: {stored}: ") from None
        results.append(replace(reply, as_json=as_json))
    return results


class _Lines:
    """A line is read by the games in force at its turn, since an earlier one may add its game."""

    def __init__(self, text: str, name: str) -> None:
        self.name, self._text = name, io.StringIO(text, newline=None).readlines()
        self._known: dict[tuple[int, Catalog], _Line] = {}  # a file may be run again
        self.words: list[tuple[int, list[str] | BadLine]] = []
        try:
            self.words.extend(split_lines(self._text))
        except BadLine as error:  # kept for its turn, so that the first failure is reported
            self.words.append((error.number, error))

    def read(self, place: int, catalog: Catalog) -> _Line:
        if (place, catalog) not in self._known:
            self._parse(place, catalog)
            with suppress(HeatledgerError):  # it fails again in its turn, if it still should
                for later in range(place + 1, min(place + AHEAD, len(self.words))):
                    self._parse(later, catalog)
        return self._known[place, catalog]

    def _parse(self, place: int, catalog: Catalog) -> None:
        number, words = self.words[place]
        if isinstance(words, BadLine):
            raise words
        seat, line = seat_in(words)
        request, as_json = catalog.parse(line)
        if "#" in self._text[number - 1]:
            _refuse_entry_in_comment(request, self._text[number - 1])
        self._known[place, catalog] = seat, request, as_json


def _refuse_entry_in_comment(request: Request, line: str) -> None:
    """`reroll #12` would reroll the latest entry."""
    left_out = (
        p for p in params_of(type(request)) if p.positional and not getattr(request, p.field)
    )
    _, comment = tight_comment(line)
    if comment.isdecimal() and any(param.spelling.metavar == "REF" for param in left_out):
        raise NumberAsComment(comment)


def _run(
    campaign: Campaign, caller: Caller, lines: _Lines, transaction: Transaction
) -> tuple[list[Receipt | Reply], list[ParsedLine]]:
    """The results, and the lines that wait for the commit."""
    results: list[Receipt | Reply] = []
    later: list[ParsedLine] = []
    number = 0
    try:
        for done, (number, _) in enumerate(lines.words):
            catalog = catalog_of(transaction.history.state.registry)
            seat, request, as_json = lines.read(done, catalog)
            sender = caller.seated(seat)
            if request.needs is not Need.NOTHING and caller.may_send(type(request)):
                later.append((number, request, as_json, sender))
                continue
            result = execute(campaign, request, sender)
            if caller.advised and isinstance(result, Receipt):
                results.append(result)
            elif caller.advised and isinstance(result, Reply) and result.answer is not None:
                results.append(replace(result, as_json=as_json))
            if not done % 1024:
                report("Playing", done, len(lines.words))
    except HeatledgerError as error:
        raise located(error, f"{lines.name}:{number}: ") from None
    return results, later
