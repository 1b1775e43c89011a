"""Making a campaign for some games, or the demo."""

from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files

from heatledger.app.campaign import Campaign
from ledger.built_in import BUILT_IN
from ledger.core.commands.games import SetGames
from ledger.errors import BadUsage
from ledger.games.packs import shipped
from ledger.games.packs.commands import AddPack
from ledger.storage.store import Location


def games_on_offer() -> dict[str, str]:
    """The title of each built-in game and shipped pack, by its name."""
    from ledger.games.packs.format.reading import read

    built_in = {name: game.title for name, game in BUILT_IN.optional.items()}
    packs = {name: read(shipped.text_of(name) or "", name).pack for name in shipped.names()}
    return built_in | {name: pack.game.title for name, pack in packs.items()}


def create(
    location: Location, title: str | None, start: datetime | str | None, games: Sequence[str] | None
) -> None:
    """Without `games`, it plays all the built-in ones."""
    names, known = (
        dict.fromkeys(map(str.lower, games or ())),
        [*BUILT_IN.optional, *shipped.names()],
    )
    if unknown := [name for name in names if name not in known]:
        raise BadUsage(f"There is no game {unknown[0][:80]!r}.\nChoose from {', '.join(known)}.")
    with Campaign.creating(location, title, start) as campaign:
        if games is not None:
            campaign.do(SetGames(games=tuple(name for name in names if name in BUILT_IN.optional)))
        for name in names:
            if name not in BUILT_IN.optional:
                campaign.do(AddPack(file=name))


def create_demo(location: Location) -> None:
    with Campaign.creating(location, "Neon Rain", "2077-03-01 21:00") as campaign:
        campaign.play(str(files("heatledger") / "demo.play"), quiet=True)
