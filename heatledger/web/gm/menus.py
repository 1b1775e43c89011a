"""The sheets that list commands."""

from heatledger.app.catalog import catalog_of
from heatledger.app.queries.expect import Expect
from heatledger.app.queries.refuse import Refuse
from heatledger.web.forms.borrowed import can_be_inserted
from heatledger.web.pages import render
from heatledger.web.serving.access import CONSOLE
from ledger.core.commands.games import SetGames
from ledger.core.commands.sessions import Begin
from ledger.kit.commands import Command, Create
from ledger.kit.params import params_of
from ledger.kit.requests import Request
from ledger.kit.state import State

_NOT_FOR_FORMS = (Begin, Expect, Refuse)  # they belong to `new` and to play files
_Groups = dict[str, list[type[Request]]]


def _by_game(models: list[type[Request]], state: State, rest: str = "") -> _Groups:
    """The campaign's own games come first. With `rest`, all else goes under that one title."""
    registry = state.registry
    own = [*registry.brought, *registry.optional.values()]
    games = own if rest else [*own, *registry.games]
    groups: _Groups = {game.title: [] for game in games}
    for model in sorted(models, key=lambda model: model.words):
        verb = model.words.split()[0]
        other = rest or ("Correcting" if issubclass(model, Command) else "Looking and checking")
        title = next((game.title for game in games if verb in game.verbs), other)
        groups.setdefault(title, []).append(model)
    return {title: models for title, models in groups.items() if models}


def offered(state: State) -> list[type[Request]]:
    """The requests that get a form, in the games that the campaign plays."""
    return [
        model
        for model in catalog_of(state.registry).models()
        if CONSOLE.may_send(model) and model not in _NOT_FOR_FORMS
        if state.plays(model.words.split()[0])
    ]


def things_to_add(state: State) -> str:
    """The menu of commands that create a thing, choose games or upload a pack."""
    models = offered(state)
    groups = _by_game([model for model in models if issubclass(model, Create)], state, "Any game")
    uploads = [m for m in models if any(param.declared.upload for param in params_of(m))]
    groups["Games"] = [SetGames, *uploads]
    return render("sheets/menu", title="Add to the campaign", groups=groups, before=None, adds=True)


def all_commands(state: State, before: str | None = None) -> str:
    """The menu of all commands, or of those that a retcon can insert `before` an entry."""
    models = [model for model in offered(state) if not before or can_be_inserted(model)]
    title = f"Insert before entry {before}" if before else "All commands"
    groups = _by_game(models, state)
    return render("sheets/menu", title=title, groups=groups, before=before, adds=False)
