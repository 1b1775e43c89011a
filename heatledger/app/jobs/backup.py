from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from heatledger.app.context import Context
from heatledger.app.files.state_folder import state_folder
from ledger.entries.seal import seal_of
from ledger.kit.params import Arg, Opt
from ledger.kit.queries import Query
from ledger.kit.requests import Need
from ledger.kit.wording import count
from ledger.recovery.salvage import Salvaged, salvage
from ledger.storage.backups.copying import copy


@dataclass(frozen=True)
class Copied:
    campaign: str
    entries: int
    seal: str
    damage: str | None
    """What a salvage found wrong with the original."""
    intact_left: int = 0
    """The intact entries after the damage, which are not in the copy."""
    play_file: str | None = None
    """Where those are."""


class Backup(Query[Copied]):
    """Make a consistent copy, also while the campaign is in use. Nothing is ever overwritten."""

    words = "backup"
    example = "backup neon-before-the-heist.bak"
    needs = Need.FILES

    file: Annotated[str, Field(repr=False), Arg("A new file, or a postgresql:// URL.")]
    salvage: Annotated[bool, Opt("Copy a damaged campaign, up to its last good entry.")] = False

    def answer(self, context: Context) -> Copied:
        campaign = context.campaign
        if self.salvage:
            done = salvage(campaign.location, self.file, state_folder(), campaign.registry)
        else:
            done = Salvaged(copy(campaign.current_store(), self.file))
        made, file = done.copy, str(done.play_file) if done.play_file else None
        seal = seal_of(made.digest)
        return Copied(made.name, made.entries, seal, done.damage, done.intact_left, file)

    def tell(self, answer: Copied) -> str:
        entries = count(answer.entries, "entry", "entries")
        if answer.damage:
            left = count(answer.intact_left, "intact entry", "intact entries")
            rest = (
                f"That leaves out {left} after the damage. To add them to the copy, "
                f"`play` {answer.play_file} there."
                if answer.play_file
                else "No intact entry follows. See where the copy ends with `log --last 3` there."
            )
            return (
                f"{answer.damage}\nSaved the first {entries} to {answer.campaign}. "
                f"Seal: {answer.seal}\n{rest}\n"
                "If there is a backup, `recover` on the original may save more."
            )
        found = "No entry is damaged. " if self.salvage else ""
        return f"{found}Copied {entries} to {answer.campaign}. Seal: {answer.seal}"
