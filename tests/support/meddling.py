"""Random lines that change how earlier entries read."""

from contextlib import suppress

from heatledger import Refused
from ledger.syntax.words import quote
from tests.support.repository import ROOT

CALENDAR = quote(str(ROOT / "tests/support/calendar.toml"))


def meddle(campaign, rng):
    top = campaign.get("campaign", "entries")
    name = rng.choice(["Extra", "Extra", "Spare", "NyxA", "DoorB"])
    lines = [
        f"grid device {name} {rng.choice(['', '--secret', '--public'])}",
        f"reveal {name} --past",
        f"grid damage {name} 1",
        f"{rng.choice(['hide', 'reveal'])} {name} {rng.choice(['', 'health', 'heat', 'firewall'])}",
        rng.choice(["rename Extra Spare", "rename Spare Extra"]),
        f'note "Extra {top}" {rng.choice(["", "--secret"])}',
        f"reveal --entry {top - rng.randrange(4)}",
        f"hide --entry {top - rng.randrange(4)}",
        f"dispute settle {rng.randint(1, 2)} so",
        f'retcon {top - rng.randrange(4)} --insert-before "grid device Spare" --reason r --apply',
        f"retcon {top - rng.randrange(4)} --drop --reason r --apply",
        f"dispute open {top - rng.randrange(4)} why",
        rng.choice(["session start Night", "session end", 'edit campaign --start "1 March 2077"']),
        rng.choice([f"pack add {CALENDAR}", "wait 1mo"]),
        *("undo", "undo", "redo", "reroll"),
    ]
    with suppress(Refused):
        campaign.do(rng.choice(lines))
