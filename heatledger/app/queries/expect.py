import re
from typing import Annotated

from heatledger.app.context import Context
from heatledger.app.queries.get import FieldQuery
from ledger.errors import Refused
from ledger.kit.params import Arg
from ledger.kit.rights import Rights
from ledger.kit.values import Ref
from ledger.kit.wording import fold


class Expect(FieldQuery[None]):
    """Fail unless a field has this value. For play files."""

    words = "expect"
    rights = Rights(gives="name field other value at players")
    example = "expect Nyx heat 2"

    value: Annotated[Ref, Arg("The value it should have.")]

    def answer(self, context: Context) -> None:
        value = context.view(self.at, self.players).value(self.name, self.field, self.other)
        is_number = isinstance(value, int) and re.fullmatch(r"[+-]?[0-9]{1,18}", self.value)
        found, wanted = (fold(str(each)).replace("_", "-") for each in (value, self.value))
        if not (value == int(self.value) if is_number else found == wanted):
            what = " ".join(filter(None, (self.name, self.field, self.other)))
            raise Refused(f"Expected {what} to be {self.value}, but it is {value}.")

    def tell(self, answer: None) -> str:
        return ""
