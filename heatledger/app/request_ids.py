"""Request ids, by which a retry is answered from the entry that it made before."""

from hashlib import sha256

from heatledger.app.context import Context
from heatledger.app.receipt import Receipt
from ledger import limits
from ledger.errors import BadUsage, Refused
from ledger.history.timeline import Timeline


def stored_id(context: Context, request_id: str, sent: str) -> str:
    """What an entry keeps: a digest to find it by, and one of what was sent."""
    if not (isinstance(request_id, str) and 0 < len(request_id) <= limits.REQUEST_ID_LENGTH):
        raise BadUsage(
            f"A request id is a text of 1 to {limits.REQUEST_ID_LENGTH} characters.\n"
            "Use a UUID, or the id of the message that asks."
        )
    owner = context.caller.name, *([context.seat.id] if context.seat else [])
    return f"{_digest(ascii((*owner, request_id)))} {_digest(ascii(sent))}"


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:24]


def repeat_of(stored: str, timeline: Timeline) -> Receipt | None:
    """The receipt of the entry with this id, as that entry stands now."""
    history = timeline.history
    number = history.index.entry_of_request(stored.partition(" ")[0])
    if number is None:
        return None
    entry = history.entry(number)
    if entry.request != stored:
        raise Refused(
            "That request id was used for a different request.\nGive each request its own.",
            code="request-id-taken",
        )
    void_by = timeline.voided_by(number)
    latest = timeline.versions(number)[-1].by
    corrected_by = latest if latest > number else None
    remarks = ["Already recorded, and not again."]
    if void_by:
        remarks.append(f"This is void now: entry {void_by} undid it.")
    elif corrected_by:
        remarks.append(f"This no longer stands as told: entry {corrected_by} corrected it.")
    receipt = Receipt(entry, next(history.rows(number, number))[0], history.state, remarks)
    receipt.repeat, receipt.void_by, receipt.corrected_by = True, void_by, corrected_by
    return receipt
