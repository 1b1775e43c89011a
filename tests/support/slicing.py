"""Lines for tests of slicing. Teela's Hacking die is a d8."""

FAIL = "--trait 2 --wild 2"
CRITICAL = "--trait 1 --wild 1"
SUCCESS = "--trait 7 --wild 2"


def step(card, dice):
    return f"slice draw Teela {card}\nslice roll Teela {dice}\n"


def reach(number, host="Dock", options=""):
    """A run that comes to that step with a token for each one before."""
    return f"slice begin Teela {host} {options}\n" + step("7H", SUCCESS) * (number - 1)


def rolled(receipt):
    return next(event for event in receipt.events if event.type == "slice.rolled")
