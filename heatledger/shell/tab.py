"""Completion at the prompt: the shared suggestions, the shell's own commands, and files."""

from collections.abc import Iterator
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from heatledger.app.language.completion import suggest
from heatledger.app.language.help import OWN_COMMANDS
from heatledger.app.language.offers import Suggestion
from heatledger.shell.session import Session
from ledger.errors import HeatledgerError
from ledger.syntax.words import split_unfinished


class WordCompleter(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        line = split_unfinished(text)
        if line is None:
            return
        first = line.words[0].lower() if line.words else ""
        own = {"": OWN_COMMANDS, "dice": {"table": "", "ledger": ""}}.get(first, {})
        items = [Suggestion(w, about) for w, about in own.items() if w.startswith(line.begun)]
        session = self._session
        campaign, asked = session.campaign, text.lstrip()[4:] if first == "help" else text
        with suppress(HeatledgerError), campaign.reading():
            found = suggest(asked, session.known(), session.memory, session.caller)
            items += found.items
            if found.path and not line.begun.startswith("-"):
                items = list(_paths(line.begun))
        for item in items:
            # A folder's quote stays open, so that the path can go on.
            typed = item.typed.removesuffix('"') if item.word.endswith("/") else item.typed
            yield Completion(typed, line.start - len(text), item.word, item.about)


def _paths(begun: str) -> Iterator[Suggestion]:
    for found in PathCompleter(expanduser=True).get_completions(Document(begun), CompleteEvent()):
        yield Suggestion(begun + found.text + ("/" if found.display_text.endswith("/") else ""))
