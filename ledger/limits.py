"""Bounds. Those on input are far above real use, and past one comes a refusal."""

NAME_LENGTH = 200
REQUEST_ID_LENGTH = 200
TEXT_LENGTH = 100_000
LINE_LENGTH = 250_000
PLAY_FILE_BYTES = 128 * 2**20
SHEET_ROWS = 10_000
NUMBER = 1_000_000_000
DURATION = 100 * 366 * 86_400
STATS = 200
DICE = 1_000
EVENTS_PER_WAIT = 100_000


def within(value: int, least: int, most: int | None = None) -> int:
    if value < least:
        return least
    return most if most is not None and value > most else value
