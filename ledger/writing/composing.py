"""A command decided into a whole entry. Writing and `verify` both go through here."""

from secrets import token_hex

from msgspec import Struct

from ledger.core.events import DrawsSkipped, SeedRevealed
from ledger.entries.entry import FORMAT, RULES, Entry
from ledger.history.history import History
from ledger.history.timeline import Timeline
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.writing.deciding import as_step, decide, happen
from ledger.writing.fair_dice import LedgerDice, keep_seed


class EntryMetadata(Struct):
    """The parts of an entry that do not follow from its command and dice."""

    id: str
    time: str
    nonce: str
    seed: str | None  # for an entry that opens a session. None: make one
    draws: int  # any of these that it does not use are skipped
    request: str | None = None
    format: int = FORMAT
    rules: int = RULES
    seat: str | None = None
    chosen: str | None = None
    call: int | None = None
    bookkeeping: bool = False


def compose(
    history: History,
    command: Command,
    dice: LedgerDice,
    metadata: EntryMetadata,
    by_player: bool = False,
) -> Entry:
    """Its events are applied to the history's state. After a refusal, none are."""
    state = history.state
    position = state.position
    number = position.entries + 1
    decision = dice.decision = Decision(
        state, number, Timeline(history, number - 1), command.secret
    )
    decision.by_player = by_player
    try:
        if command.label:
            decision.past.refuse_taken_label(command.label)
        decide(command, decision, dice)
    except BaseException:
        if decision.events:
            history.unapply()
        raise
    finally:
        # The decision holds the dice. Without this cycle, bulk work needs no garbage collection.
        del dice.decision
    campaign, draws, seed = state.campaign, dice.draws, None
    if metadata.draws > draws:
        happen(
            [DrawsSkipped(first=position.draws + draws + 1, last=position.draws + metadata.draws)],
            decision,
        )
        draws = metadata.draws
    if command.renews_seed and position.seed:
        happen([SeedRevealed(seed=position.seed)], decision)
    if campaign.in_session != bool(position.seed):
        if campaign.in_session:
            seed = token_hex(32) if metadata.seed is None else metadata.seed
        happen(keep_seed(state, seed or ""), decision)
    entry = as_step(
        Entry,
        metadata.id,
        command,
        decision,
        elapsed=campaign.elapsed,
        format=metadata.format,
        rules=metadata.rules,
        time=metadata.time,
        nonce=metadata.nonce,
        draws=draws,
        seed=seed,
        request=metadata.request,
        seat=metadata.seat,
        chosen=metadata.chosen,
        call=metadata.call,
        bookkeeping=metadata.bookkeeping,
    )
    if rewrite := decision.rewrite:
        entry.revisions, entry.redecided = rewrite.revisions, rewrite.redecided
        entry.unused, decision.rewrite = rewrite.unused, None
    return entry
