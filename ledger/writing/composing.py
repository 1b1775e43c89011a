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


class Origin(Struct):
    """Who sent a command. All but `by_player` is stored, as the fields of `Entry` say."""

    seat: str | None = None
    chosen: str | None = None
    call: int | None = None
    by_player: bool = False
    bookkeeping: bool = False


class EntryMetadata(Origin, kw_only=True):
    """The parts of an entry that do not follow from its command and dice."""

    id: str
    time: str
    nonce: str
    seed: str | None = None  # for an entry that opens a session. None: make one
    draws: int = 0  # any of these that it does not use are skipped
    request: str | None = None
    format: int = FORMAT
    rules: int = RULES


def compose(history: History, command: Command, dice: LedgerDice, metadata: EntryMetadata) -> Entry:
    """Its events are applied to the history's state. After a refusal, none are."""
    state = history.state
    position = state.position
    number = position.entries + 1
    decision = dice.decision = Decision(
        state, number, Timeline(history, number - 1), command.secret
    )
    decision.by_player = metadata.by_player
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
    )
    entry.draws, entry.seed, entry.request = draws, seed, metadata.request
    entry.seat, entry.chosen, entry.call = metadata.seat, metadata.chosen, metadata.call
    entry.bookkeeping = metadata.bookkeeping
    if rewrite := decision.rewrite:
        entry.revisions, entry.redecided = rewrite.revisions, rewrite.redecided
        entry.unused, decision.rewrite = rewrite.unused, None
    return entry
