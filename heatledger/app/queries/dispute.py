from collections.abc import Iterator
from typing import Annotated

from exports.shared.chat import Discord
from exports.shared.document import Item, Items, Text
from heatledger.app.context import Context
from heatledger.app.screens import tell_overruling
from ledger.corrections.commands.disputes import DisputeNumber
from ledger.errors import Refused
from ledger.kit.params import Opt
from ledger.kit.queries import At, Query
from ledger.kit.rights import Rights
from ledger.kit.wording import count
from projections.reports.dispute import Dispute, dispute
from projections.values import Card


class ShowDispute(Query[Dispute]):
    """Show a dispute's evidence and ruling, as a page to paste into the group's chat."""

    words = "dispute show"
    rights = Rights(gives="number at")
    example = "dispute show 1"

    number: DisputeNumber
    gm: Annotated[bool, Opt("Show secrets too.")] = False
    at: At = None

    def answer(self, context: Context) -> Dispute:
        view = context.view(self.at, players=not self.gm)
        if not context.audience.seat:
            return dispute(view, self.number)
        # The GM's numbers would count the secret ones.
        if self.number > len(known := view.disputes()):
            raise Refused(f"You know of {count(len(known), 'dispute')}.\nThe oldest is 1.")
        return dispute(view, known[self.number - 1])

    def tell(self, answer: Dispute) -> str:
        return "\n\n".join(
            "\n".join([f"**{heading}**", *Discord().block(_listed(lines))])
            for heading, lines in _sections(answer)
            if lines
        )


def _listed(lines: list[str]) -> Items:
    return Items([Item([[Text(line)]]) for line in lines])


def _sections(page: Dispute) -> Iterator[tuple[str, list[str]]]:
    entry = page.entry
    yield (
        "The challenge",
        [page.challenge + (f" (by {page.challenger})" if page.challenger else "")],
    )
    yield "Before it", [_summary(card) for card in page.before]
    if entry is None:
        yield "The entry", ["The GM keeps it secret."]
    else:
        yield f"Entry {entry.id}, {entry.clock}{' (undone)' if entry.void else ''}", entry.lines
        yield "Entered", [entry.byline] if entry.seat else []
        yield "Who rolled", list(map(str, entry.dice))
        if entry.overruled:
            told = entry.overruled
            yield tell_overruling(entry).rstrip(":"), [*told.lines, *map(str, told.dice)]
    yield "Rules", page.rules
    yield "House rules then", [f"{key} = {value}" for key, value in page.house_rules.items()]
    yield "Corrections", [line for entry in page.corrections for line in entry.lines]
    yield "Ruling", [page.ruling or "None yet."]
    yield "Seal", [page.seal]


def _summary(card: Card) -> str:
    values = card.values()
    return f"{card.name} ({card.description or card.noun})" + (f": {values}" if values else "")
