"""The log as a story: the default of every readable export."""

import re

import pytest

from exports.shared.reading import items_in
from heatledger import BadUsage, Campaign, Export, Refused
from projections.reports.story import in_sentences
from projections.values import FieldChange, LogEntry, LogEvent
from tests.support.players_eyes import exported, posted
from tests.support.repository import ROOT

RUNNERS = "".join(
    f"grid runner {name} --logic 25 --instinct 20 --hacking 20 --coding 15 --public\n"
    for name in ("Juno", "Mako", "Wraith")
)
HIT, MISS = "--aggression 2 --roll 12 --die 3", "--aggression 2 --roll 90 --die 3"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Campaign.new(tmp_path_factory.mktemp("demo") / "demo.campaign", "Neon Rain") as campaign:
        campaign.play(str(ROOT / "heatledger/demo.play"), quiet=True)
        yield lambda format, **options: campaign.ask(Export(format=format, **options)).text


def headings(markdown):
    return re.findall(r"(?m)^#+ (.*)", markdown)


def test_the_demo_begins_at_once_and_leaves_out_the_set_up(demo):
    story, full = demo("markdown"), demo("markdown", detail="full")
    assert any("A fixer offers" in line for line in story.splitlines()[:10])
    for words in ("New Grid", "is loaded on", "RAM", "rolls 28 against", "At the start"):
        assert words in full and words not in story
    last = demo("markdown", session=3)
    assert 2 * len(last.split()) <= len(demo("markdown", session=3, detail="full").split())
    assert "Kat" not in last and "Port Authority" not in last


@pytest.mark.parametrize(
    "line",
    [
        "Nyx fails to hack Vault, with a Complication (Heat 0 → 5).",
        "Nyx hacks Vault, gaining Administrator access (Heat 14 → 17). *(corrected)*",
        "Nyx uses Spike on Turret (Heat 7 → 8; Turret's Health 6 → 3, now glitched).",
        "Nyx uses Spike on Turret (Heat 8 → 10). **Turret is bricked.**",
        "Teela fails to evade security (Slicing Fatigue 0 → 1), and Port Authority goes on Alert.",
        "Ines hacks Halcyon Tower, reaching layer 1 of 2.",
        "Kat fumbles at Switch and captures it (Suspicion 0 → 3).",
        "*5 minutes later.* Nyx's purge finishes (Heat 10 → 0).",
        "**Port Authority**: on Alert",
    ],
)
def test_an_action_is_one_sentence(demo, line):
    assert f"\n- {line}\n" in demo("markdown")


def test_countermeasures_that_act_together_share_a_sentence(table, export):
    table.play("""
        chrome hacker Vex --hacking 2 --deck field --link neural
        chrome system Fort --security 3 --layers 2 --tracer --biter
        chrome enter Vex Fort
        chrome check Vex failure
        chrome check Vex failure
        chrome counter Vex --trace hit
    """)
    line = "- Tracer hits Vex, and Biter strikes Vex (Trace 0 → 1, Strain 0 → 4).\n"
    assert line in export("markdown")


def test_disputes_and_rulings_stay(demo):
    said = "Disputed: That d12.*\n  Corrected: the d12 was misread.*\n  Ruling: Two players"
    assert re.search(rf"“Nyx hacks Vault.*\n  {said}", demo("markdown", session=3))


def test_no_label_is_said_twice(demo):
    assert "Alert: raised (-1)" in demo("markdown", detail="full")


def test_a_game_that_declares_nothing_reads_well():
    def event(thing, text, fields=(), **more):
        return LogEvent("x", thing, text, {}, gist=text, fields=fields, **more)

    entry = LogEntry(
        id="a",
        time="",
        clock="",
        elapsed=0,
        session=1,
        events=[
            event("Ana", "Ana picks the lock.", ["nerve"]),
            event("Ana", "She rolls 5, 1.", in_story="detail"),
            event("Ana", ": close", outcome="close", in_story="clause"),
            event("Ana", "A guard shouts"),
            event("Crows", "Heat 1 → 2.", ["heat"]),
            event("Crows", "Heat 2 → 4.", ["heat"]),
            event("Ana", "Nerve 3 → 2.", ["nerve"]),
        ],
        changes=[FieldChange("Crows", "heat", None, 1, 4), FieldChange("Ana", "nerve", None, 3, 2)],
    )
    assert [each.text for each in in_sentences(entry)] == [
        "Ana picks the lock: close (Nerve 3 → 2; Crows's Heat 1 → 4).",
        "A guard shouts.",
    ]


def test_a_slip_is_left_out_but_no_roll_of_the_ledgers(table, export):
    table.play("""
        track add Doom
        session start
        track up Doom 70
        undo
        note tpyo
        undo
        roll d1000 --faces 777
        undo
        roll 2d6
        undo
    """)
    story = export("markdown")
    assert not re.search(r"Doom|tpyo|d1000|Entry", story)
    assert re.search(r"(?m)^- ~~Rolled 2d6: \d+\.~~ \*\(undone\)\*$", story)


def test_a_dropped_entry_and_a_later_correction_are_marked(table, export):
    table.play("""
        track add Doom
        session start
        track up Doom 1 --label one
        track up Doom 2 --label two
        session end
        session start
        retcon one --with "track up Doom 5" --reason misheard --apply
        retcon two --drop --reason twice --apply
    """)
    first, second = (export("markdown", session=number) for number in (1, 2))
    assert "Doom rises to 5. *(corrected)*" in first and "~~ *(dropped)*" in first
    assert "Corrected: misheard" in second and "Dropped: twice" in second


def test_a_run_from_an_earlier_session_is_continued(table, export):
    table.play("""
        chrome hacker Ines --hacking 2 --deck field
        chrome system Tower --like office
        session start
        chrome enter Ines Tower
        chrome check Ines success
        session end
        session start
        chrome act Ines outer "open the sluice"
        chrome check Ines success
    """)
    for log in (export("markdown", session=2), export("markdown").partition("Session 2")[2]):
        assert "# Ines's run on Tower, continued\n\n- Ines uses Tower's Outer layer" in log


def test_a_secret_run_gets_no_heading(table, export):
    table.play(f"{RUNNERS}grid device Door\ngrid intrude Juno Door {MISS} --secret\nsession start")
    table.play("grid find Juno investigating --target 50 --roll 9\ngrid reboot Juno")
    assert "run" not in export("markdown", session=1)


def test_a_crowded_run_has_a_short_heading_and_a_tally_for_each(table, export):
    table.play(RUNNERS + "".join(f"grid device {n}\n" for n in ("Camera", "Host", "Deck", "Gun")))
    table.play(f"""
        session start
        grid intrude Juno Camera {HIT}
        grid intrude Mako Host {HIT}
        grid intrude Wraith Deck {MISS}
        grid intrude Wraith Gun {MISS}
        grid intrude Juno Host {HIT}
    """)
    story = export("markdown", session=1)
    assert headings(story)[1] == "The run on Host"
    assert "*Juno: 2 of 2 attempts succeeded. Wraith: 0 of 2 attempts succeeded.*" in story


SCENES = f"""
    {RUNNERS}grid device Door
    session start One
    scene "The bar"
    note Rain. --about Juno
    thread open Debt "Juno owes 500."
    scene Oops
    undo
    scene "The door"
    grid intrude Mako Door {HIT}
    scene Inside
    grid intrude Mako Door {MISS}
    session end
    session start Two
    roll d6 --by Juno --faces 4
"""


@pytest.mark.parametrize("detail", ["story", "full"])
def test_scenes_head_what_follows(table, campaign, export, detail):
    table.play(SCENES)
    found = re.findall(
        r"(?m)^#+ (?:The [bd]|Inside|Mako|Oops).*", export("markdown", detail=detail)
    )
    assert found == ["### The bar", "### The door", "#### Mako's run on Door", "### Inside"]
    for format in ("html", "foundry"):
        assert re.search(r"<h\d[^>]*>The bar</h\d>", export(format, detail=detail))
    for text in (
        exported(campaign, "discord", detail=detail),
        exported(campaign, "obsidian", detail=detail),
        posted(campaign, detail),
    ):
        assert re.search(r"## The bar\n+> Rain\.", text)


def test_an_open_thread_stays_among_the_loose_ends(table, export):
    table.play(SCENES)
    assert "Loose ends\n\n- **Debt**: Juno owes 500.\n" in export("markdown", session=2)
    table.play("thread close Debt Paid")
    assert "Loose ends" not in export("markdown", session=2)


def test_about_keeps_to_one_thing(table, campaign, export):
    table.play(SCENES + "roll d8 --by Mako --label his\ndispute open his cocked")
    story = export("markdown", about="juno")
    assert headings(story)[:4] == ["Juno in Test", "Session 1: One", "The bar", "Session 2: Two"]
    assert "Rain." in story and "Juno rolls d6: 4." in story and "Mako" not in story
    assert "Disputed: cocked" in export("markdown", about="Mako") and "cocked" not in story
    for format in ("csv", "sqlite"):
        data = exported(campaign, format, about="Juno")
        assert "Juno rolls d6" in data and "Mako rolls" not in data


def test_about_gives_no_hidden_thing_away(table, export):
    table.play("track add Plot --secret")
    with pytest.raises(Refused, match="Plot") as refusal:
        export("markdown", about="Plot")
    assert "hidden" not in str(refusal.value)
    with pytest.raises(BadUsage, match="Leave out"):
        export("jsonl", about="Plot", gm=True)


def test_in_html_an_action_unfolds_to_its_dice(demo):
    unfolded = {item.summary: " ".join(item.lines) for item in items_in(demo("html", session=1))}
    assert "rolls 28 against 65" in next(v for k, v in unfolded.items() if "hacks Dock" in k)
    assert "Teela draws 7♥" in unfolded["Teela gets in, with a raise (Tokens 0 → 2)."]


def test_a_long_campaign_has_contents_and_a_page_for_each_character(demo):
    page = demo("html")
    links = dict(re.findall(r'<a href="#([\w-]+)">(.*?)</a>', page.partition("<nav")[2]))
    assert {"Session 1: Pier Nine", "Session 3: The Vault", "Nyx", "Kat"} <= {*links.values()}
    assert all(page.count(f'id="{id}"') == 1 for id in links)
    nyx = next(each for each in page.split("<article")[1:] if "<h1>Nyx" in each)
    assert "Turret is bricked" in nyx and "hacks Vault" in nyx and "Kat" not in nyx
    assert "<nav" not in demo("html", session=1)


def news_after(table, before, later):
    """What `post` sends for the later lines, if the earlier ones went out before."""
    table.play(f"track add Doom --public\n{before}")
    sent = table.campaign.get("campaign", "entries")
    table.play(later)
    text = str(table.campaign.run(f"post --dry-run --after {sent}"))
    return re.sub(r" `\w{8}`", "", text).splitlines()


@pytest.mark.parametrize(
    ("before", "later", "news"),
    [
        ("", "track up Doom 7\nundo\ntrack add More", ["Nothing new to post."]),
        ("", "track up Doom 7\nundo\nredo", ["- Doom rises to 7."]),
        ("track up Doom 7", "undo", ["- ~~Doom rises to 7.~~ *(undone)*"]),
        ("track up Doom 7", "undo\nredo", ["Nothing new to post."]),
        ("track add More", "undo", ["Nothing new to post."]),
        ("", "roll d20 --faces 3\nreroll --faces 9", ["- Rolled d20: 9. *(rerolled)*"]),
        ("roll d20 --faces 3", "reroll --faces 9", ["- Rolled d20: 9. *(rerolled)*"]),
        (
            "track up Doom 7 --label up",
            'retcon up --with "track up Doom 1" --reason misheard --apply',
            ["- Doom rises to 1. *(corrected)*", "  Corrected: misheard", "  Doom: value 7 → 1."],
        ),
    ],
)
def test_post_takes_back_only_what_it_had_sent(table, before, later, news):
    assert news_after(table, before, later) == news
