import re
from collections.abc import Iterator
from itertools import cycle
from typing import Annotated, Any

from heatledger.app.context import Context
from heatledger.app.screens import log_screen
from heatledger.app.session_option import SessionOption, chosen
from ledger.kit.params import Arg, Opt
from ledger.kit.queries import Piece, ViewQuery
from ledger.kit.rights import Rights
from ledger.kit.values import Positive, Text
from projections.search.finding import Found, search

_IN_A_HIT = (
    "number",
    "id",
    "time",
    "clock",
    "elapsed",
    "session",
    "command",
    "label",
    "note",
    "secret",
    "seat",
    "chosen",
    "void",
    "lines",
    "quoted",
    "revised_by",
    "overruled",
)


class Search(ViewQuery[Found]):
    """Find the entries that hold all of these words, whatever their case and accents.

    A word also finds longer ones that begin with it.
    """

    words = "search"
    rights = Rights(gives="text phrase session last at players")
    example = "search noodle bar --session 2"

    text: Annotated[Text, Arg("The words.")]
    phrase: Annotated[bool, Opt("The words must stand together, in this order.")] = False
    session: SessionOption = None
    last: Annotated[Positive, Opt("Show the latest N.", short="n")] = 50

    def answer(self, context: Context) -> Found:
        view = context.view(self.at, self.players)
        return search(view, self.text, chosen(view, self.session), self.last, self.phrase)

    def data(self, answer: Found) -> Any:
        hits = (hit.as_data() for hit in answer.entries)
        return super().data([{name: hit[name] for name in _IN_A_HIT} for hit in hits])

    def styled(self, answer: Found) -> Iterator[Piece]:
        if not answer.entries:
            yield "No entry matches.", "dim"
            return
        words = re.compile(f"({'|'.join(map(re.escape, self.text.split()))})", re.IGNORECASE)
        for text, style in log_screen(answer.entries):
            yield from zip(words.split(text), cycle([style, f"{style} bold yellow"]))
        if answer.more:
            yield f"\nThese are the latest {self.last}. Raise --last for earlier ones.", "dim"
