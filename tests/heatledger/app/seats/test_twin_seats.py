"""The same requests, from a seat, to two campaigns that differ only in secrets."""

import json
import random
import re
from contextlib import suppress

import pytest

from heatledger import BadUsage, Receipt, Refused
from heatledger.app.context import Caller, Context
from heatledger.app.language.completion import suggest
from heatledger.app.language.memory import Memory
from ledger.kit.rights import rights_of
from ledger.syntax.words import quote
from ledger.writing import fair_dice
from tests.projections.test_twins import Plotter
from tests.support import moves
from tests.support.catalog import catalog
from tests.support.table import fresh_table

PLAYED = "NyxA InesA VexA KatA TeelaA GoonA PipA MossA OwlsA Kira Purse"
COMMON = """
    add character Kira --stat dex=2
    track add Purse --start 5 --strict
    rule set seats.dice table
"""
SECRETS = (
    "edit Kira --stat dex=2 --stat luck=1 --secret",
    """
    edit Kira --stat dex=2 --stat taint=7 --secret
    grid script Leech --ram 0 --passive --secret
    grid load SlateA Leech --secret
    grid grant NyxZ1 DoorA 2
    grid grant NyxA Safe1 3 --secret
    nodes node RelaisA Gatehouse --vigilance 2 --threat 1 --secret
    note psst --to Bo --label whisper
    reveal Safe1 --to Bo
    call Bo "roll d6 --by NyxZ1"
    dispute open whisper why
    """,
)
SLIPS = (
    "Safe0",
    "Safe1",
    "Saf",
    "NyxZ1",
    "DoorZ0",
    "Leech",
    "Gatehouse",
    "Gatehous",
    "whisper",
    "3",
)
PROBES = """
    status {x} | get {x} health | get NyxA keys {x} | log --about {x} | log --at {x} | stats {x}
    why NyxA keys {x} | replay --from {x} | search {x} | export markdown --about {x} | seal --at {x}
    roll d6 --by {x} | note hm --about {x} | dispute open {x} why | answer {x} | decline {x}
    call gm "reroll {x}" | grid intrude NyxA {x} -a 1 | grid start SlateA {x} | grid reboot {x}
    grid use NyxA SpikeA DoorA --against {x} | nodes capture KatA {x} | nodes map {x} | track up {x}
    chrome enter InesA TowerA --worm {x} | heist try PipA talk --helper {x} | odds roll d6 --by {x}
    odds grid intrude NyxA DoorA --defender {x} | odds nodes capture KatA {x} | slice try TeelaA {x}
    get Kira taint | get Kira nope | why Kira luck | roll @taint --by Kira
    odds roll @luck --by Kira
    dispute show 1 | dispute show 2 | calls | seat list | nodes map RelaisA | get campaign entries
    roll @entries --by campaign | odds roll @entries --by campaign
    odds roll @secret-nodes --by KatA
    track down Purse 9 | rule list | session list | chrome catalog | recap | expect Purse value 1
"""
BEGUN = (
    *("", "grid intrude NyxA ", "status ", "get Kira ", "get KatA ", "nodes capture KatA "),
    *("chrome enter InesA TowerA --route ", "log --at ", "odds grid use NyxA ", "get SlateA "),
)


class Twin:
    def __init__(self, table, number):
        self.campaign = campaign = table.campaign
        table.play("track add Dread --decay 1 --public\nhide Dread value")
        self.plotter = Plotter(campaign, number)
        campaign.batch(["session start", *moves.setup(["A"])])
        plays = " ".join(f"--plays {name}" for name in PLAYED.split())
        table.play(f"{COMMON}\nseat add Ana {plays}\nseat add Bo\n{SECRETS[number]}")
        self.seat, self.ids = campaign.seat("Ana"), {}

    def send(self, line):
        """All that comes back, with the random parts made alike."""
        try:
            result = self.seat.run(line)
            text = f"{result}\n{json.dumps(result.data())}"
            text += repr((result.events, result.dice)) if isinstance(result, Receipt) else ""
        except (Refused, BadUsage) as error:
            text = repr((str(error), error.code, error.things, error.fields))
        text = re.sub(r"\b[0-9a-f]{64}\b|\b[0-9a-f]{8}(-[0-9a-f]{8}){3}\b", "HEX", text)
        text = re.sub(r"\d{4}-\d\d-\d\dT[\d:+-]+", "TIME", text)
        with self.campaign.reading():
            entries = self.campaign.timeline().entries(len(self.ids) + 1)
            self.ids |= dict.fromkeys(entry.id for entry in entries)
        return re.sub(r"[a-z][a-z0-9]{7}", lambda hit: "ID" if hit[0] in self.ids else hit[0], text)

    def complete(self, text):
        caller = Caller("page", seat="Ana")
        with self.campaign.reading():
            known = Context.of(self.campaign, caller).known()
            return suggest(text, known, Memory.recalled(known), caller).items


@pytest.mark.parametrize("seed", [0])
def test_a_seat_cannot_tell_them_apart(seed, monkeypatch):
    rng, luck = random.Random(seed), random.Random()
    monkeypatch.setattr(
        fair_dice, "derive", lambda seed, salts, draw, sides: luck.randint(1, sides)
    )
    monkeypatch.setattr(fair_dice, "randbelow", luck.randrange)
    probes = [line.strip() for line in PROBES.replace("\n", "|").split("|") if line.strip()]
    with fresh_table() as one, fresh_table() as other:
        twins, sent = [Twin(one, 0), Twin(other, 1)], set()

        def send(line):
            answers, chance = [], rng.random()
            for twin in twins:
                luck.seed(chance)
                answers.append(twin.send(line))
            assert answers[0] == answers[1], line
            with suppress(BadUsage):
                sent.add(twins[0].campaign.parse(line).request.words)
            return answers[0]

        for turn, probe in enumerate(probes):
            twins[turn % 2].plotter.plot()
            line = moves.move(rng, ["A"], twins[0].campaign.get)
            if not turn % 6:
                send(f"odds {line}")
            if "not-allowed" in send(line):  # then the GM calls for it, or does it
                for twin in twins:
                    luck.seed(turn)
                    with suppress(Refused, BadUsage):
                        try:
                            twin.campaign.do(f"call Ana {quote(line)}")
                        except Refused:
                            twin.campaign.do(line)
                if "is to roll" in send("calls") and "Recorded" not in send("answer"):
                    for twin in twins:
                        twin.campaign.batch(
                            f"decline {c.id}" for c in twin.seat.run("calls").answer
                        )
            send(probe.format(x=rng.choice(SLIPS)))
            if not turn % 5:
                begun = BEGUN[turn // 5 % len(BEGUN)]
                assert twins[0].complete(begun) == twins[1].complete(begun), begun
        for line in ("log", "status", "stats", "replay", "actions", "export html", "export csv"):
            send(line)
        questions = {m.words for m in catalog.models() if rights_of(m) and not hasattr(m, "decide")}
        assert questions <= sent
