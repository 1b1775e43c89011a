"""The one way in."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from heatledger.app.catalog import catalog_of
from heatledger.app.context import Caller, Context, discreetly
from heatledger.app.receipt import Receipt, Reply
from heatledger.app.request_ids import repeat_of, stored_id
from ledger.errors import BadUsage, Refused
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command
from ledger.kit.queries import Query
from ledger.kit.requests import Request
from ledger.syntax.render import render
from ledger.writing.transaction import NO_SEAT, Transaction
from projections.log.advice import advice

if TYPE_CHECKING:
    from heatledger.app.campaign import Campaign
    from heatledger.app.seats.admitting import Admitted


class Draft(NamedTuple):
    """What a user sent, where its meaning depends on the campaign, as a short form's does."""

    sent: str
    """A retry is known by this, and is not resolved again."""
    resolve: Callable[[Timeline], Request]
    """Called in the transaction, so what it checks still holds at the commit. It is given
    `Context.known`."""


def execute(
    campaign: "Campaign", request: Request | Draft, caller: Caller, request_id: str | None = None
) -> Receipt | Reply:
    """Carry out one request. Inside `Campaign.writing`, its entry joins that transaction."""
    if caller.seat is None:
        return _execute(campaign, request, caller, request_id)
    with discreetly(campaign, caller):
        return _execute(campaign, request, caller, request_id)


def _execute(
    campaign: "Campaign", request: Request | Draft, caller: Caller, request_id: str | None
) -> Receipt | Reply:
    if isinstance(request, Draft) or request.records():
        done = _write(campaign, request, caller, request_id)
        return done if isinstance(done, Receipt) else _answer(campaign, caller, done)
    return _answer(campaign, caller, request)


def _write(
    campaign: "Campaign", request: Request | Draft, caller: Caller, request_id: str | None
) -> Receipt | Request:
    """Returns a request that turns out to write nothing."""
    tried: Admitted | None = None  # a player's command, once it has met the secrets

    def write(transaction: Transaction) -> Receipt | Request:
        nonlocal tried
        context, stored, origin, tried = Context.of(campaign, caller), None, NO_SEAT, None
        if request_id is not None:
            sent = request.sent if isinstance(request, Draft) else render(request)
            stored = stored_id(context, request_id, sent)
            if earlier := repeat_of(stored, campaign.timeline()):
                return _for_its_caller(earlier, context)
        resolved = _resolved(request, context) if isinstance(request, Draft) else request
        if not resolved.records():
            return resolved
        command = cast(Command, resolved)
        if context.seat or command.words == "answer":
            from heatledger.app.seats.admitting import admit

            admitted = admit(command, context)
            command, origin = admitted.command, admitted.origin
            tried = admitted if context.audience.players else None
        command = command.prepared(context)
        caller.check(type(command))
        history = transaction.history
        catalog_of(history.state.registry).check(type(command))
        entry, tried = transaction.record(command, stored, origin), None
        is_advised = caller.advised and not context.audience.players
        watch = advice(campaign.timeline(), entry) if is_advised else ()
        return _for_its_caller(Receipt(entry, history.latest_staged, history.state, watch), context)

    try:
        return campaign.writing(write)
    except (Refused, BadUsage) as error:
        if not tried:
            raise
        from heatledger.app.seats.telling import without_its_cause

        refusal = without_its_cause(error, tried, campaign)
    raise refusal  # out here, so that it holds no link to the true one


def _resolved(draft: Draft, context: Context) -> Request:
    with (known := context.known()).asking():
        return draft.resolve(known)


def _for_its_caller(receipt: Receipt, context: Context) -> Receipt:
    if not context.audience.players:
        return receipt
    from heatledger.app.seats.telling import SeatReceipt

    return SeatReceipt(receipt, context.view())


def _answer(campaign: "Campaign", caller: Caller, request: Request) -> Reply:
    with campaign.reading():
        context = Context.of(campaign, caller)
        if context.audience.players:
            from heatledger.app.seats.admitting import admit_question

            request, context = admit_question(request, context)
        caller.check(type(request))
        if isinstance(request, Command):
            from heatledger.app.retcon_preview import PreviewRetcon

            request = PreviewRetcon.model_validate({"retcon": request.prepared(context)})
        query = cast(Query[Any], request)
        answer = query.answer(context)
        if isinstance(answer, Iterator) and not caller.streams:
            answer = list(answer)
    return Reply(query, answer, reading=campaign.reading)
