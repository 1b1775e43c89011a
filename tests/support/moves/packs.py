from ledger.syntax.words import quote
from tests.support.repository import ROOT

HEIST = quote(str(ROOT / "tests/support/heist.toml"))


def setup(cast):
    return [
        f"pack add {HEIST}",
        f"heist ring Owls{cast} --noise 3",
        f"heist burglar Pip{cast} --climb 2 --ring Owls{cast} --motto Quietly",
        f"heist burglar Moss{cast} --talk 1 --ring Owls{cast}",
    ]


def move(rng, cast, get):
    who, other = (name + cast for name in rng.sample(["Pip", "Moss"], 2))
    chance = rng.random()
    if chance < 0.05:
        return f"adjust Owls{cast} mole {rng.choice(['yes', 'no'])} --reason gossip"
    if chance < 0.1:
        return f"adjust Owls{cast} noise {rng.randint(0, 13)} --reason uproar"
    if chance < 0.15:
        return f"edit {who} --talk {rng.randint(0, 3)}"
    if chance < 0.2:
        return "heist table trouble"
    if chance < 0.3:
        return f"heist feast Owls{cast}"
    options = rng.choice(["", "", " --push", f" --helper {other}", f" --faces {rng.randint(1, 6)}"])
    return f"heist try {who} {rng.choice(['climb', 'talk'])}{options}"
