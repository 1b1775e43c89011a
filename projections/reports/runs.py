"""Entries grouped into scenes and runs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ledger.kit.clock.gametime import HOUR
from projections.values import LogEntry, LogEvent

_BREAK = HOUR
"""A longer wait interrupts a run that nobody closed."""


@dataclass
class Section:
    """A run, or with no `runners` the play between two. A new scene begins a new one."""

    scene: LogEntry | None = None
    runners: list[str] = field(default_factory=list)
    targets: Counter[str] = field(default_factory=Counter)
    """With how often each was named."""
    resumed: bool = False
    goes_on: bool = False
    """Only a new scene parts it from the section before."""
    results: dict[str, list[bool]] = field(default_factory=dict)
    """Of each runner's attempts. Nothing says who is on whose side, so they are never summed."""
    entries: list[LogEntry] = field(default_factory=list)

    @property
    def title(self) -> str:
        """Of a run. Of more than two targets, it names only the main one."""
        targets = list(self.targets)
        if len(targets) > 2:
            targets = [max(targets, key=self.targets.__getitem__)]
        title = "The runs" if targets[1:] else "The run"
        if len(self.runners) == 1:
            title = f"{self.runners[0]}'s run"
        title += f" on {' and '.join(targets)}" if targets else ""
        return f"{title}, continued" if self.resumed else title


def in_sections(entries: Iterable[LogEntry], under_way: set[str], now: int) -> Iterator[Section]:
    """Runs that overlap share one section. `under_way` holds who is on a run, and is kept so."""
    return (each for each in _sections(entries, under_way, now) if each.entries or each.scene)


def _sections(entries: Iterable[LogEntry], under_way: set[str], now: int) -> Iterator[Section]:
    section, present = Section(), set[str]()
    for entry in entries:
        if entry.void:
            section.entries.append(entry)
            continue
        waited, now = entry.elapsed - now, entry.elapsed
        if entry.scene:
            yield section
            section = Section(entry, sorted(present), goes_on=bool(present))
            continue
        events = [each for each in entry.events if each.run != "outside"]
        opens = [event for event in events if event.run == "opens"]
        attempts = [event for event in events if event.succeeded is not None]
        closes = [event for event in events if event.run == "closes"]
        going_on = (e for e in (*attempts[:1], *closes) if e.thing in under_way and e.other)
        joining = [*opens, *going_on]
        is_over = not present and (joining or waited or not _is_by(entry, section.runners))
        if section.runners and (is_over or (waited >= _BREAK and not joining)):
            yield section
            section, present = Section(), set()
        if joining and section.goes_on and not section.results and opens:
            section.runners, section.goes_on, present = [], False, set()
        if joining and not section.runners:
            earlier = [] if opens else _taken_from(section, joining[0].thing)
            yield section
            section = Section(resumed=not opens, entries=earlier)
        for event in [*joining, *attempts[:1]] if joining else ():
            under_way.add(event.thing)
            present.add(event.thing)
            _join(section, event, entry)
        for event in attempts:
            if event.thing in present:
                section.results.setdefault(event.thing, []).append(bool(event.succeeded))
        section.entries.append(entry)
        under_way.difference_update(event.thing for event in closes)
        present.intersection_update(under_way)
    yield section


def _is_by(entry: LogEntry, runners: list[str]) -> bool:
    """Such as disconnecting, which still belongs to the run that has just ended."""
    first = entry.events[0] if entry.events else None
    return first is not None and first.thing in runners and not entry.dice


def _taken_from(section: Section, runner: str) -> list[LogEntry]:
    """What a runner did before the attempt that shows their run to be going on."""
    entries = section.entries
    acts = (i for i, e in enumerate(entries) if any(each.thing == runner for each in e.events[:1]))
    first = next(acts, len(entries))
    section.entries = entries[:first]
    return entries[first:]


def _join(section: Section, event: LogEvent, entry: LogEntry) -> None:
    if event.thing not in section.runners:
        section.runners.append(event.thing)
    if event.other in entry.about and event.other:  # or else it is hidden
        section.targets[event.other] += 1
