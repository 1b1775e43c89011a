"""`pack add`."""

from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import Annotated, Self

from ledger.errors import BadUsage, Refused, did_you_mean
from ledger.games.packs import limits, shipped
from ledger.games.packs.events import PackAdded
from ledger.games.packs.things import Pack
from ledger.kit.commands import Command, Surroundings
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, Opt
from ledger.kit.values import Text

__all__ = ["AddPack"]

SOURCE = Arg(
    "A shipped pack's name, or a .toml file.",
    "FILE",
    suggest=lambda *_: shipped.names(),
    usual=True,
)


class AddPack(Command):
    """Teach the campaign a game, or replace a pack of the same name from now on.

    Its whole text goes into the entry, so the file is not needed again.
    """

    words = "pack add"
    example = "pack add blades"

    file: Annotated[str | None, SOURCE] = None
    text: Annotated[Text | None, Opt("The pack itself, in place of a file.", upload=".toml")] = None

    def prepared(self, surroundings: Surroundings) -> Self:
        from ledger.games.packs.format.checking import check

        if self.secret:
            cause = "A pack cannot be secret: players see its title, credit and lines."
            raise Refused(f"{cause}\nHide its things or their fields.", fields=["secret"])
        text = self.text or text_at(self.file, surroundings.read_text)
        in_force = (verb for game in surroundings.registry.brought for verb in game.verbs)
        check(text, self.file or "", {*surroundings.taken_words}.difference(in_force))
        # The entry is no place for this machine's folders.
        file = self.file and PurePath(self.file).name.replace("\n", " ")[:100]
        return self.model_validate(dict(self) | {"file": file, "text": text})

    def decide(self, decision: Decision) -> Iterator[Event]:
        from ledger.games.packs import calendars, replacing
        from ledger.games.packs.format.reading import read, stored
        from ledger.games.packs.playing.rulebook import rulebook

        # Only a dry run comes here without the text.
        definition = stored(read(self.text or text_at(self.file, _unread), self.file or ""))
        new = rulebook(definition)
        old = next((pack for pack in decision.state.all(Pack) if pack.verb == new.verb), None)
        if old:
            replacing.refuse_losses(rulebook(old.definition), new, decision.state)
        yield PackAdded(
            thing=old.id if old else decision.number,
            verb=new.verb,
            title=new.game.title,
            definition=definition,
            entry=decision.number,
        )
        yield from calendars.take_up(definition, old, decision.state)
        if old:
            yield from replacing.carry_over(rulebook(old.definition), new, decision)


def text_at(source: str | None, read_text: Callable[[str, int], str]) -> str:
    """Of a shipped pack, or else of a file."""
    if not source:
        raise BadUsage("Name a shipped pack or a file.", example=AddPack.example, fields=["file"])
    if text := shipped.text_of(source):
        return text
    try:
        return read_text(source, limits.FILE_BYTES).replace("\r\n", "\n").replace("\r", "\n")
    except BadUsage:
        if not source.isidentifier():
            raise
    way_out = did_you_mean(source, shipped.names()).strip() or "`pack list` names the shipped ones."
    raise BadUsage(f"There is no pack or file {source!r}.\n{way_out}", fields=["file"])


def _unread(file: str, most: int) -> str:
    raise BadUsage(f"The file {file[:80]} is not read here.\nGive its text.", fields=["text"])
