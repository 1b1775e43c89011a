"""Every mistake that can be found without playing.

Only a new pack is checked, so a release that checks more never refuses one that is stored.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from keyword import iskeyword

from ledger import limits as ledger_limits
from ledger.games.dice.syntax import Notation, values_of
from ledger.games.packs.format.definition import (
    ActionDefinition,
    CalendarDefinition,
    FieldDefinition,
    KindDefinition,
    Located,
    TableDefinition,
    TakeDefinition,
    dashed,
)
from ledger.games.packs.format.inference import mistakes_in_steps
from ledger.games.packs.format.mistakes import Mistake, refusal, unknown
from ledger.games.packs.format.reading import read
from ledger.games.packs.format.rows import row_of
from ledger.games.packs.playing.giving import spelt
from ledger.games.packs.steps.functions import FUNCTIONS, notation_of
from ledger.kit.clock.calendars import plain
from ledger.kit.clock.gametime import parse_duration
from ledger.kit.commands import ENVELOPE
from ledger.kit.values import printable
from ledger.limits import within

_COMMON_OPTIONS = {*ENVELOPE, "faces", "json", "help", "public"}
_EVERY_FIELD_HAS = {"help", "hidden", "group", "show"}
_KEYS = {
    "number": {"start", "min", "max", "gauge", "chart", "loose_end"},
    "word": {"choices"},
    "text": {"text"},
    "link": {"kind"},
    "worked out": {"is_", "gauge", "loose_end"},
}

Found = Iterator[tuple[str, str]]
"""Each mistake's dotted path, and its cause."""


def check(text: str, file: str, taken: Collection[str]) -> Located:
    """`taken` are the words with which a line may begin already."""
    located = read(text, file)
    mistakes = [Mistake(cause, located.line(path)) for path, cause in _declared(located, taken)]
    if mistakes := mistakes + mistakes_in_steps(located):
        raise refusal(located.file, mistakes)
    return located


def _declared(located: Located, taken: Collection[str]) -> Found:
    pack = located.pack
    has_rules = pack.kinds or pack.actions or pack.tables or pack.functions
    if "game" not in located.lines and (has_rules or not pack.calendar):
        yield "", "A pack needs `game`, unless it holds nothing but a calendar."
    if pack.calendar:
        yield from _calendar(pack.calendar)
    if dashed(pack.game.name) in taken:
        yield "game.name", f"{pack.game.name} is the name of a command or a game. Choose another."
    second_words = [*(f"kinds.{k}" for k in pack.kinds), *(f"actions.{k}" for k in pack.actions)]
    yield from _clashes({path: path.split(".")[1] for path in second_words}, {"table"}, "a command")
    yield from _clashes({f"tables.{key}": key for key in pack.tables}, (), "a table")
    for key, kind in pack.kinds.items():
        yield from _kind(f"kinds.{key}", kind, pack.kinds)
    for key, action in pack.actions.items():
        yield from _action(f"actions.{key}", action, pack.kinds)
    for key, table in pack.tables.items():
        yield from _table(f"tables.{key}", table)
    for key, function in pack.functions.items():
        path = f"functions.{key}"
        yield from _clashes({path: key}, FUNCTIONS, "a function")
        takes = {f"{path}.takes.{place}": name for place, name in enumerate(function.takes)}
        yield from _clashes(takes, (), "a value")
        yield from _keywords({path: key, **takes})


def _clashes(names: dict[str, str], taken: Collection[str], what: str) -> Found:
    seen = set(taken)
    for path, name in names.items():
        if dashed(name) in seen:
            yield path, f"{name} is the name of {what} already. Choose another."
        seen.add(dashed(name))


def _keywords(names: dict[str, str]) -> Found:
    for path, name in names.items():
        if iskeyword(name):
            yield path, f"{name} is a word of the steps' own language. Write {name}_."


def _kind(path: str, kind: KindDefinition, kinds: Collection[str]) -> Found:
    names = {f"{path}.fields.{key}": key for key in kind.fields}
    yield from _clashes(names, {*_COMMON_OPTIONS, "name", "no-secret"}, "an option")
    for key, field in kind.fields.items():
        yield from _field(f"{path}.fields.{key}", field, kinds)
    for place, trigger in enumerate(kind.triggers):
        here = f"{path}.triggers.{place}"
        if sum(map(bool, (trigger.while_, trigger.when, trigger.every, trigger.on))) != 1:
            yield here, "A trigger has exactly one of `while`, `when`, `every` and `on`."
        try:
            if trigger.every and not 0 < parse_duration(trigger.every) <= ledger_limits.DURATION:
                raise ValueError("a period runs from 1 second to 100 years")
        except ValueError as error:
            yield f"{here}.every", f"every cannot be {trigger.every!r}: {error}."


def _field(path: str, field: FieldDefinition, kinds: Collection[str]) -> Found:
    given = {key for key, value in vars(field).items() if value is not None and value is not False}
    for key in sorted(given - _KEYS[field.sort] - _EVERY_FIELD_HAS):
        yield f"{path}.{key}", f"A {field.sort.replace(' ', '-')} field has no `{key}`."
    most = field.max if isinstance(field.max, int) else None
    yield from _bounds(path, field.min or 0, most, "start", field.start)
    yield from _choices_and_kind(path, field.choices or (), field.kind, kinds)
    if field.gauge and field.gauge < 0:
        yield f"{path}.gauge", "A gauge's length is 0 or more."


def _bounds(path: str, least: int | None, most: int | None, key: str, value: object) -> Found:
    least = -ledger_limits.NUMBER if least is None else least
    if most is not None and most < least:
        yield f"{path}.max", f"max is below min, which is {least}."
    elif type(value) is int and value != within(value, least, most):
        yield f"{path}.{key}", f"{key} is not between min and max."


def _choices_and_kind(
    path: str, choices: Iterable[str], kind: str | None, kinds: Collection[str]
) -> Found:
    words = {f"{path}.choices.{place}": spelt(each) for place, each in enumerate(choices)}
    yield from _clashes(words, (), "a choice")
    if kind and kind not in kinds:
        yield f"{path}.kind", unknown("There is no kind", kind, kinds).cause


def _action(path: str, action: ActionDefinition, kinds: Collection[str]) -> Found:
    takes = {f"{path}.takes.{place}": take for place, take in enumerate(action.takes)}
    names = {here: take.name for here, take in takes.items()}
    negated = {f"no-{dashed(take.name)}" for take in action.takes if take.sort == "flag"}
    yield from _clashes(names, {*_COMMON_OPTIONS, *negated, "no-secret"}, "an option")
    yield from _keywords(names)
    for here, take in takes.items():
        yield from _choices_and_kind(here, take.choices or (), take.kind, kinds)
        yield from _bounds(here, take.min, take.max, "default", take.default)
        if cause := _misfit(take):
            yield here, cause
    for here in [here for here, take in takes.items() if not take.is_option][:-1]:
        if takes[here].many or takes[here].optional:
            yield here, "Only the last argument is `many` or `optional`."


def _misfit(take: TakeDefinition) -> str:
    if sum(map(bool, (take.kind, take.choices, take.text))) > 1:
        return f"{take.name} has only one of `kind`, `choices` and `text`."
    if take.sort != "number" and (take.min, take.max) != (None, None):
        return f"{take.name} is no number, so it has no `min` or `max`."
    if take.optional and not (take.kind or take.text):
        return f"Only a thing or a text is `optional`. Give {take.name} a `default`."
    if take.many and (take.sort not in ("link", "word") or take.default is not None):
        return "Only things and words are `many`, and they have no `default`."
    if take.gm and not take.is_option:
        return "Only an option is for the GM alone. Put `gm = true` on the action."
    if take.default is None:
        return ""
    if take.kind:
        return "A thing has no `default`. Write `optional = true`."
    if take.choices and take.default not in take.choices:
        return unknown(f"{take.name} has no choice", str(take.default), take.choices).cause
    if isinstance(take.default, str) != (take.sort in ("word", "text")):
        return f"The `default` of {take.name} is no {take.sort}. A word needs `choices`."
    try:
        printable(f"{take.default}.")
    except ValueError as error:
        return f"The `default` of {take.name} is not plain text: {error}."
    return ""


def _calendar(calendar: CalendarDefinition) -> Found:
    months = {f"calendar.months.{n}.name": month.name for n, month in enumerate(calendar.months)}
    weekdays = {f"calendar.weekdays.{n}": name for n, name in enumerate(calendar.weekdays)}
    for what, names in (("month", months), ("weekday", weekdays)):
        seen = set()
        for path, name in names.items():
            if plain(name) in seen:
                yield path, f"{name} is the name of a {what} already. Choose another."
            seen.add(plain(name))
    # A month's place in a date is certain. The other names must not pass for the day or the year.
    for path, name in {**months, **weekdays, "calendar.era": calendar.era}.items():
        if name and (not plain(name) or (path not in months and plain(name).lstrip("-").isdigit())):
            yield path, f"A date with {name!r} in it could not be read. Give it a letter."
    if calendar.leap and plain(calendar.leap.month) not in map(plain, months.values()):
        mistake = unknown("There is no month", calendar.leap.month, months.values())
        yield "calendar.leap.month", mistake.cause


def _table(path: str, table: TableDefinition) -> Found:
    rows = []
    for key, text in table.rows.items():
        try:
            rows.append(row_of(key, text))
        except Mistake as mistake:
            yield f"{path}.rows.{key}", mistake.cause
    try:
        totals = _possible(notation_of(table.roll))
    except Mistake as mistake:
        yield f"{path}.roll", mistake.cause
        totals = None
    for before, row in pairwise(sorted(rows)) if len(rows) == len(table.rows) else ():
        gap = range(before.high + 1, row.low)
        if row.low <= before.high:
            yield f"{path}.rows.{row.key}", f"The rows {before.key} and {row.key} overlap."
        elif gap and (totals is None or any(total in gap for total in totals)):
            missing = f"{gap[0]} to {gap[-1]}" if gap[1:] else gap[0]
            yield f"{path}.rows.{row.key}", f"There is no row for {missing}."


def _possible(notation: Notation) -> list[int] | None:
    """The totals of a d66, which has gaps of its own. None for any other roll."""
    die, *others = notation.dice
    if others or die.digits == 1 or values_of(notation.tree) != die.faces:
        return None
    return [total for total in die.faces if {*str(total)} <= {*"123456"}]
