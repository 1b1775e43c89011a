"""Recording every row of a sheet, or none."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, zip_longest
from typing import Any, cast

from heatledger.app.campaign import Campaign
from heatledger.app.catalog import Catalog
from heatledger.app.context import Caller
from heatledger.app.execute import execute
from heatledger.app.receipt import Receipt
from heatledger.app.spreadsheets.columns import Column, columns_of, letter_of, param_called, way_out
from heatledger.app.spreadsheets.rows import Row, table_in
from ledger.errors import BadUsage, HeatledgerError, located
from ledger.kit.commands import Command
from ledger.kit.params import params_of
from ledger.kit.wording import fold
from ledger.progress import report
from ledger.syntax.parse import read_values
from ledger.syntax.words import split

_SUMS = ("total", "totals", "grand total", "sum")
_Cells = list[tuple[Column, list[Any]]]


def play_sheet(
    campaign: Campaign,
    each: str,
    text: str,
    name: str,
    caller: Caller,
    request_id: str | None = None,
) -> list[Receipt]:
    """`each` is a command, with any options that hold for every row."""
    sheet = _Sheet(campaign.catalog, each, text, name)

    def record(_: object) -> list[Receipt]:
        receipts: list[Receipt] = []
        for row in sheet.rows:
            command, row_id = sheet.command(row), request_id and f"{request_id} {row.number}"
            with sheet.locating(row):
                receipts.append(cast(Receipt, execute(campaign, command, caller, row_id)))
            report("Playing", len(receipts), len(sheet.rows))
        return receipts

    return campaign.writing(record, several=True)


class _Sheet:
    def __init__(self, catalog: Catalog, each: str, text: str, name: str) -> None:
        model, words = catalog.choose(split(each))
        if not issubclass(model, Command):
            raise BadUsage(f"{model.words} records nothing.\nName a command such as grid device.")
        self._model, self._params, self._name = model, params_of(model), name
        self._shared, _ = read_values(model, words)
        self._needed = [p for p in self._params if p.required and p.field not in self._shared]
        header, *self.rows = table_in(text, name, self._fit)
        if missing := self._missing(header.cells):
            raise BadUsage(
                f"{name} has no column {missing[0]}, which {model.words} needs.\n"
                f"Give it a row of headings. {way_out(self._params)}"
            )
        self._headings, self._columns = header.cells, list[Column | None]()
        with self.locating(header):
            self._columns = [*columns_of(header.cells, self._params)]
        if not self.rows:
            raise BadUsage(f"{name} has no rows below its headings.\nAdd one for each command.")
        last = self.rows[-1]
        if self.rows[1:] and fold(next(filter(None, last.cells))).rstrip(":") in _SUMS:
            raise BadUsage(
                f"{name}, row {last.number}: This looks like the sum of the other rows.\n"
                "Delete it, or move it up if it is meant."
            )

    def _missing(self, headings: list[str]) -> list[str]:
        found = [param_called(heading, self._needed) for heading in headings]
        return [param.name for param in self._needed if param not in found]

    def _fit(self, cells: list[str]) -> int:
        """Score a row as the header. A row of data may hold an option's name by chance."""
        needed = len(self._needed) - len(self._missing(cells))
        return needed if self._needed else any(param_called(cell, self._params) for cell in cells)

    def command(self, row: Row) -> Command:
        cells = []
        for column, cell in self._filled(row):
            with self.locating(row, column):
                if given := column.values(cell):
                    cells.append((column, given))
        try:
            return self._made_of(cells)
        except BadUsage as error:
            with self.locating(row, self._first_refused(cells, error)):
                raise

    def _made_of(self, cells: _Cells) -> Command:
        values = dict(self._shared)
        for column, given in cells:
            field = column.param.field
            many = column.param.declared.many
            values[field] = [*values.get(field, ()), *given] if many else given[0]
        return self._model.model_validate(values)

    def _first_refused(self, cells: _Cells, error: BadUsage) -> Column | None:
        """Where several columns fill one option: the one that brings the error."""
        rivals = [cell for cell in cells if cell[0].param.field in error.fields[:1]]
        for count, (column, _) in enumerate(rivals, 1):
            try:
                self._made_of([cell for cell in cells if cell not in rivals[count:]])
            except BadUsage as again:
                if again.fields == error.fields:
                    return column
        return None

    def _filled(self, row: Row) -> Iterator[tuple[Column, str]]:
        cells = zip_longest(self._headings, self._columns, row.cells)
        for place, (heading, column, cell) in enumerate(cells):
            if cell and column:
                yield column, cell
            elif cell and not heading:
                raise BadUsage(
                    f"{self._name}, row {row.number}, column {letter_of(place)}: "
                    f"{cell[:40]!r} is under no heading.\n"
                    "Give it one, or # to pass it over. Quote a cell that holds a separator."
                )

    @contextmanager
    def locating(self, row: Row, column: Column | None = None) -> Iterator[None]:
        try:
            yield
        except HeatledgerError as error:
            column = column or self._at_fault(error, row)
            place = f", column {column.heading}" if column else ""
            error.example = ""  # it is of a line
            if column and column.is_key and isinstance(error, BadUsage):
                error.ways_out.append(way_out(self._params))
            raise located(error, f"{self._name}, row {row.number}{place}: ") from None

    def _at_fault(self, error: HeatledgerError, row: Row) -> Column | None:
        """The column of the option to mend, or else the one that names the thing at fault."""
        cells = [(each, cell) for each, cell in zip_longest(self._columns, row.cells) if each]
        things = [*map(fold, error.things)]
        by_field = (
            each
            for field in error.fields
            for each, _ in cells
            if each.param.field.rstrip("_") == field.rstrip("_")
        )
        by_name = (each for each, cell in cells if cell and fold(cell) in things)
        return next(chain(by_field, by_name), None)
