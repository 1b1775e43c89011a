"""The campaigns of one folder. Nothing here takes a path from a page."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from heatledger.app.campaign import Campaign, campaigns_here
from heatledger.web.wording import may_be_recovered, refusal_text
from ledger.errors import HeatledgerError, Refused
from ledger.storage.sqlite.new_files import unused
from projections.values import Status


@dataclass(frozen=True)
class Listed:
    file: str
    status: Status | None = None
    problem: str = ""
    may_be_recovered: bool = False


def file_stem(title: str) -> str:
    return "-".join(re.findall(r"\w+", re.sub("['’]", "", title.lower()[:50]))) or "campaign"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()

    def names(self) -> list[str]:
        """The campaign files, without symbolic links that lead out of the folder."""
        files = (self.path / name for name in campaigns_here(self.path))
        return [
            file.name for file in files if file.is_file() and file.resolve().parent == self.path
        ]

    def file(self, name: str) -> Path:
        if name not in self.names():
            raise Refused(f"There is no campaign {name[:80]!r} in this folder.\nReload the page.")
        return self.path / name

    def listing(self) -> list[Listed]:
        return [*map(self._listed, self.names())]

    def _listed(self, name: str) -> Listed:
        try:
            with Campaign(self.path / name) as campaign, campaign.reading():
                campaign.check_for_loss()
                return Listed(name, campaign.view().moment())
        except HeatledgerError as error:
            return Listed(name, None, refusal_text(error), may_be_recovered(error))

    def add(self, title: str, make: Callable[[Path], object]) -> str:
        """Make a campaign in a new file that is called after the title. Returns its name."""
        make(path := unused(self.path / f"{file_stem(title)}.campaign"))
        return path.name
