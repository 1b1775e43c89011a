"""What players get of rules that note what they read, as a pack's do."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from ledger.entries.entry import Step
from ledger.kit.dice import Die
from ledger.kit.events import Event, Traced, things_in


def with_dice(step: Step) -> Iterator[tuple[Event, list[Die]]]:
    """Each event, with the placed dice that it tells of."""
    dice = (die for die in step.dice if die.is_placed)
    for event in step.events:
        yield event, list(islice(dice, event.dice_thrown())) if isinstance(event, Traced) else []


def before_secrets(
    step: Step, knows: Callable[[int, str], bool], named: Iterable[int]
) -> tuple[Step, list[Die | int]]:
    """The step as if each rule had stopped at its first hidden read, and the dice and things after.

    Nothing shows that anything is left out, since that alone would tell which way a rule went.
    """
    kept, dropped, withheld = list[Event](), list[Event](), list[Die]()
    is_secret = False
    for event, thrown in with_dice(step):
        if not isinstance(event, Traced):
            kept.append(event)
        elif event.outcome_name():
            (kept if knows(event.thing, "") else dropped).append(event)
        else:
            is_secret &= not event.opens
            is_secret |= not all(knows(*read) for read in event.reads)
            (dropped if is_secret else kept).append(event)
            withheld += thrown if is_secret else ()
    if not dropped:
        return step, []
    about = {*step.about}.difference(*map(things_in, dropped)).union(named, *map(things_in, kept))
    rest = [die for die in step.dice if not die.is_placed]
    return replace(step, events=kept, about=sorted(about), dice=rest), [
        *withheld,
        *{*step.about} - about,
    ]
