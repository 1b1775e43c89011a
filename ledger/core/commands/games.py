"""Choosing the games that a campaign plays."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from ledger.core.events import GamesSet
from ledger.errors import Refused
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg
from ledger.kit.state import State
from ledger.kit.values import Ref


def _titles(state: State) -> dict[str, str]:
    return {name: game.title for name, game in state.registry.optional.items()}


class SetGames(Command):
    """Choose which of the built-in games the campaign plays. Until then it plays all.

    Menus and completion offer only these, the campaign's packs, and what serves any game. The
    things, entries and commands of the others keep working.
    """

    words = "game set"
    example = "game set grid nodes"

    games: Annotated[
        tuple[Ref, ...],
        Arg("Each game to offer. There may be none.", "GAME", many=True, among=_titles),
    ] = ()

    @classmethod
    def replaces(cls, state: State, given: Mapping[str, Any]) -> dict[str, Any]:
        return {"games": tuple(name for name in state.registry.optional if state.plays(name))}

    def decide(self, decision: Decision) -> Iterator[Event]:
        known = decision.state.registry.base.optional
        for name in self.games:
            if name.lower() not in known:
                raise Refused(
                    f"{name!r} is none of the built-in games: {', '.join(known)}.\n"
                    "Any other game comes with `pack add`.",
                    fields=["games"],
                )
        yield GamesSet(games=tuple(sorted({name.lower() for name in self.games})))
