from typing import Annotated, Any

from heatledger.app.context import Context
from ledger.entries.rows import AFTER_DAMAGE
from ledger.errors import FailedCheck
from ledger.history.standing import wrong_checkpoint
from ledger.kit.params import Opt
from ledger.kit.queries import Query
from ledger.kit.requests import Need
from ledger.kit.values import Ref
from ledger.kit.wording import count
from ledger.recovery.watch import EntriesLost
from ledger.verify import Verdict, verify
from projections.sql.cache import check_tables


class Verify(Query[Verdict]):
    """Check the whole campaign, and name the first entry at fault.

    It follows the digest chain, decides every command again from its dice and compares all caches.

    With --json it prints its verdict also when it fails: see `sound`, `problem` and `entry`.
    """

    words = "verify"
    example = "verify --seal f441ca8e-bef3a2ce-2fefbb7b-405052f6"
    needs = Need.STORE

    seal: Annotated[Ref | None, Opt("Also check that history still holds this seal.", "TOKEN")] = (
        None
    )

    def answer(self, context: Context) -> Verdict:
        campaign = context.campaign
        verdict = campaign.across_recovery(
            lambda: verify(campaign.current_store(), campaign.registry, self.seal)
        )
        if verdict.problem and verdict.entry:
            verdict.problem += f"\n{AFTER_DAMAGE}"
        if not verdict.problem:
            try:
                campaign.check_for_loss()
            except EntriesLost as loss:
                verdict.problem, verdict.entry = str(loss), loss.entry
        if not verdict.problem and (stale := _stale_cache(context)):
            verdict.problem = f"{stale}\nRun `rebuild`."
        if verdict.problem:
            raise FailedCheck(verdict.problem, self.data(verdict))
        return verdict

    def data(self, answer: Verdict) -> Any:
        return {"sound": not answer.problem, **super().data(answer)}

    def tell(self, answer: Verdict) -> str:
        lines = [
            *_summary(answer),
            f"Dice: {answer.provable_dice} provable from a seed, {answer.unprovable_dice} by the "
            f"ledger but not provable, {answer.table_dice} from the table and taken on trust.",
        ]
        if answer.skipped_draws:
            lines.append(f"Skipped after a refusal: {count(answer.skipped_draws, 'draw')}.")
        if answer.sealed_at:
            lines.append(f"The seal holds: it stands for entries 1 to {answer.sealed_at}.")
        return "\n".join([*lines, f"Seal now: {answer.seal}"])


def _stale_cache(context: Context) -> str | None:
    """Of those that are made by reading."""
    if number := wrong_checkpoint(context.campaign.timeline()):
        return f"The cached state after entry {number} is not what the entries lead to."
    return check_tables(context.view()) or check_tables(context.view(players=True))


def _summary(verdict: Verdict) -> list[str]:
    entries, older = count(verdict.entries, "entry", "entries"), verdict.older_rules
    if not older:
        return [f"Sound: {entries}, each true to its dice."]
    listed = ", ".join(map(str, older[:20])) + (", …" if len(older) > 20 else "")
    return [
        f"No fault in {entries}, but {count(len(older), 'entry', 'entries')} of older rules "
        f"would be decided otherwise today: {listed}.",
        "Their provable dice match the seed, and their results are taken on trust.",
    ]
