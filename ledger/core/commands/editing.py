"""`edit`: a thing's creating command, given again in part."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, Self

from msgspec.structs import replace

from ledger.core.commands.secrets import hide_what_is_new
from ledger.core.commands.sessions import Begin
from ledger.core.commands.things import ThingName
from ledger.errors import BadUsage
from ledger.kit.clock.later import read_start
from ledger.kit.commands import Command, Create, FiresTriggers
from ledger.kit.common_events import Edited
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.game import Game
from ledger.kit.params import Arg, params_of
from ledger.kit.registry import Registry
from ledger.kit.state import State
from ledger.kit.things import CampaignState, Thing
from ledger.kit.values import Text
from ledger.syntax.parse import as_options, grammar_of, read_changes


class Edit(FiresTriggers):
    """Change what a thing was created with, from now on.

    It takes the options of the command that created the thing. `--no-FLAG` turns a flag off,
    and `none` clears an option. The campaign has `--title` and `--start`.
    """

    words = "edit"
    version = 2
    example = "edit Nyx --hacking 25"

    name: ThingName
    options: Annotated[tuple[Text, ...], Arg("The options to change.", "OPTION", rest=True)]

    def decide(self, decision: Decision) -> Iterator[Event]:
        old = decision.find(self.name, Thing)
        if isinstance(old, CampaignState):
            yield self._of_campaign(old, decision.state)
            return
        creator = creator_of(old, decision.state.registry)
        command = creator(**creator.options_of(old, decision.state) | self._changes(creator))
        yield from command.edit(old, decision)
        if decision.secret and not old.hidden:
            yield from hide_what_is_new(old, decision.state.things[old.id], decision.state)

    def _of_campaign(self, old: CampaignState, state: State) -> Event:
        """`Begin` knows only the real calendar, so the start is read apart from it."""
        changes, start = self._changes(Begin), old.start
        if "start" in changes:
            typed = changes.pop("start")
            start = None if typed is None else read_start(typed, old)
        title = Begin.model_validate({"title": old.title} | changes).title
        new = state.kind(old).dump(replace(old, start=start))
        return Edited(
            thing=old.id, kind=old.kind, attributes={"title": title, "start": new["start"]}
        )

    def with_names(self, rename: Callable[[str], str], registry: Registry) -> Self:
        """Names are among the options too, as in `--deck Slate`."""
        naming = {
            f"--{param.name}"
            for creator in _creators(registry.games, registry)
            for param in params_of(creator)
            if param.declared.names
        }
        options = list(self.options)
        for place, word in enumerate(self.options):
            key, equals, inline = word.partition("=")
            if equals and key.lower() in naming:
                options[place] = f"{key}={rename(inline)}"
            elif place and self.options[place - 1].lower() in naming:
                options[place] = rename(word)
        return super().with_names(rename, registry).model_copy(update={"options": tuple(options)})

    def _changes(self, creator: type[Command]) -> dict[str, Any]:
        name = grammar_of(creator).arguments[:1]
        changes = read_changes(creator, self.options, as_options(creator)._replace(arguments=name))
        if "name" in changes:
            raise BadUsage(f"edit has no place for {changes['name']!r}.", example=self.example)
        if "public" in changes:
            raise BadUsage(
                "edit has no --public.\n`reveal` shows a thing, and `hide` keeps it back."
            )
        return changes


def creator_of(thing: Thing, registry: Registry) -> type[Create]:
    creators = _creators([registry.game_of[thing.kind]], registry)
    return next(creator for creator in creators if creator.creates is type(thing))


def _creators(games: Iterable[Game], registry: Registry) -> Iterator[type[Create]]:
    verbs = (verb for game in games for verb in game.verbs[:1])
    found = (each for verb in verbs for each in registry.requests(verb).values())
    return (each for each in found if issubclass(each, Create))
