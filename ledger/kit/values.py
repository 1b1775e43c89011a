"""Types for command fields. Each takes the typed word as well as the Python value."""

import re
from datetime import date, datetime, timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from ledger import limits
from ledger.kit.clock.gametime import (
    DAY,
    parse_duration,
    parse_moment,
    parse_period,
    show_duration,
    show_moment,
)
from ledger.kit.dice import FateFace
from ledger.kit.params import FaceCodec, Faces, Spelling

# Control codes would reach terminals; surrogates are bytes that were not text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_DIE = re.compile(r"(?:1?d)?(\d{1,9})", re.IGNORECASE)


def printable(text: str) -> str:
    text = text.replace("\r\n", "\n")
    if found := _UNPRINTABLE.search(text):
        raise ValueError(f"it holds the control character U+{ord(found[0]):04X}; remove it")
    if not text.strip():
        raise ValueError("it must not be empty")
    return text


def _name(name: str) -> str:
    return " ".join(printable(name).split())


def _die(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if found := _DIE.fullmatch(value.strip()):
        return int(found[1])
    raise ValueError("write a die such as d6")


def _standard_die(sides: int) -> int:
    if sides not in (4, 6, 8, 10, 12):
        raise ValueError("the die must be d4, d6, d8, d10 or d12")
    return sides


def _duration(value: Any) -> Any:
    if isinstance(value, timedelta):
        return value.total_seconds()
    return parse_duration(value) if isinstance(value, str) else value


def _sane_duration(seconds: int) -> int:
    if not 0 < seconds <= limits.DURATION:
        raise ValueError("a duration runs from 1 second to 100 years")
    return seconds


def _period(value: Any) -> Any:
    """Seconds, or with years or months in it their plain spelling."""
    if not isinstance(value, str):
        return _duration(value)
    period = parse_period(value)
    _sane_duration((12 * period.years + period.months) * 366 * DAY // 12 + period.seconds)
    return period.seconds if period.is_fixed else str(period)


def _show_period(period: int | str) -> str:
    return period if isinstance(period, str) else show_duration(period)


def read_percentile(value: Any) -> Any:
    """`00`, `0` and `100` are 100. Two dice are tens and units: `90,0`, `00,2`."""
    if isinstance(value, str):
        if pair := re.fullmatch(r"\s*(\d?0)\s*,\s*(\d)\s*", value):
            value = int(pair[1]) + int(pair[2])
        elif re.fullmatch(r"\s*\d{1,9}\s*", value):
            value = int(value)
        else:
            raise ValueError("write 1 to 100, or tens and units such as 90,0")
    return 100 if value == 0 else value


def _comma_list(value: Any) -> Any:
    if isinstance(value, int):
        return (value,)
    return value.split(",") if isinstance(value, str) else value


_FACE_WORDS: dict[str, int | None] = {
    **dict.fromkeys(("-", "−", "–", "-1"), FateFace(1)),
    **dict.fromkeys(("+", "+1"), FateFace(3)),
    "0": FateFace(2),
    "00": 100,
    "_": None,
}


def _face_words(value: Any) -> Any:
    words = [str(word).strip() for word in _comma_list(value)]
    if len(words) > 2 * limits.DICE:
        raise ValueError("that is more faces than any roll has")
    if not all(word in _FACE_WORDS or re.fullmatch("[0-9]{1,7}", word) for word in words):
        raise ValueError("write the faces with commas between, such as 6,1,5")
    return words


def _read_faces(words: tuple[str, ...]) -> Faces:
    return [_FACE_WORDS[word] if word in _FACE_WORDS else int(word) for word in words]


def _write_faces(_: object, faces: Faces) -> tuple[str, ...]:
    return tuple("-0+"[face - 1] if type(face) is FateFace else str(face or "_") for face in faces)


ANY_FACES = FaceCodec(_read_faces, _write_faces)


def _moment(value: Any) -> Any:
    return parse_moment(value) if isinstance(value, str) else value


def _day(value: Any) -> Any:
    moment = _moment(value)
    return moment.date() if isinstance(moment, datetime) else moment


Number = Annotated[int, Field(ge=-limits.NUMBER, le=limits.NUMBER)]
Count = Annotated[int, Field(ge=0, le=limits.NUMBER)]
Positive = Annotated[int, Field(ge=1, le=limits.NUMBER)]

Ref = Annotated[str, StringConstraints(max_length=4 * limits.NAME_LENGTH), Spelling("NAME")]
"""The name of something that exists."""
Name = Annotated[
    str, StringConstraints(max_length=limits.NAME_LENGTH), AfterValidator(_name), Spelling("NAME")
]
"""A name that is being given."""
Text = Annotated[
    str,
    StringConstraints(max_length=limits.TEXT_LENGTH),
    AfterValidator(printable),
    Spelling("TEXT", prose=True),
]
EntryRef = Annotated[Ref | int, AfterValidator(str), Spelling("REF")]
"""An entry's number, short id or label."""

Sides = Annotated[
    int, BeforeValidator(_die), AfterValidator(_standard_die), Spelling("DIE", "d{}".format)
]
"""d4 to d12, held as the number of sides."""
Face = Annotated[Number, Spelling("FACE")]
Percentile = Annotated[Number, BeforeValidator(read_percentile), Spelling("D100")]
FaceList = Annotated[
    tuple[Number, ...],
    BeforeValidator(_comma_list),
    Spelling("FACES", lambda faces: ",".join(map(str, faces))),
]
"""Faces in one word: `6,6,2`."""
AnyFaces = Annotated[tuple[str, ...], BeforeValidator(_face_words), Spelling("LIST", ",".join)]
"""The same for dice of any sort. `_` leaves one to the ledger."""

Duration = Annotated[
    int,
    BeforeValidator(_duration),
    AfterValidator(_sane_duration),
    Spelling("DURATION", show_duration),
]
"""A fixed length, held as seconds."""
CalendarDuration = Annotated[
    int | str,
    BeforeValidator(_period),
    AfterValidator(lambda period: period if isinstance(period, str) else _sane_duration(period)),
    Spelling("DURATION", _show_period, spaced=True),
]
"""One that may have months and years."""
Moment = Annotated[
    datetime,
    BeforeValidator(_moment),
    # The game's calendar has no time zones, so a day is always 24 hours.
    AfterValidator(lambda moment: moment.replace(tzinfo=None, microsecond=0)),
    Spelling("DATETIME", show_moment),
]
Day = Annotated[date, BeforeValidator(_day), Spelling("DATE")]
