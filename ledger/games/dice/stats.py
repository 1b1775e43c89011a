"""How each roller's checks have gone."""

from collections import Counter, defaultdict
from typing import Any

from ledger.games.dice.events import Checked
from ledger.kit.tally import Counts, Figures, Sums, Told
from ledger.kit.wording import fold


class Tally:
    command = "roll"

    def count(self, events: Told) -> Counts:
        for check in (values for kind, values in events if kind == Checked.type):
            name, margin = check["thing"], check["margin"]
            if name == "campaign":
                if "guest" not in check:  # the players' figures hold no text
                    continue
                name = check["guest"] or "(no name)"
            yield name, {"checks": 1, "successes": int(margin >= 0), "margin": margin}

    def figures(self, sums: Sums) -> list[Figures]:
        spellings: dict[str, str] = {}
        by_name: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for name, totals in sums.items():
            by_name[spellings.setdefault(fold(name), name)].update(totals)
        rows: list[dict[str, Any]] = [
            {
                "character": name,
                "checks": totals["checks"],
                "successes": totals["successes"],
                "mean_margin": totals["margin"] / totals["checks"],
            }
            for name, totals in sorted(by_name.items())
        ]
        return [Figures("Checks", rows)] if rows else []
