from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from heatledger.app.context import Context
from heatledger.app.files.state_folder import state_folder
from ledger.bulk import rare_gc
from ledger.entries.rows import decode
from ledger.errors import BadUsage, HeatledgerError, Refused
from ledger.kit.params import Opt
from ledger.kit.queries import Query
from ledger.kit.requests import Need
from ledger.kit.wording import count, show_entries
from ledger.recovery.going_on import go_on
from ledger.recovery.survey import Survey, surveyed
from ledger.recovery.tree import Link, rows_of, shared
from ledger.recovery.watch import span
from ledger.writing.deciding import line_of

_SHOWN = 3  # entries at each end of a side


@dataclass(frozen=True)
class Side:
    copy: str
    entries: int
    shared: int
    """The entries up to this one are on both sides."""
    lines: list[str]
    """The first and last of the others."""


@dataclass
class Recovery:
    is_whole: bool
    """Nothing was lost or damaged."""
    this_side: Side
    other_sides: list[Side]
    in_no_copy: str | None
    damage: str | None
    mended: list[int]
    """The entries that a copy mends."""
    entries: int
    """How many the campaign has now."""
    seal: str | None = None
    renewal: list[str] = field(default_factory=list)
    """The old seed and the new commitment."""
    play_files: list[str] = field(default_factory=list)
    replaced: str | None = None
    """Where the campaign is kept as it was."""
    choices: list[str] = field(default_factory=list)
    """What each way out would do."""
    restores_to: int | None = None
    """The entry from which `--restore` would go on, if it can."""
    ways_differ: bool = False
    """`--keep` is possible, and is not the same as `--restore`."""


class Recover(Query[Recovery]):
    """Show what is lost or damaged, and which copies hold it. Alone it changes nothing.

    Both ways out renew an open dice seed, save the other side's entries as a play file, and
    delete nothing.
    """

    words = "recover"
    example = "recover --restore"
    needs = Need.FILES

    restore: Annotated[bool, Opt("Go on from the fuller side, and mend damaged entries.")] = False
    keep: Annotated[bool, Opt("Go on from the campaign as it is now.")] = False
    from_: Annotated[
        tuple[str, ...], Field(repr=False), Opt("Also look in this copy.", "FILE", many=True)
    ] = ()

    def answer(self, context: Context) -> Recovery:
        if self.restore and self.keep:
            raise BadUsage("recover takes --restore or --keep.\n`recover` alone shows both sides.")
        campaign, acts = context.campaign, self.restore or self.keep
        survey = surveyed(campaign.location, self.from_, state_folder(), campaign.registry, acts)
        with rare_gc(), survey as seen:
            found = _findings(seen)
            if found.is_whole:
                return found
            if not acts:
                found.choices = list(_choices(seen))
                found.restores_to = None if _cannot_restore(seen) else len(seen.fullest)
                is_same = found.restores_to and seen.fullest is seen.here
                found.ways_differ = not (_cannot_keep(seen) or is_same)
                return found
            if why_not := (_cannot_keep if self.keep else _cannot_restore)(seen):
                raise Refused("\n".join([*_trouble(found), why_not, "Nothing was changed."]))
            done = go_on(seen, seen.here if self.keep else seen.fullest)
        found.entries, found.seal = done.head
        found.play_files = [*map(str, done.play_files)]
        found.replaced = str(done.replaced) if done.replaced else None
        found.renewal = done.renewal
        if campaign.is_open:
            campaign.check_for_loss()
        return found

    def tell(self, answer: Recovery) -> str:
        if answer.is_whole:
            return f"Nothing is lost or damaged: {_entries(answer.entries)}. Nothing was changed."
        return "\n".join(_outcome(answer) if answer.seal else _both_sides(answer))


def _findings(survey: Survey) -> Recovery:
    here, others = survey.here, survey.others
    return Recovery(
        survey.is_whole,
        _side(survey.own.name, here, others[0] if others else here, survey),
        [_side(other[-1].source.name, other, here, survey) for other in others],
        survey.unheld,
        _damage(survey),
        [link.number for link in survey.mended],
        len(here),
    )


def _side(copy: str, chain: list[Link], other: list[Link], survey: Survey) -> Side:
    common = shared(chain, other)
    own = chain[common:]
    if len(own) <= 2 * _SHOWN + 1:
        return Side(copy, len(chain), common, [_line(link, survey) for link in own])
    first, last = ([_line(link, survey) for link in end] for end in (own[:_SHOWN], own[-_SHOWN:]))
    return Side(copy, len(chain), common, [*first, f"… {len(own) - 2 * _SHOWN} more", *last])


def _line(link: Link, survey: Survey) -> str:
    try:
        (entry,) = decode(list(rows_of([link])), link.number, survey.registry)
        line = " ".join(line_of(entry, survey.registry)[:200].split())
    except HeatledgerError:
        return f"{link.number}  (this version cannot read it)"
    when = entry.time[:16].replace("T", " ")
    return f"{link.number}  {when}  {line[:70]}{'…' * (len(line) > 70)}"


def _damage(survey: Survey) -> str | None:
    said = [survey.own.fault.cause] if survey.own.fault else []
    if survey.breaks_off:
        said.append(f"No copy can mend entry {len(survey.here) + 1}, which is damaged.")
    if survey.stranded:
        said.append(f"After it: {count(len(survey.stranded), 'intact entry', 'intact entries')}.")
    return " ".join(said) or None


def _cannot_restore(survey: Survey) -> str | None:
    fullest = survey.fullest
    would_cut = survey.stranded and survey.stranded[-1][0] > len(fullest)
    if would_cut or not (survey.others or survey.is_damaged):
        return (
            "If you have another copy, run `recover --restore --from FILE`. "
            f"Otherwise `recover --keep` goes on from entry {len(survey.here)}"
            + (", and saves the intact ones as a play file." if survey.stranded else ".")
        )
    return None if fullest else "No copy is left to go on from."


def _cannot_keep(survey: Survey) -> str | None:
    return None if survey.here else "It has no entry to keep. Run `recover --restore`."


def _choices(survey: Survey) -> Iterator[str]:
    if why_not := _cannot_restore(survey):
        yield why_not
    elif survey.fullest is survey.here:
        fuller = ", which is the fuller" if survey.others else ""
        mends = "mends the campaign and " if survey.is_damaged else ""
        yield f"`recover --restore` {mends}goes on from its entry {len(survey.here)}{fuller}."
    else:
        yield f"`recover --restore` goes on from the other side's entry {len(survey.fullest)}."
        if survey.here:
            yield f"`recover --keep` goes on from this side's entry {len(survey.here)}."


def _both_sides(found: Recovery) -> Iterator[str]:
    for number, side in enumerate([found.this_side, *found.other_sides]):
        has = f"{'Other side' if number else 'This side'}: {_entries(side.entries)} in {side.copy}"
        yield f"{has}. After entry {side.shared} it has:" if side.lines else f"{has}."
        yield from (f"  {line}" for line in side.lines)
    yield from _trouble(found)
    if found.mended:
        yield f"Damaged, and a copy can mend it: {_numbers(found.mended)}."
    yield "\nNothing was changed."
    yield from found.choices
    if found.other_sides:
        yield "What only the side that you leave has is saved as a play file. Nothing is deleted."


def _trouble(found: Recovery) -> Iterator[str]:
    if found.damage:
        yield found.damage
    if found.in_no_copy:
        yield f"Seen on this machine, but in no copy here: {found.in_no_copy}."


def _outcome(done: Recovery) -> Iterator[str]:
    if done.damage:
        yield f"What was wrong: {done.damage}"
    if done.mended:
        yield f"Mended: {_numbers(done.mended)}."
    yield f"Play can go on: {done.this_side.copy} has {_entries(done.entries)}. Seal: {done.seal}"
    if done.in_no_copy:
        yield f"Gone, and in no copy here: {done.in_no_copy}."
    if done.replaced:
        yield f"The campaign as it was is kept in {done.replaced}."
    for file in done.play_files:
        yield f"The entries that were left out are in {file}. To add them, edit it and `play` it."
    if done.renewal:
        yield "The open session has a new seed. Give the players these two lines:"
        yield from (f"  {line}" for line in done.renewal)


def _entries(number: int) -> str:
    return count(number, "entry", "entries")


def _numbers(numbers: list[int]) -> str:
    if numbers[-1] - numbers[0] < len(numbers):
        return span(numbers[0], numbers[-1])
    more = f" and {len(numbers) - 10} more" if len(numbers) > 10 else ""
    return show_entries(numbers[:10]) + more
