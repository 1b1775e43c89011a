from typing import TYPE_CHECKING

from heatledger.app.context import Context
from ledger.kit.queries import Query
from ledger.kit.rights import Rights

if TYPE_CHECKING:
    from heatledger.app.seats.calls import WaitingCall


class ListCalls(Query[list["WaitingCall"]]):
    """List the calls that wait for an answer. A player gets their own."""

    words = "calls"
    rights = Rights()
    example = "calls"

    def answer(self, context: Context) -> list["WaitingCall"]:
        from heatledger.app.seats.calls import waiting

        return waiting(context)

    def tell(self, answer: list["WaitingCall"]) -> str:
        lines = (
            f"{call.id}  {call.seat} {'asks for' if call.to_gm else 'is to roll'}: {call.line}"
            + (f"\n    Note: {call.note}" if call.note else "")
            + (f"\n    Left open: --{', --'.join(call.open)}" if call.open else "")
            for call in answer
        )
        return "\n".join(lines) or "No call waits."
