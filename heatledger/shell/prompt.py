"""The shell at a terminal."""

import io
from itertools import islice

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.enums import DEFAULT_BUFFER
from prompt_toolkit.filters import has_completions, has_focus
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.styles import Style

from heatledger.app.campaign import Campaign
from heatledger.app.context import Caller, Context
from heatledger.app.language.memory import Memory
from heatledger.shell.history import PrivateHistory, history_file
from heatledger.shell.session import Session
from heatledger.shell.status_line import heading, values_in_play, values_shown
from heatledger.shell.tab import WordCompleter
from heatledger.shell.table_dice import Wanted
from heatledger.terminal.failures import explained
from ledger.commits import watch_commits
from ledger.errors import BadUsage, HeatledgerError
from ledger.syntax.words import OpenQuote, split

_STYLE = Style.from_dict(
    {
        "prompt": "bold ansicyan",
        "bottom-toolbar": "noreverse bg:#262626 #d0d0d0",
        "bottom-toolbar name": "bold #ffffff",
        "bottom-toolbar warning": "#ffd75f",
        "bottom-toolbar danger": "bold #ff8787",
    }
)
_THINGS_SHOWN = 3
_SECONDS_BETWEEN_LOOKS = 1
"""How soon the status line follows another writer."""


class Prompt:
    def __init__(self, campaign: Campaign, memory: Memory, caller: Caller) -> None:
        self.session = Session(campaign, memory, self._ask, self._confirm, caller)
        self._lines: PromptSession[str] = PromptSession(
            [("class:prompt", "» ")],
            # The GM's lines hold secrets.
            history=PrivateHistory(history_file(campaign.history.store.name))
            if caller.seat is None
            else None,
            completer=WordCompleter(self.session),
            complete_while_typing=False,
            auto_suggest=AutoSuggestFromHistory(),
            key_bindings=_keys(),
            bottom_toolbar=self._status_line,
            refresh_interval=_SECONDS_BETWEEN_LOOKS,
            prompt_continuation="… ",
            style=_STYLE,
        )
        self._answers: PromptSession[str] = PromptSession(style=_STYLE)

    def run(self) -> None:
        session = self.session
        click.secho("Tab completes, `help` explains, `undo` takes back, Ctrl-D leaves.", dim=True)
        while not session.ended:
            again, session.unrecorded = session.unrecorded, ""
            try:
                text = self._lines.prompt(default=again)
            except KeyboardInterrupt:
                continue
            except EOFError:
                return
            self._carry_out(text)

    def _carry_out(self, text: str) -> None:
        stored = watch_commits()
        try:
            for _, error in self.session.run(io.StringIO(text, newline=None)):
                _complain(error.cause, *_ways_out(error))
        except (Exception, KeyboardInterrupt) as fault:
            # A game night must outlast a fault in one command.
            _complain(str(explained(fault, stored())))

    def _ask(self, wanted: Wanted) -> str:
        if wanted.problem:
            _complain(f"  {wanted.problem}")
        return self._answers.prompt(
            [("", f"  {wanted.title}"), ("class:prompt", " › ")],
            bottom_toolbar=f" {wanted.help}\n Enter: the ledger rolls it.  Ctrl-C: drop the line.",
        )

    def _confirm(self, question: str) -> bool:
        answer = self._answers.prompt(
            [("", f"  {question} [y/N]"), ("class:prompt", " › ")],
            bottom_toolbar=" y: record it.  Enter: drop the line.",
        )
        return answer.strip().lower() in ("y", "yes")

    def _status_line(self) -> StyleAndTextTuples:
        session = self.session
        try:
            with session.campaign.reading():
                context = Context.of(session.campaign, session.caller)
                state = context.known().state()
                if context.audience.players:
                    values = values_shown(context.view(), state, session.memory)
                else:
                    values = values_in_play(state, session.memory)
                shown = list(islice(values, _THINGS_SHOWN))
        except HeatledgerError as error:
            return [("class:danger", str(error))]
        pieces: StyleAndTextTuples = [("", f" {heading(state, session.table_dice)}")]
        for name, rows in shown:
            pieces.append(("class:name", f"\n {name} "))
            for index, (text, tone) in enumerate(rows):
                pieces += [("", " · " if index else " "), (f"class:{tone}", text)]
        return pieces


def _ways_out(error: HeatledgerError) -> list[str]:
    if error.code == "no-such-verb":
        return ["`help` lists the commands."]
    return error.ways_out + ([f"Example: {error.example}"] if error.example else [])


def _complain(cause: str, *more: str) -> None:
    click.secho(cause, fg="red", err=True)
    for line in more:
        click.echo(line, err=True)


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=has_focus(DEFAULT_BUFFER))
    def send_unless_in_quotes(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if _ends_in_quotes(buffer.text):
            buffer.insert_text("\n")
        else:
            buffer.validate_and_handle()

    @keys.add("tab", filter=has_focus(DEFAULT_BUFFER) & ~has_completions)
    def complete(event: KeyPressEvent) -> None:
        """The only word that fits is put in whole, with the space after it."""
        buffer = event.current_buffer
        assert buffer.completer
        found = list(buffer.completer.get_completions(buffer.document, CompleteEvent()))
        if len(found) == 1:
            buffer.apply_completion(found[0])
            buffer.insert_text("" if found[0].display_text.endswith("/") else " ")
        else:
            buffer.start_completion(insert_common_part=True)

    return keys


def _ends_in_quotes(text: str) -> bool:
    try:
        split(text)
    except BadUsage as error:
        return isinstance(error, OpenQuote)
    return False
