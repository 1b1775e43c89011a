"""A piece of a pack's source. It is compiled when it is first run."""

import ast
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from ledger.games.packs.format.mistakes import Mistake
from ledger.games.packs.steps.syntax import parse_expression, parse_steps

if TYPE_CHECKING:
    from ledger.games.packs.steps.compiling import Statement


class Code:
    def __init__(self, source: str, line: int, is_expression: bool = False) -> None:
        self.source, self.line = source, line
        self._parse: Callable[[str], list[ast.stmt]] = (
            parse_expression if is_expression else parse_steps
        )

    @cached_property
    def steps(self) -> list[ast.stmt]:
        try:
            return self._parse(self.source)
        except Mistake as mistake:
            raise Mistake(mistake.cause, self.line + mistake.line - 1) from None

    @cached_property
    def run(self) -> "Statement":
        from ledger.games.packs.steps.compiling import Compiler

        return Compiler(self.line).block(self.steps)
