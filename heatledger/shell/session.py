"""Carrying out the shell's lines, one entry each."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import click

from heatledger.app.campaign import Campaign
from heatledger.app.catalog import seat_in
from heatledger.app.context import Caller, Context
from heatledger.app.files.paths import at_home
from heatledger.app.jobs.play import Play
from heatledger.app.language.help import help_on, help_wanted
from heatledger.app.language.memory import Memory
from heatledger.app.language.short_forms import expand, refuse_accidental_comment
from heatledger.app.receipt import Receipt
from heatledger.shell.table_dice import Ask, answer_with_table_dice, with_table_dice
from heatledger.terminal.failures import explained
from heatledger.terminal.output import execute_and_show, show_remark
from ledger.commits import watch_commits
from ledger.errors import BadUsage, FailedAfterCommit, HeatledgerError, Refused
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command
from ledger.kit.requests import Need, Request
from ledger.seats.commands import Answer
from ledger.syntax.render import render
from ledger.syntax.words import BadLine, split_lines

SHELL = Caller("shell", ~Need.TERMINAL)

_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")


class Session:
    def __init__(
        self,
        campaign: Campaign,
        memory: Memory,
        ask: Ask | None = None,
        confirm: Callable[[str], bool] | None = None,
        caller: Caller = SHELL,
    ) -> None:
        """`ask` and `confirm` are None where nobody is there to answer."""
        self.campaign, self.memory, self._ask, self._confirm = campaign, memory, ask, confirm
        self.caller, self.table_dice = caller, False
        self.ended = False
        self.unrecorded = ""
        """A refused line with the faces that the table gave, so that none is typed twice."""

    def run(self, lines: Iterable[str]) -> Iterator[tuple[int, HeatledgerError]]:
        """Carry out every line, and yield each failure with its line's number."""
        latest: dict[int, str] = {}

        def noting(lines: Iterable[str]) -> Iterator[str]:
            for number, line in enumerate(lines, 1):
                latest.clear()
                latest[number] = line
                yield line

        try:
            for number, words in split_lines(noting(lines)):
                stored = watch_commits()
                try:
                    refuse_accidental_comment(latest.get(number, ""), self.campaign.catalog)
                    self._carry_out(words)
                except HeatledgerError as error:
                    yield number, explained(error, stored())
                if self.ended:
                    return
        except BadLine as error:
            yield error.number, error

    def choose_dice(self, who: Sequence[str]) -> None:
        if list(who) not in ([], ["table"], ["ledger"]):
            raise BadUsage("dice takes table or ledger.", example="dice table")
        if "table" in who and self._ask is None:
            raise BadUsage("Table dice are asked for at a terminal.\nGive the faces as options.")
        self.table_dice = "table" in who if who else self.table_dice

    def _carry_out(self, words: list[str]) -> None:
        verb = words[0].lower()
        if any(map(_NOT_TEXT.search, words)):
            raise BadUsage("This is not UTF-8 text.\nSend the line as UTF-8.")
        if verb in ("quit", "exit"):
            self.ended = True
        elif verb == "dice":
            self.choose_dice([word.lower() for word in words[1:]])
            click.echo(
                "The table rolls: each die is asked for, and Enter leaves it to the ledger."
                if self.table_dice
                else "The ledger rolls each die that a line gives no face for."
            )
        elif (topic := help_wanted(words)) is not None:
            with self.campaign.reading():
                click.echo(help_on(topic, self.caller, self.campaign.catalog, self.known()))
        else:
            seat, line = seat_in(words)
            self._command(line, self.caller.seated(seat))

    def known(self, caller: Caller | None = None) -> Timeline:
        """Only inside `Campaign.reading`."""
        return Context.of(self.campaign, caller or self.caller).known()

    def _command(self, words: Sequence[str], caller: Caller) -> None:
        campaign = self.campaign
        with campaign.reading(), (known := self.known(caller)).asking():
            memory = self.memory if caller is self.caller else Memory.recalled(known)
            expansion = expand(words, known, memory)
        if expansion.remark:
            show_remark(expansion.remark, aside="--json" in expansion.words)
        typed, as_json = campaign.catalog.parse(expansion.words)
        if expansion.question and self._confirm and not self._confirm(expansion.question):
            raise Refused("Nothing was recorded.\nType the line with the names that you mean.")
        request = self._with_dice(at_home(typed), caller)
        if isinstance(request, Play) and request.file == "-":
            raise BadUsage("The shell is reading standard input.\nName a file.")
        stored = watch_commits()
        try:
            result = execute_and_show(campaign, request, caller, as_json)
        except HeatledgerError as error:
            may_be_stored = stored() or isinstance(error, FailedAfterCommit)
            if isinstance(request, Command) and request != typed and not may_be_stored:
                self.unrecorded = render(request)
            raise
        if isinstance(result, Receipt):
            self.memory.note(request, campaign.history.state)
        elif isinstance(request, Play):
            with campaign.reading():
                self.memory = Memory.recalled(campaign.timeline())

    def _with_dice(self, request: Request, caller: Caller) -> Request:
        if self.table_dice and self._ask and isinstance(request, Command):
            with self.campaign.reading():
                if isinstance(request, Answer):
                    context = Context.of(self.campaign, caller)
                    return answer_with_table_dice(request, context, self._ask)
                return with_table_dice(request, self.known(caller), self._ask)
        return request
