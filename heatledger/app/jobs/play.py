import sys
from typing import Annotated, Any

from heatledger.app.catalog import catalog_of
from heatledger.app.context import Caller, Context
from heatledger.app.files.playfile import play, read_play_file
from heatledger.app.receipt import Receipt, Reply
from ledger.errors import BadUsage
from ledger.kit.params import Arg, Opt
from ledger.kit.queries import Query
from ledger.kit.requests import Need
from ledger.kit.state import State
from ledger.kit.values import Text


def _creating(state: State, _: object) -> list[str]:
    return [each.words for each in catalog_of(state.registry).creating()]


class Play(Query[list[Receipt | Reply]]):
    """Run a play file, or with --each a CSV file. If a line fails, nothing of it is stored."""

    words = "play"
    example = "play session-3.play"
    needs = Need.FILES | Need.TRANSACTION

    file: Annotated[str, Arg("The file, or - for standard input.")]
    each: Annotated[
        Text | None,
        Opt(
            "The command for each row, whose options are the columns.", "COMMAND", suggest=_creating
        ),
    ] = None
    quiet: Annotated[bool, Opt("Print only failures.", short="q")] = False

    @property
    def streams(self) -> bool:
        return self.file == "-" and sys.stdin.isatty()

    def answer(self, context: Context) -> list[Receipt | Reply]:
        context.view()  # A missing campaign is reported before anyone types the file.
        if self.each is None and self.file.lower().endswith((".csv", ".tsv")):
            example = 'play devices.csv --each "grid device"'
            raise BadUsage("A spreadsheet needs the command for its rows.", example=example)
        text = read_play_file(self.file)
        if self.each is None:
            return play(context.campaign, text, self.file, self.quiet, context.caller.seat)
        from heatledger.app.spreadsheets.playing import play_sheet

        caller = Caller("sheet", Need.FILES, advised=not self.quiet, seat=context.caller.seat)
        receipts = play_sheet(context.campaign, self.each, text, self.file, caller)
        return [] if self.quiet else [*receipts]

    def tell(self, answer: list[Receipt | Reply]) -> str:
        return "" if self.quiet else "\n".join(filter(None, map(str, answer)))

    def data(self, answer: list[Receipt | Reply]) -> Any:
        return [result.data() for result in answer]
