"""`roll`."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Annotated, Any, Self

from msgspec.structs import asdict
from pydantic import BeforeValidator, Field

from ledger.errors import Refused, Withheld
from ledger.games.dice import result
from ledger.games.dice.events import Checked, Rolled
from ledger.games.dice.faces import read_faces, write_faces
from ledger.games.dice.parsing import dice_of, parse, parse_with
from ledger.games.dice.syntax import MOST_FACES, Notation
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import MANY_FACES, Arg, Faces, Opt, Spelling
from ledger.kit.rights import Rights
from ledger.kit.state import State
from ledger.kit.things import CAMPAIGN, Thing
from ledger.kit.values import Name, Text
from ledger.kit.wording import fold

__all__ = ["Roll"]

# How alike a name and a thing's must be to count as a slip: one wrong letter in three.
_LIKENESS = 0.66


def _words(value: Any) -> Any:
    listed = value if isinstance(value, list | tuple) else str(value).split(",")
    return [str(word).strip() for word in listed]


_FaceWords = Annotated[
    tuple[str, ...],
    Field(max_length=MOST_FACES),
    BeforeValidator(_words),
    Spelling("LIST", ",".join),
]


class Roll(Command):
    """Record any roll: 2d6+1, 4d6kh3, d8!, 4dF, d%, d66, 6d10>=8, d20+5 adv vs 15.

    After a die, in this order: ro1 or rr1 rerolls once or each time; ! aces, and e6 or eo6 adds a
    die each time or once; min2 and max5 bound it; kh and kl keep the highest or lowest dice, and
    dh and dl drop them; a comparison counts hits, and f1 takes one away. After the roll: adv or
    dis, vs N or under N to check the total, and `for` with a remark. 2d6[fire] has a label.
    @dex is that field of the thing in --by.
    """

    words = "roll"
    rights = Rights(plays="by", gives="expression", rolls="faces_")
    is_action = True
    version = 2
    example = "roll 4d6kh3 --faces 6,2,5,3 --by Kira"

    expression: Annotated[Text, Arg("The dice.", "EXPR")]
    faces_: Annotated[
        _FaceWords,
        Opt(
            "The table's faces from left to right, each further throw after its die.",
            faces=MANY_FACES,
        ),
    ] = ()
    by: Annotated[Name | None, Opt("Who rolls: a thing, or any other name.", names=Thing)] = None
    guest: Annotated[bool, Opt("--by is no slip, though it is much like a thing's name.")] = False

    def faces(self) -> dict[str, list[int | None]]:
        words = self.faces_
        return {result.OPTION: [*read_faces(words, dice_of(self.expression))]} if words else {}

    def with_faces(self, faces: Mapping[str, Faces]) -> Self:
        """A list has no gaps, so it ends before the first die that is left to the ledger."""
        given = [face for face in takewhile(bool, faces.get(result.OPTION, ())) if face]
        words = tuple(write_faces(given, dice_of(self.expression))) if given else ()
        return self.model_copy(update={"faces_": words})

    def decide(self, decision: Decision) -> Iterator[Event]:
        notation, roller, fields = self.read(decision)
        total, working = result.roll(notation.tree, decision.dice)
        rolled = Rolled(
            thing=roller.id if roller else CAMPAIGN,
            expression=notation.written,
            working=working,
            total=total,
            guest=None if roller else self.by,
            fields=fields,
        )
        if check := notation.check:
            rolled = Checked(**asdict(rolled), target=check.target, margin=check.margin(total))
        yield rolled

    def look_up(self, decision: Decision) -> None:
        self.read(decision)

    def read(self, decision: Decision) -> tuple[Notation, Thing | None, dict[str, int]]:
        """The roll, who makes it, and the values of the fields that it names."""
        if "@" not in self.expression or not (roller := self._roller(decision)):
            return parse(self.expression), self._roller(decision), {}
        fields: dict[str, int] = {}

        def value_of(name: str) -> int:
            return fields.setdefault(name, _number_in(name, roller, decision))

        return parse_with(self.expression, value_of), roller, fields

    def _roller(self, decision: Decision) -> Thing | None:
        if self.by is None:
            return None
        if decision.state.named(self.by):
            return decision.find(self.by, Thing)
        if not self.guest:
            _refuse_slip(self.by, decision.state)
        return None


def _number_in(name: str, roller: Thing, decision: Decision) -> int:
    state = decision.state
    field = state.kind(roller).field(name)
    if (roller.id, field.name) in state.unseen:
        raise Withheld
    value = None if field.other or field.gm_only else field.read(roller, state)
    if not isinstance(value, int):
        raise Refused(
            f"{roller.name}'s {name} is no plain number.\nName another field, or write the number.",
            fields=["expression"],
        )
    is_open = True
    for id, read in field.reads(roller, state) if field.reads else ():
        decision.about.add(id)  # a hidden one among them keeps the dice off the session's seed
        if is_open := is_open and not (
            state.things[id].hidden or read in state.things[id].hidden_fields
        ):
            decision.bring_on(state.things[id])
    return value


def _refuse_slip(name: str, state: State) -> None:
    """A hidden thing's name, mistyped, would put its roll before the players."""
    from difflib import get_close_matches

    names = {fold(thing.name): thing.name for thing in state.all(Thing) if thing.id != CAMPAIGN}
    typed = fold(name)
    parts_of_names = [known for known in names if typed in known.split()]
    if close := get_close_matches(typed, names, cutoff=_LIKENESS) or parts_of_names[:3]:
        meant = " or ".join(names[known] for known in close)
        raise Refused(
            f"Nothing is called {name!r}. Did you mean {meant}?\nFor someone else, add --guest.",
            fields=["guest"],
        )
