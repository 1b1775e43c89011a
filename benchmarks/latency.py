"""Everyday commands in a long campaign and in a new one, and what they take in memory."""

import sys
from contextlib import contextmanager, redirect_stdout
from functools import partial
from io import StringIO
from itertools import count
from pathlib import Path
from time import time_ns

from benchmarks.generate import SEATS, generate
from benchmarks.timing import HEATLEDGER, measured, run, side_by_side
from heatledger import Campaign
from heatledger.app.language.memory import Memory
from heatledger.discord.sender import Sender
from heatledger.shell.session import Session
from tests.heatledger.web.served import Served

ROUNDS = 15
IN_PROCESS_ROUNDS = 600  # more than a block, so that each distance from a checkpoint counts
BARE_PYTHON = "import click, eventsourcing.sqlite, pydantic\nclass M(pydantic.BaseModel): x: int"
WRITE = "grid intrude Probe Target --aggression 2"
PROBE = [
    "grid runner Probe --logic 25 --instinct 20 --hacking 20 --coding 15",
    "grid device Target --firewall d6",
]


def rows(folder: Path, events: int):
    long, middling, new = (folder / f"{name}.campaign" for name in ("long", "middling", "new"))
    for path, size in ((long, events), (middling, events // 10), (new, 1_000)):
        generate(path, size)
        with Campaign.open(path) as campaign:
            campaign.batch(PROBE)
    for line in ("rebuild", "verify"):
        peaks = [measured(HEATLEDGER, "-c", path, line)[1] for path in (long, middling)]
        yield f"Peak memory of `{line}`, MB", "a tenth of the events", *peaks, "≤ 1.5"

    def both(title, work, goal="≤ 1.3"):
        times = side_by_side(partial(work, long), partial(work, new), rounds=ROUNDS)
        return f"{title}, ms", "1,000 events", *(1000 * time for time in times), goal

    lines = {path: _questions(path) for path in (long, new)}
    for title in lines[long]:
        yield both(title, lambda path, title=title: _command(path, lines[path][title]))
    yield both("A write", lambda path: _command(path, WRITE))
    yield both("`undo`", lambda path: _command(path, "undo"))
    yield both("`session start` and `end`", _empty_session, "None: it checks every digest")
    for path in (long, new):
        _bring_all_on(path)
    for title, interface, rounds in (
        ("A shell line", shell, IN_PROCESS_ROUNDS),
        ("A console action", console, IN_PROCESS_ROUNDS),
        ("A seat's page", seat_page, IN_PROCESS_ROUNDS // 10),
        ("A bot's answer to a player", bot, IN_PROCESS_ROUNDS // 10),
    ):
        with interface(long) as in_long, interface(new) as in_new:
            times = side_by_side(in_long, in_new, rounds=rounds)
        yield f"{title}, ms", "1,000 events", *(1000 * time for time in times), "≤ 1.3"
    times = side_by_side(
        lambda: _command(long, WRITE), lambda: run(sys.executable, "-c", BARE_PYTHON), rounds=ROUNDS
    )
    yield "A write, whole process, ms", "bare imports", *(1000 * time for time in times), "≤ 1.5"


@contextmanager
def shell(path):
    def line():
        with redirect_stdout(StringIO()):
            assert not list(session.run([WRITE]))

    with Campaign.open(path) as campaign:
        session = Session(campaign, Memory())
        yield line


@contextmanager
def console(path):
    """Recording over HTTP, and drawing the board again."""

    def action():
        nonlocal seen
        done = served.gm.post("send", json={"line": WRITE, "seen": seen}).raise_for_status()
        seen = done.headers["Campaign-Version"]
        served.gm.get("board").raise_for_status()

    served = Served(path)
    seen = served.version()
    try:
        yield action
    finally:
        served.stop()


@contextmanager
def seat_page(path):
    """Opening it after a new entry: the log, the cards, and the buttons with their odds."""

    def page():
        campaign.run(WRITE)
        player.get("").raise_for_status()

    served = Served(path)
    try:
        with Campaign.open(path) as campaign:
            player = served.seat(campaign, SEATS[0])
            yield page
    finally:
        served.stop()


@contextmanager
def bot(path):
    """A player's roll, without Discord's own delay."""

    def answer():
        with campaign.reading():
            assert "Nyx0" in player.line("roll 2d6 --by Nyx0", next(ids)).text
            assert player.private_news(campaign.timeline().last - 1) == ""

    with Campaign.open(path) as campaign:
        with campaign.reading():
            player = Sender(campaign, campaign.timeline().state().seat(SEATS[0]).id)
        ids = count(time_ns())
        yield answer


def _bring_all_on(path):
    """So that the players know as many things in a new campaign as in a long one."""
    with Campaign.open(path) as campaign:
        campaign.batch([f"reveal {c.name}" for c in campaign.status().things if c.backstage])


def _questions(path):
    with Campaign.open(path) as campaign:
        entries, sessions = (campaign.get("campaign", field) for field in ("entries", "session"))
    return {
        "`status`": "status",
        "`get --at`": f"get Nyx3 heat --at {entries * 9 // 10}",
        "`why`": "why Nyx3 heat",
        "`why` of a value that is never reset": "why Kira3 dex",
        "`recap`": "recap",
        "`log --last 20`": "log --last 20",
        "One session's export": f"export markdown --session {sessions // 2 + 1}",
    }


def _empty_session(path):
    run(HEATLEDGER, "-c", path, "play", "-", input=b"session start\nsession end")


def _command(path, line):
    run(HEATLEDGER, "-c", path, *line.split())
