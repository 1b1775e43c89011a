"""The sheets that list commands."""

from heatledger.app.catalog import Catalog
from heatledger.app.queries.expect import Expect
from heatledger.app.queries.refuse import Refuse
from heatledger.web.access import CONSOLE
from heatledger.web.forms.borrowed import can_be_inserted
from heatledger.web.pages import render
from ledger.built_in import BUILT_IN
from ledger.core.commands.sessions import Begin
from ledger.kit.commands import Command
from ledger.kit.requests import Request

_NOT_FOR_FORMS = (Begin, Expect, Refuse)  # they belong to `new` and to play files


def _by_game(models: list[type[Request]], catalog: Catalog) -> dict[str, list[type[Request]]]:
    """The campaign's own packs come first."""
    games = sorted(catalog.registry.games, key=lambda game: game in BUILT_IN.games)
    groups: dict[str, list[type[Request]]] = {game.title: [] for game in games}
    for model in sorted(models, key=lambda model: model.words):
        verb = model.words.split()[0]
        other = "Correcting" if issubclass(model, Command) else "Looking and checking"
        title = next((game.title for game in games if verb in game.verbs), other)
        groups.setdefault(title, []).append(model)
    return {title: models for title, models in groups.items() if models}


def things_to_add(catalog: Catalog) -> str:
    groups = _by_game([*catalog.creating()], catalog)
    return render("sheets/menu", title="Add to the campaign", groups=groups, before=None, adds=True)


def all_commands(catalog: Catalog, before: str | None = None) -> str:
    """Or those that a retcon can insert `before` an entry."""
    models = [
        model
        for model in catalog.models()
        if CONSOLE.may_send(model) and model not in _NOT_FOR_FORMS
        if not before or can_be_inserted(model)
    ]
    title = f"Insert before entry {before}" if before else "All commands"
    return render(
        "sheets/menu", title=title, groups=_by_game(models, catalog), before=before, adds=False
    )
