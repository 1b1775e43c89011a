"""Commands that write an entry."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, ClassVar, Protocol, Self

from pydantic_core import to_jsonable_python

from ledger.errors import BadUsage, Refused
from ledger.kit.common_events import Added, Edited
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import ONE_FACE, Arg, FaceCodec, Faces, Opt, params_of
from ledger.kit.registry import Registry
from ledger.kit.requests import Request
from ledger.kit.state import State
from ledger.kit.things import Thing
from ledger.kit.values import ANY_FACES, AnyFaces, Name, Text
from ledger.kit.wording import fold

ENVELOPE = {"label", "note", "secret"}
"""Options of every command. The entry keeps them apart from the command's own."""
NOT_EDITED = {"name", "public", *ENVELOPE}
"""What a creating command takes and `edit` does not."""


class Surroundings(Protocol):
    """What a command may use before it is decided."""

    @property
    def registry(self) -> Registry: ...

    @property
    def taken_words(self) -> Collection[str]:
        """All with which a line may begin, but for the games that entries bring."""

    def read_text(self, file: str, most: int) -> str:
        """Refused for a caller that may not read files, or past `most` bytes."""


class Command(Request):
    version: ClassVar[int] = 1
    """The rules version since which it is decided as it is today. See docs/format.md."""
    is_action: ClassVar[bool] = False
    """It is play, and not set-up: backstage things that it names come on."""
    renews_seed: ClassVar[bool] = False
    """An open session's seed is revealed, and a new one takes its place."""
    deals_cards: ClassVar[bool] = False
    """Its dice are cards, which a `reroll` without REF passes over."""
    harms: ClassVar[bool] = False
    """It may do harm though it rolls no dice, so a guessed name needs a yes."""
    reroll_options: ClassVar[tuple[str, ...]] = ()
    """The fields, besides faces, that a `reroll` may change."""

    label: Annotated[Name | None, Opt("A name by which to refer to this entry.")] = None
    note: Annotated[Text | None, Opt("A remark to keep with this entry.")] = None
    secret: Annotated[bool, Opt("Keep this entry, or the thing it adds, from the players.")] = False

    def decide(self, decision: Decision) -> Iterable[Event]:
        """Refuse first, then roll and yield events. Never assign to the state."""
        raise NotImplementedError

    def prepared(self, surroundings: Surroundings) -> Self:
        """The command to record. Only a new one gets this, so here belongs what `verify` and
        corrections must not repeat: reading a file, or a check that a release may tighten."""
        return self

    def sent_by(self, seat: str) -> Self:
        """The command to record for the player in this seat."""
        return self

    def look_up(self, decision: Decision) -> None:
        """Find whatever it names besides things. A player must know all of that."""

    def records(self) -> bool:
        """False for a preview."""
        return True

    @classmethod
    def replaces(cls, state: State, given: Mapping[str, Any]) -> dict[str, Any]:
        """If it replaces values as a whole: how they stand, by field. Its form begins with them."""
        return {}

    def check_reroll(self, events: Sequence[Event]) -> None:
        """Refuse if the rules allow no second try after these events."""

    def for_another_try(self) -> Self:
        """The command that a reroll decides."""
        return self

    def first_try_stands(self, first: Sequence[Event], second: Sequence[Event]) -> bool:
        return False

    def arguments(self) -> dict[str, Any]:
        """What an entry stores."""
        stored: dict[str, Any] = self.__pydantic_serializer__.to_python(
            self, mode="json", exclude_defaults=True
        )
        if ENVELOPE.isdisjoint(stored):
            return stored
        return {field: value for field, value in stored.items() if field not in ENVELOPE}

    def faces(self) -> dict[str, list[int | None]]:
        """The table's faces, by die."""
        values, faces = self.__dict__, {}
        for field, name, codec in face_options(type(self)):
            if (value := values[field]) or value == 0:
                faces[name] = [value] if codec is ONE_FACE else list(codec.read(value))
        return faces

    def with_faces(self, faces: Mapping[str, Faces]) -> Self:
        """The same command with these faces, and no others."""
        changed = {
            field: codec.write(getattr(self, field), faces.get(name, ()))
            for field, name, codec in face_options(type(self))
        }
        return self.model_copy(update=changed)

    def with_names(self, rename: Callable[[str], str], registry: Registry) -> Self:
        """The same command with each thing's name passed through `rename`."""
        changed = {
            param.field: tuple(map(rename, value)) if param.declared.many else rename(value)
            for param in params_of(type(self))
            if param.declared.names and (value := getattr(self, param.field))
        }
        return self.model_copy(update=changed)


@cache
def face_options(command: type[Command]) -> tuple[tuple[str, str, FaceCodec], ...]:
    return tuple(
        (param.field, param.name, param.declared.faces)
        for param in params_of(command)
        if param.declared.faces
    )


class FiresTriggers(Command):
    """A command that can set off a pack's triggers, which may roll."""

    faces_: Annotated[
        AnyFaces, Opt("The table's faces for any dice of a pack's triggers.", faces=ANY_FACES)
    ] = ()


class Create(Command):
    """Adds a thing. `edit` takes the same options, so a game gets it for nothing."""

    creates: ClassVar[type[Thing]]

    name: Annotated[Name, Arg("What to call it.")]
    public: Annotated[bool, Opt("Show it to the players at once, even outside a session.")] = False

    def prepared(self, surroundings: Surroundings) -> Self:
        if self.public and self.secret:
            raise BadUsage(
                "A thing is either --public or --secret.\nLeave one out.",
                fields=["public", "secret"],
            )
        return self

    def goes_backstage(self, decision: Decision) -> bool:
        return not (self.public or decision.state.campaign.in_session)

    def attributes(self, decision: Decision, old: Any | None) -> dict[str, Any]:
        """Check the options and turn them into the thing's attributes. `old` is set by `edit`."""
        return self.model_dump(exclude=NOT_EDITED)

    @classmethod
    def options_of(cls, thing: Any, state: State) -> dict[str, Any]:
        """The options that would create the thing as it is now."""
        names = ["name", *cls.model_fields.keys() - NOT_EDITED]
        return {name: getattr(thing, name) for name in names}

    @classmethod
    def options_shown(cls, thing: Any, state: State) -> dict[str, Any]:
        """What the form for `edit` begins with, if that is more than `options_of` gives."""
        return cls.options_of(thing, state)

    def after_edit(self, old: Any, new: Any, decision: Decision) -> Iterable[Event]:
        """What follows from an edit, such as a value pulled inside its new bounds."""
        return ()

    def edit(self, old: Thing, decision: Decision) -> Iterable[Event]:
        attributes = to_jsonable_python(self.attributes(decision, old))
        yield Edited(thing=old.id, kind=old.kind, attributes=attributes)
        yield from self.after_edit(old, decision.state.things[old.id], decision)

    def decide(self, decision: Decision) -> Iterable[Event]:
        refuse_taken(self.name, decision.state)
        # A secret correction hides what it adds, unless the players know that thing already.
        added = (old for old in decision.replaces if isinstance(old, Added) and not old.hidden)
        is_known = any(fold(old.name) == fold(self.name) for old in added)
        hidden = self.secret or (decision.secret and not is_known)
        yield Added(
            thing=decision.number,
            kind=self.creates.kind,
            name=self.name,
            hidden=hidden,
            backstage=not hidden and self.goes_backstage(decision),
            attributes=to_jsonable_python(self.attributes(decision, None)),
        )


def refuse_taken(name: str, state: State, by_other_than: Thing | None = None) -> None:
    taken = state.named(name)
    if taken and taken is not by_other_than:
        what = f"{'retired ' if taken.retired else ''}{taken.noun}"
        raise Refused(f"{taken.name} is already the name of a {what}.\nChoose another name.", taken)
