"""Opening and closing threads."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import asdict

from ledger.errors import Refused
from ledger.games.threads import Thread
from ledger.games.threads.events import ThreadClosed, ThreadOpened
from ledger.kit.commands import Command, Create
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg
from ledger.kit.values import Ref, Text

__all__ = ["CloseThread", "OpenThread"]


class OpenThread(Create):
    """Keep a debt, hook or promise among the loose ends until it is closed."""

    words = "thread open"
    example = 'thread open Debt "Kira owes the Fixer 500."'
    creates = Thread

    text: Annotated[Text, Arg("What is open.")]

    def decide(self, decision: Decision) -> Iterator[Event]:
        old = decision.state.named(self.name)
        if isinstance(old, Thread) and old.retired:
            raise Refused(
                f"{old.name} is a closed thread.\n`restore` opens it again, or use another name.",
                old,
            )
        for added in super().decide(decision):
            yield ThreadOpened(**asdict(added))


class CloseThread(Command):
    """Close a thread. It leaves `status` and the loose ends, and its history stays."""

    words = "thread close"
    example = 'thread close Debt "Paid in full."'

    name: Annotated[Ref, Arg("The thread.", names=Thread)]
    outcome: Annotated[Text | None, Arg("How it ended.")] = None

    def decide(self, decision: Decision) -> Iterator[Event]:
        thread = decision.find(self.name, Thread, retired_too=True)
        if thread.retired:
            raise Refused(f"{thread.name} is closed already.\n`restore` opens it again.", thread)
        yield ThreadClosed(thing=thread.id, outcome=self.outcome)
