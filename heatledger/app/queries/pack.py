"""Checking, listing and showing rules packs. None of these needs a campaign."""

from dataclasses import dataclass
from typing import Annotated, Any

from heatledger.app.context import Context
from heatledger.app.receipt import to_json
from ledger.errors import Refused, StorageError, did_you_mean
from ledger.games.packs import shipped
from ledger.games.packs.commands import SOURCE, text_at
from ledger.games.packs.things import Pack
from ledger.kit.params import Arg
from ledger.kit.queries import At, Query
from ledger.kit.requests import Need
from ledger.kit.values import Ref
from ledger.kit.wording import count, listing


@dataclass(frozen=True)
class PackSummary:
    name: str
    title: str
    holds: str
    entry: int | None = None
    """The one that put it in force. None: it is not in the campaign."""


def _summary(definition: Any, entry: int | None = None) -> PackSummary:
    parts = {"kind": definition.kinds, "action": definition.actions, "table": definition.tables}
    parts["month"] = definition.calendar.months if definition.calendar else ()
    holds = listing(*(count(len(each), noun) for noun, each in parts.items() if each))
    return PackSummary(definition.game.name, definition.game.title, holds or "no commands", entry)


def _packs(context: Context, at: str | int | None) -> list[Pack]:
    try:
        return context.campaign.timeline(at).state().all(Pack)
    except StorageError:
        if context.campaign.is_open or context.campaign.source:
            raise
        return []


class CheckPack(Query[PackSummary]):
    """Find a pack's mistakes, each with its line."""

    words = "pack check"
    example = "pack check caper.toml"
    needs = Need.FILES

    file: Annotated[str, SOURCE]

    def answer(self, context: Context) -> PackSummary:
        from ledger.games.packs.format.checking import check

        text = text_at(self.file, context.read_text)
        return _summary(check(text, self.file, context.taken_words).pack)

    def tell(self, answer: PackSummary) -> str:
        return f"{self.file}: no mistakes found. {answer.title} has {answer.holds}."


class ListPacks(Query[list[PackSummary]]):
    """List the campaign's packs, and the shipped ones."""

    words = "pack list"
    example = "pack list"

    at: At = None

    def answer(self, context: Context) -> list[PackSummary]:
        from ledger.games.packs.format.reading import read
        from ledger.games.packs.playing.rulebook import rulebook

        packs = _packs(context, self.at)
        others = [name for name in shipped.names() if all(name != pack.verb for pack in packs)]
        return [
            *(_summary(rulebook(pack.definition).definition, pack.entry) for pack in packs),
            *(_summary(read(shipped.text_of(name) or "", name).pack) for name in others),
        ]

    def tell(self, answer: list[PackSummary]) -> str:
        return "\n".join(
            f"{pack.name}: {pack.title}, with {pack.holds}. "
            + (
                f"In force since entry {pack.entry}."
                if pack.entry
                else f"`pack add {pack.name}` adds it."
            )
            for pack in answer
        )


class ShowPack(Query[str]):
    """Print a pack's text, to copy and change: the campaign's, or else a shipped one."""

    words = "pack show"
    example = "pack show blades"

    name: Annotated[Ref, Arg("The pack.", suggest=SOURCE.suggest)]
    at: At = None

    def answer(self, context: Context) -> str:
        packs = {pack.verb: pack for pack in _packs(context, self.at)}
        if pack := packs.get(self.name.lower().replace("_", "-")):
            return str(context.campaign.timeline(self.at).step(pack.entry).arguments["text"])
        if text := shipped.text_of(self.name):
            return text
        way_out = did_you_mean(self.name, [*packs, *shipped.names()]).strip() or "See `pack list`."
        raise Refused(f"There is no pack {self.name!r}.\n{way_out}")

    def tell(self, answer: str) -> str:
        return answer.removesuffix("\n")


class ShowPackSchema(Query[dict[str, Any]]):
    """Print the JSON Schema of packs, with which an editor checks and completes their keys."""

    words = "pack schema"
    example = "pack schema"

    def answer(self, context: Context) -> dict[str, Any]:
        from ledger.games.packs.format.reading import schema

        return schema()

    def tell(self, answer: dict[str, Any]) -> str:
        return to_json(answer)
