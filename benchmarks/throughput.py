"""Bulk work, against the stock `eventsourcing` ledger, beancount and d20."""

import random
from functools import partial
from pathlib import Path
from statistics import median

import d20

from benchmarks.generate import generate
from benchmarks.timing import HEATLEDGER, baseline, run, seconds, side_by_side
from heatledger import Campaign, Rebuild
from tests.support import moves

ROUNDS = 3


def rows(folder: Path, events: int):
    """Once for all games, and once for The Grid, which the baseline is modelled on."""
    for title, games in (("all games", tuple(moves.GAMES)), ("The Grid", ("grid",))):
        source = folder / f"{title}.campaign"
        lines = generate(source, events, games)
        play_file = source.with_suffix(".play")
        play_file.write_text("\n".join(lines), encoding="utf-8")
        rounds = [
            _round(folder / f"{title} {n}", source, lines, play_file, events) for n in range(ROUNDS)
        ]
        rebuild, batch, play, replay, append = map(median, zip(*rounds, strict=True))
        yield f"`rebuild`, {title}, events/s", "baseline replay", rebuild, replay, "≥ 8"
        yield f"API batch, {title}, events/s", "baseline append", batch, append, "≥ 2"
        yield f"`play --quiet`, {title}, events/s", "baseline append", play, append, "≥ 1.5"
        if len(games) > 1:
            yield _verify(folder, source, len(lines) + 1)
            yield from _exports(folder, source, events)
    yield _free_rolls(folder, events // 5)


def _round(folder, source, lines, play_file, asked):
    folder.mkdir()
    with Campaign.open(source) as campaign:
        events = campaign.get("campaign", "events")
        rebuild = seconds(lambda: campaign.ask(Rebuild()))
        commands = [campaign.parse(line).request for line in lines]
    with Campaign.new(folder / "batch") as campaign:
        batch = seconds(lambda: campaign.batch(commands))
    Campaign.new(folder / "play").close()
    play = seconds(lambda: run(HEATLEDGER, "-c", folder / "play", "play", "--quiet", play_file))
    stock = baseline(asked)
    return (
        events / rebuild,
        events / batch,
        events / play,
        asked / stock["replay"],
        asked / stock["append"],
    )


def _verify(folder, source, entries):
    accounts = "2000-01-01 open Assets:Cash\n2000-01-01 open Expenses:Food\n"
    transactions = (
        f'2020-01-{n % 28 + 1:02} * "Lunch {n}"\n'
        f"  Expenses:Food  {n % 50 + 1}.00 USD\n  Assets:Cash  -{n % 50 + 1}.00 USD\n"
        for n in range(entries)
    )
    books = folder / "books.beancount"
    books.write_text(accounts + "".join(transactions), encoding="utf-8")
    ours, theirs = side_by_side(
        lambda: run(HEATLEDGER, "-c", source, "verify"),
        lambda: run(HEATLEDGER.with_name("bean-check"), "--no-cache", books),
        rounds=ROUNDS,
    )
    return (
        "`verify`, all games, entries/s",
        "`bean-check`",
        entries / ours,
        entries / theirs,
        "≥ 2",
    )


def _exports(folder, source, events):
    """Of the whole campaign, in the players' view unless the row says otherwise."""
    lines = "jsonl --gm", "csv --gm", "csv", "markdown --gm", "markdown", "html"
    rounds = []
    for n in range(ROUNDS):
        words = [[*line.split(), "-o", folder / f"{line} {n}"] for line in lines]
        ours = [seconds(partial(run, HEATLEDGER, "-c", source, "export", *each)) for each in words]
        rounds.append([*ours, baseline(events)["replay"]])
    *ours, replay = (events / median(times) for times in zip(*rounds, strict=True))
    for line, speed in zip(lines, ours, strict=True):
        yield f"`export {line}`, events/s", "baseline replay", speed, replay, "≥ 2"


def _free_rolls(folder, many):
    """Both sides remember the notation that they have parsed."""
    rng = random.Random(1)
    shapes = "d20+{bonus}", "2d20kh1+{bonus}", "{dice}d{sides}+{bonus}", "{dice}d6", "4d6kh3", "d%"
    rolls = [
        rng.choice(shapes).format(
            dice=rng.randint(1, 6), sides=rng.choice([4, 6, 8, 10, 12]), bonus=rng.randint(1, 9)
        )
        for _ in range(many)
    ]
    with Campaign.new(folder / "rolls") as campaign:
        ours, theirs = side_by_side(
            lambda: [str(each) for each in campaign.batch(f"roll {roll}" for roll in rolls)],
            lambda: [str(d20.roll(roll)) for roll in rolls],
            rounds=ROUNDS,
        )
    return (
        "Free rolls, stored and in words, rolls/s",
        "`d20`",
        many / ours,
        many / theirs,
        "≥ 1",
    )
