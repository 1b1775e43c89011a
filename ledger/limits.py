"""Bounds on input, far above real use. Past one comes a refusal."""

NAME_LENGTH = 200
TEXT_LENGTH = 100_000
LINE_LENGTH = 250_000
NUMBER = 1_000_000_000
DURATION = 100 * 366 * 86_400
DICE = 1_000
EVENTS_PER_WAIT = 100_000
