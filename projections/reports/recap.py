"""The "previously on": a session in as much as can be read aloud in a minute."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from msgspec.structs import replace

from ledger.kit.wording import sentence
from projections.reports.chronicle import PART_ENTRIES, without_frame
from projections.reports.runs import Section, in_sections
from projections.reports.standing import actors_in, characters, gist_of
from projections.reports.story import belongs_in_story, in_sentences, lead_of
from projections.values import STORY, WORDS, Card, LogEntry, Span
from projections.view import View

_WORDS_OF_STORY = 100
_WORDS_OF_A_LIST = 35
"""That comes to about a minute. A list runs over for those who took part, threads and disputes."""
_WORDS_OF_A_NOTE = 40
_LINES_OF_A_CARD = 3
_SENTENCE_ENDS = tuple(".!?…。")


@dataclass(frozen=True)
class Moment:
    kind: Literal["scene", "narration", "turning point", "action"]
    text: str


@dataclass(frozen=True)
class Previously:
    campaign: str
    session: int
    """0 if the campaign has had none."""
    title: str | None
    story: list[Moment]
    left_out: int
    """How many scenes, notes and turning points did not fit."""
    characters: list[str]
    open: list[str]


class _Candidate(NamedTuple):
    rank: int
    moment: Moment


def recap(view: View, session: int | None = None) -> Previously:
    """Of the latest session that is over. Things stand as they do now, unless one is named."""
    now, spans = view.moment(), view.sessions(session)
    numbers = [number for number, _ in spans if number]
    over = [n for n in numbers if not (now.in_session and n == now.session)]
    number = session or max(over or numbers or [0])
    span = dict(spans)[number] if number else Span()
    after = span.last if session else None
    first = view.entry(span.first, WORDS) if number else None
    title = first.events[0].own_words or None if first and first.events else None
    told = map(without_frame, view.log(replace(span, latest=PART_ENTRIES), STORY))
    entries = [e for e in told if e.lines and not (e.void or e.subject) and belongs_in_story(e)]
    cast = {name for entry in entries for name in entry.about}
    start = entries[0].elapsed if entries else 0
    candidates = list(_candidates(list(in_sections(entries, view.on_a_run(span.first - 1), start))))
    story = _fitting(candidates)
    left_out = sum(each.moment.kind != "action" for each in candidates)
    left_out -= sum(moment.kind != "action" for moment in story)
    moved = {(change.thing, change.field) for entry in entries for change in entry.changes}
    everyone = characters(view, after, actors_in(entries))
    people = [_foremost(card, moved) for card in everyone if not card.retired]
    return Previously(
        view.title,
        number,
        title,
        story,
        left_out,
        characters=_listed([card for card in people if card.name in cast], people),
        open=_open(view, after, cast, {card.name for card in people}),
    )


def _candidates(sections: list[Section]) -> Iterator[_Candidate]:
    """A run's heading stands in for a scene, and actions fill a night that has little else."""
    has_scenes = any(section.scene for section in sections)
    for section in sections:
        if section.scene or (section.runners and not has_scenes):
            title = section.scene.scene if section.scene else section.title
            yield _Candidate(1, Moment("scene", sentence(title or "")))
        for entry in section.entries:
            if entry.is_narration:
                yield _Candidate(2, Moment("narration", _shortened(entry.lines[0])))
                continue
            sentences = in_sentences(replace(entry, changes=[]))
            for text, is_turning in sentences:
                if is_turning:
                    yield _Candidate(1, Moment("turning point", text))
            if entry.note:
                yield _Candidate(3, Moment("narration", _shortened(entry.note)))
            elif sentences and not entry.turning_points and _is_deed(entry):
                yield _Candidate(4, Moment("action", sentences[0].text))


def _is_deed(entry: LogEntry) -> bool:
    lead = lead_of(entry)
    is_plain_roll = entry.command == "roll"  # all that it has to tell is a sum
    return (
        bool(lead and lead.in_story != "detail" and lead.thing != "campaign") and not is_plain_roll
    )


def _shortened(text: str) -> str:
    """To whole sentences, if it can be."""
    words = text.split()
    if len(words) <= _WORDS_OF_A_NOTE:
        return sentence(" ".join(words))
    ends = [
        i for i, word in enumerate(words[:_WORDS_OF_A_NOTE], 1) if word.endswith(_SENTENCE_ENDS)
    ]
    return " ".join(words[: ends[-1]]) if ends else " ".join(words[:_WORDS_OF_A_NOTE]) + "…"


def _fitting(candidates: list[_Candidate]) -> list[Moment]:
    """How the night began and ended comes first. Among equals, the later wins."""
    notes = [place for place, each in enumerate(candidates) if each.rank == 2]
    has_story = sum(each.moment.kind not in ("action", "scene") for each in candidates) >= 3
    ends = {*notes[:1], *notes[-1:]}
    order = sorted(range(len(candidates)), key=lambda i: (i not in ends, candidates[i].rank, -i))
    chosen, room = set[int](), _WORDS_OF_STORY
    for place in order:
        moment = candidates[place].moment
        size = len(moment.text.split())
        if size <= room and not (has_story and moment.kind == "action"):
            chosen.add(place)
            room -= size
    return [candidates[place].moment for place in sorted(chosen)]


def _foremost(card: Card, moved: set[tuple[str, str]]) -> Card:
    """Nobody wants a whole character sheet read out."""
    lines = [line for line in card.lines if line.gist]
    ranked = sorted(lines, key=lambda e: (not e.loose_end, (card.name, e.field) not in moved))
    return replace(card, lines=[line for line in lines if line in ranked[:_LINES_OF_A_CARD]])


def _open(view: View, after: int | None, cast: set[str], told: set[str]) -> list[str]:
    kinds, cards = view.registry.things, view.status(after=after, depth="lines").things
    cards = [c for c in cards if c.name not in told and _is_open(c, view)]
    cards.sort(key=lambda card: card.name not in cast)
    disputes = [each.events[0].text for each in view.open_disputes(after or view.last)]
    return [*disputes, *_listed([card for card in cards if kinds[card.kind].stays_open], cards)]


def _is_open(card: Card, view: View) -> bool:
    """It has a loose end, or a charted value such as a clock has left its start."""
    charted = [field.name for field in view.registry.kind(card.kind).fields if field.charted]
    return any(
        line.gist and (line.loose_end or (line.field in charted and line.gauge and line.gauge[0]))
        for line in card.lines
    )


def _listed(first: list[Card], cards: list[Card]) -> list[str]:
    """All of the `first`, and as many others as fit."""
    lines, names = list(map(_stands, first)), {card.name for card in first}
    room = _WORDS_OF_A_LIST - sum(len(line.split()) for line in lines)
    others = [_stands(card) for card in cards if card.name not in names]
    while others and (room := room - len(others[0].split())) >= 0:
        lines.append(others.pop(0))
    return [*lines, f"And {len(others)} more."] if others[1:] else lines + others


def _stands(card: Card) -> str:
    return sentence(f"{card.name}: {gist_of(card.lines) or 'nothing to report'}")
