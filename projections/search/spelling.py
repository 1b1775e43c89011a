"""Text as it is searched: without case or accents, and in words."""

import re
import unicodedata
from functools import lru_cache

from ledger.kit.wording import fold
from projections.names import MARK

_FOREIGN = re.compile(r"[^\W\x00-\x7f]|[\u0300-\u036f]")
# Accents, and the optional vowel points of Hebrew and Arabic.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]")
# These letters carry no mark that Unicode could take off.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"})
# Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean: a word need not stand between spaces.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003ffff]"
)
_WORD = re.compile(f"(?:[^\\W_]|{MARK})+")
_ASCII_WORDS = bytes(
    ord(chr(code).lower()) if _WORD.match(chr(code)) else ord(" ") for code in range(128)
) + bytes(range(128, 256))


def words_in(text: str) -> list[bytes]:
    """A placeholder is a word."""
    pieces = text.encode().translate(_ASCII_WORDS).split()
    if text.isascii():
        return pieces
    return b" ".join([each if each.isascii() else _foreign(each) for each in pieces]).split()


@lru_cache(maxsize=4096)
def _foreign(piece: bytes) -> bytes:
    return " ".join(_WORD.findall(plain(piece.decode()))).encode()


def plain(text: str) -> str:
    """Each character of an unspaced script becomes a word, so any run of them is a phrase."""
    bare = _MARKS.sub("", unicodedata.normalize("NFD", fold(text))).translate(_PLAIN)
    return _UNSPACED.sub(r" \g<0> ", unicodedata.normalize("NFC", bare))


def keywords(text: str) -> str | None:
    """What SQLite must index beside the text itself. Most text needs nothing."""
    return " ".join(plain(text).split()) if _FOREIGN.search(text) else None
