"""The price list."""

from dataclasses import asdict

from ledger.games.chrome import market, rules
from ledger.kit.queries import Query, ViewContext
from ledger.kit.rights import Rights
from ledger.kit.wording import count

Listing = dict[str, str | int]


class ShowCatalog(Query[dict[str, list[Listing]]]):
    """List the presets, decks and programs, with tier, price and availability."""

    words = "chrome catalog"
    rights = Rights()
    example = "chrome catalog"

    def answer(self, context: ViewContext) -> dict[str, list[Listing]]:
        return {
            "presets": [_preset(name, preset) for name, preset in market.PRESETS.items()],
            "decks": [
                {"name": deck, "boon": rules.DECK_BOON[deck], "programs": market.DECK_SLOTS[deck]}
                | asdict(ware)
                for deck, ware in market.DECKS.items()
            ],
            "programs": [{"name": name} | asdict(ware) for name, ware in market.PROGRAMS.items()],
        }

    def tell(self, answer: dict[str, list[Listing]]) -> str:
        return "\n\n".join(f"{title.title()}\n{_columns(rows)}" for title, rows in answer.items())


def _preset(name: str, preset: market.Preset) -> Listing:
    walls = [count(preset.walls, "Wall")] if preset.walls else []
    return {
        "name": name,
        "security": preset.security,
        "layers": preset.layers,
        "countermeasures": ", ".join([*walls, *map(str.title, preset.countermeasures)]) or "none",
        "examples": preset.such_as,
    }


def _columns(rows: list[Listing]) -> str:
    heading: Listing = {key: key.title() for key in rows[0]}
    widths = {key: max(len(str(row[key])) for row in (heading, *rows)) for key in heading}
    return "\n".join(
        "".join(f"  {row[key]:{width}}" for key, width in widths.items()).rstrip()
        for row in (heading, *rows)
    )
