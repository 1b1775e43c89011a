"""The one way in."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from heatledger.app.catalog import catalog_of
from heatledger.app.context import Caller, Context
from heatledger.app.receipt import Receipt, Reply
from heatledger.app.request_ids import repeat_of, stored_id
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command
from ledger.kit.queries import Query
from ledger.kit.requests import Request
from ledger.syntax.render import render
from ledger.writing.transaction import Transaction
from projections.log.advice import advice

if TYPE_CHECKING:
    from heatledger.app.campaign import Campaign


class Draft(NamedTuple):
    """What a user sent, where its meaning depends on the campaign, as a short form's does."""

    sent: str
    """A retry is known by this, and is not resolved again."""
    resolve: Callable[[Timeline], Request]
    """Called in the transaction, so what it checks still holds at the commit."""


def execute(
    campaign: "Campaign", request: Request | Draft, caller: Caller, request_id: str | None = None
) -> Receipt | Reply:
    """Carry out one request. Inside `Campaign.writing`, its entry joins that transaction."""

    def write(transaction: Transaction) -> Receipt | Request:
        stored = None
        if request_id is not None:
            sent = request.sent if isinstance(request, Draft) else render(request)
            stored = stored_id(caller, request_id, sent)
            if earlier := repeat_of(stored, campaign.timeline()):
                return earlier
        resolved = request.resolve(campaign.timeline()) if isinstance(request, Draft) else request
        if not resolved.records():
            return resolved
        command = cast(Command, resolved).prepared(Context(campaign, caller))
        return _record(campaign, transaction, command, caller, stored)

    done = campaign.writing(write) if isinstance(request, Draft) or request.records() else request
    return done if isinstance(done, Receipt) else _answer(Context(campaign, caller), done)


def _record(
    campaign: "Campaign",
    transaction: Transaction,
    command: Command,
    caller: Caller,
    stored_id: str | None,
) -> Receipt:
    caller.check(type(command))
    catalog_of(transaction.history.state.registry).check(type(command))
    entry, history, watch = transaction.record(command, stored_id), transaction.history, None
    if caller.advised:
        watch = advice(campaign.timeline(), entry)
    return Receipt(entry, history.latest_staged, history.state, watch)


def _answer(context: Context, request: Request) -> Reply:
    context.caller.check(type(request))
    if isinstance(request, Command):
        from heatledger.app.retcon_preview import PreviewRetcon

        request = PreviewRetcon.model_validate({"retcon": request.prepared(context)})
    query = cast(Query[Any], request)
    with context.campaign.reading():
        answer = query.answer(context)
        if isinstance(answer, Iterator) and not context.caller.streams:
            answer = list(answer)
    return Reply(query, answer, reading=context.campaign.reading)
