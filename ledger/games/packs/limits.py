"""Bounds on what a stranger's pack can make us do. docs/packs.md lists them."""

FILE_BYTES = 96 * 1024
NAME_LENGTH = 40
ITEMS = 200
"""Kinds, actions, tables or functions in a pack; fields or triggers of a kind; choices."""
TAKES = 30
SOURCE_LENGTH = 20_000
NESTING = 20
CHAIN = 100
"""Terms in a row, or branches of one `if`."""
CALL_DEPTH = 8
NUMBER = 10**15
TEXT_LENGTH = 2_000
LIST_LENGTH = 1_000
FIRINGS = 1_000
"""Of `while` and `when` triggers, in a row."""
EVENTS = 10_000

# A step is one name, value or operator, or one item or character that is handled.
STEPS_PER_READING = 5_000
STEPS_PER_RULE = 100_000
STEPS_PER_ENTRY = 3_000_000
