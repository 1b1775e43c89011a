"""One entry of a log: in full, or as the story tells it."""

from collections.abc import Iterator, Sequence

from exports.shared.dice_lines import dice_line
from exports.shared.document import Item, Line, Role, Style, Text
from ledger.kit.wording import listing
from projections.reports.chronicle import Amendment
from projections.reports.story import in_sentences
from projections.values import LogEntry, Telling, in_lines

_QUOTE_LENGTH = 120


def full_item(entry: LogEntry, cited: bool = False) -> Item:
    return Item(_full_lines(entry), _role(entry), entry.ref, cited)


def story_item(entry: LogEntry, cited: bool = False, unfolds: bool = False) -> Item:
    is_struck = _is_struck(entry)
    told = entry.first_told if is_struck else entry
    sentences = in_sentences(told)
    line: list[Text] = []
    for text, turning_point in sentences:
        is_time = told.events and not line and told.events[0].gist == text and _is_wait(told)
        style: Style = "strong" if turning_point else "aside" if is_time else "plain"
        line += [Text(" "), Text(_short(text), "struck") if is_struck else Text(text, style)]
    if not sentences and (told.ledger_dice or is_struck):
        line += [Text(" "), Text(" ".join(told.lines), "struck" if is_struck else "plain")]
    if entry.note and not is_struck:
        line += [Text(" "), Text(entry.note, "aside")]
    lines = [[*line[1:], *_marks(entry)], *([Text(text)] for text in entry.quoted)]
    is_plain = not entry.dice and not entry.overruled and len(entry.lines) <= 1
    more = _full_lines(entry, False) if unfolds and not is_plain else ()
    return Item(lines, _role(entry), entry.ref if cited or more else "", cited, more)


def full_amendment(amendment: Amendment) -> Item:
    entry, subject = amendment
    item = full_item(entry)
    told = (subject.first_told.events or subject.events) if subject else []
    attempts = [event for event in told if event.succeeded is not None]
    quote = _quoted(next(iter(in_lines(attempts or told)), ""))
    return item._replace(lines=[*item.lines[:1], *quote, *item.lines[1:]])


def story_amendment(amendment: Amendment, unfolds: bool = False) -> Item:
    """After the sentence of its subject, by which a reader knows that again."""
    entry, subject = amendment
    sentences = subject and (in_sentences(subject) or in_sentences(subject.first_told))
    words = sentences[0].text if sentences else " ".join(subject.lines[:1]) if subject else ""
    said = [Text(entry.events[0].gist, "struck" if entry.void else "plain"), *_marks(entry)]
    more = _full_lines(entry) if unfolds and entry.quoted else ()
    return Item([*_quoted(words), said], _role(entry), entry.ref, more=more)


def _quoted(text: str) -> list[Line]:
    return [[Text(f"“{_short(text)}”", "aside")]] if text else []


def _short(text: str) -> str:
    words = " ".join(text.split())
    return words if len(words) <= _QUOTE_LENGTH else f"{words[: _QUOTE_LENGTH - 1]}…"


def _is_struck(entry: LogEntry) -> bool:
    return entry.void or (entry.overruled is not None and not entry.lines)


def _is_wait(told: Telling) -> bool:
    return bool(told.events) and told.events[0].type == "clock.moved"


def _role(entry: LogEntry) -> Role:
    return "void" if _is_struck(entry) else "turning" if entry.turning_points else "plain"


def _marks(entry: LogEntry) -> list[Text]:
    is_same = entry.mark == "outdone" or (
        entry.mark == "corrected" and entry.first_told.lines == entry.lines
    )
    marks = entry.secret and "secret", entry.inserted and "added later", entry.void and "undone"
    words = listing(*marks, not is_same and entry.mark, entry.byline)
    return [Text(" "), Text(f"({words})", "aside")] if words else []


def _full_lines(entry: LogEntry, with_remarks: bool = True) -> list[Line]:
    is_struck = _is_struck(entry)
    told = entry.first_told if is_struck else entry
    is_outdone = entry.mark == "outdone"
    texts = [*told.lines[:1], *([] if is_outdone else entry.quoted), *told.lines[1:]]
    if is_struck:
        lines = [[Text(text, "struck")] for text in texts]
    else:
        points = entry.turning_points
        lines = [list(_spans(text, points)) if points else [Text(text)] for text in texts]
    if not is_struck and _is_wait(entry):
        lines[0] = [Text(texts[0], "aside")]
        if lines[1:] and any(event.succeeded is not None for event in entry.events):
            lines[:2] = [[*lines[0], Text(" "), *lines[1]]]
    if told.note and with_remarks:
        lines.append([Text(told.note, "struck" if is_struck else "aside")])
    if lines and with_remarks:
        lines[-1] += _marks(entry)
    return [*lines, *(() if is_outdone else _dice(told, texts)), *_other_try(entry, is_struck)]


def _dice(told: Telling, words: Sequence[str]) -> list[Line]:
    """The table's alone need no list: the words have them, and nothing could be checked."""
    return [[Text(dice_line(told.dice, "\n".join(words)), "small")]] if told.ledger_dice else []


def _other_try(entry: LogEntry, is_struck: bool) -> Iterator[Line]:
    """The one that does not stand."""
    if not entry.mark or (is_struck and entry.mark != "outdone"):
        return
    other = entry.first_told
    if entry.mark == "outdone":
        label, other = "Second try:", Telling(lines=entry.quoted, dice=entry.dice)
    elif entry.mark.startswith("rerolled"):
        label = "First try:" if entry.mark == "rerolled" else "Second try:"
    elif entry.mark == "no longer stands" or not {*other.ledger_dice} <= {*entry.dice}:
        label = "It read:"
    else:
        return
    if other.lines:
        yield [Text(label, "aside"), Text(" "), Text(" ".join(other.lines), "struck")]
        yield from _dice(other, [" ".join([label, *other.lines])])


def _spans(line: str, turning_points: Sequence[str]) -> Iterator[Text]:
    for point in turning_points:
        before, found, after = line.partition(point) if point else ("", "", "")
        if found:
            yield from (Text(before), Text(point, "strong"))
            line = after
    yield Text(line)
