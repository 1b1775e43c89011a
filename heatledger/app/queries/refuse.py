from dataclasses import replace
from typing import Annotated

from heatledger.app.catalog import seat_in
from heatledger.app.context import Context
from heatledger.app.execute import execute
from ledger.errors import BadUsage, Refused, UnknownCommand
from ledger.kit.params import Arg
from ledger.kit.queries import Query


class Refuse(Query[None]):
    """Fail unless the command is rejected. For play files. It never writes."""

    words = "refuse"
    example = "refuse grid purge Nyx"

    command: Annotated[tuple[str, ...], Arg("The command.", rest=True)]

    def answer(self, context: Context) -> None:
        context.campaign.writing(lambda _: self._attempt(context), several=True)

    def _attempt(self, context: Context) -> None:
        seat, words = seat_in(self.command)
        caller = replace(context.caller.seated(seat), streams=False)
        Context.of(context.campaign, caller)  # a misspelt seat is no refusal to count on
        try:
            request, _ = context.campaign.catalog.parse(words)
            if request.needs or isinstance(request, Refuse):
                raise UnknownCommand(f"refuse cannot try {request.words}.")
            execute(context.campaign, request, caller)
        except UnknownCommand:
            raise
        except (Refused, BadUsage):
            return
        raise Refused(f"Expected {request.words} to be refused, but it was accepted.")

    def tell(self, answer: None) -> str:
        return ""
