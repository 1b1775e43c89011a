"""Starting a run, and drawing its cards."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import AfterValidator

from ledger.errors import Refused
from ledger.games.slice import cards, consequences, rules
from ledger.games.slice.commands.setup import HostName, SlicerName
from ledger.games.slice.events.runs import RunBegan
from ledger.games.slice.things import Host, Slicer
from ledger.kit.commands import Command
from ledger.kit.decision import Decision
from ledger.kit.events import Event
from ledger.kit.params import Arg, FaceCodec, Opt, Spelling
from ledger.kit.rights import Rights
from ledger.kit.values import Text

Card = Annotated[str, AfterValidator(cards.read), Spelling("CARD")]
_CARD_FACES = FaceCodec(
    lambda card: [cards.FACES[card]],
    lambda _, faces: cards.DECK[faces[0] - 1] if faces and faces[0] else None,
)


class Begin(Command):
    """Start a five-step run under pressure."""

    words = "slice begin"
    rights = Rights(plays="slicer", gives="host passcode goal")
    is_action = True
    example = 'slice begin Teela Dockyard --passcode user --goal "the cargo manifest"'

    slicer: SlicerName
    host: HostName
    passcode: Annotated[rules.Passcode | None, Opt("+1 or +2 on steps 1, 2 and 5.")] = None
    goal: Annotated[Text | None, Opt("What the slicer is after.")] = None

    def decide(self, decision: Decision) -> Iterator[Event]:
        slicer, host = decision.find(self.slicer, Slicer), decision.find(self.host, Host)
        slicer.refuse_if_in_use(decision.state)
        consequences.refuse_incapacitated(slicer)
        yield RunBegan(
            thing=slicer.id,
            host=host.id,
            passcode=self.passcode,
            goal=self.goal,
            secret=decision.secret or None,
        )


class Draw(Command):
    """Draw the card for the next step. Without CARD, the ledger deals it."""

    words = "slice draw"
    rights = Rights(plays="slicer", rolls="card")
    is_action = True
    example = "slice draw Teela 7C"
    deals_cards = True

    slicer: SlicerName
    card: Annotated[
        Card | None,
        Arg("Such as 7C, 10h, QS or joker.", faces=_CARD_FACES, suggest=lambda *_: cards.DECK),
    ] = None

    def drawer(self, decision: Decision) -> Slicer:
        slicer = decision.find(self.slicer, Slicer)
        consequences.refuse_unless_running(slicer)
        if slicer.card:
            raise Refused(
                f"{slicer.name} has already drawn {cards.show(slicer.card)}.\n"
                "Roll for it with `slice roll`.",
                slicer,
            )
        return slicer

    def decide(self, decision: Decision) -> Iterator[Event]:
        slicer = self.drawer(decision)
        shuffle, gone = slicer.deck(decision.state)
        face = decision.dice.roll(
            "card", len(cards.DECK), without=[cards.FACES[card] for card in gone]
        )
        yield consequences.drawn(slicer, cards.DECK[face - 1], shuffle)

    def check_reroll(self, events: Sequence[Event]) -> None:
        raise Refused("A Benny rerolls dice, not a card.\n`undo` or `retcon` mends a wrong card.")
