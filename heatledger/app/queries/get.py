from typing import Annotated

from heatledger.app.context import Context
from ledger.kit.game import Value
from ledger.kit.params import Arg
from ledger.kit.queries import A, ViewQuery
from ledger.kit.rights import Rights
from ledger.kit.things import Thing
from ledger.kit.values import Ref


class FieldQuery(ViewQuery[A]):
    name: Annotated[Ref, Arg("A thing, or `campaign`.", names=Thing)]
    field: Annotated[Ref, Arg("One of its fields.")]
    other: Annotated[Ref | None, Arg("The other thing of a relation.", names=Thing)] = None


class Get(FieldQuery[Value]):
    """Print one value."""

    words = "get"
    rights = Rights(gives="name field other at players")
    example = "get Nyx keys Door"

    def answer(self, context: Context) -> Value:
        return context.view(self.at, self.players).value(self.name, self.field, self.other)

    def tell(self, answer: Value) -> str:
        return str(answer)
