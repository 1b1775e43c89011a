"""What each page shows first, on a phone, a laptop and a TV."""

import re
from html import unescape

import pytest
from playwright.sync_api import expect

from heatledger.web.board import CARDS, board_of
from tests.heatledger.web.gm import card
from tests.support.repository import ROOT

PHONE, TV = {"width": 390, "height": 844}, {"width": 1920, "height": 1080}
INTRUDE = "grid intrude Nyx Turret --aggression 5 --roll 34 --die 11 --firewall 4"
LUCK = """
    game = { name = "luck", title = "Luck" }
    [kinds.gambler]
    help = "One who tries."
    fields.nerve = { start = 1, max = 4 }
    fields.debt = { start = 0, max = 6 }
    [actions.try]
    help = "Try one's luck."
    takes = [{ name = "who", kind = "gambler" }]
    steps = '''
who.debt += roll("d6+dF")
outcome("owes")
'''
"""


@pytest.fixture
def long_run(table):
    """Kat is eight nodes into a program that no screen is wide enough for, and Ren one."""
    table.play("""
        nodes runner Kat --capture 1 --public
        nodes runner Ren --capture 1 --public
        nodes program Spine --alert 9 --interception 1 --public
        nodes node Spine N0 --vigilance 5 --threat 1
    """)
    table.play(
        "\n".join(
            [
                *(
                    f"nodes node Spine N{n + 1} --vigilance 5 --threat 1 --after N{n}"
                    for n in range(14)
                ),
                "nodes begin Kat Spine\nnodes begin Ren Spine\nnodes capture Ren N0 --dice 4,5",
                *(f"nodes capture Kat N{n} --dice 4,5" for n in range(8)),
            ]
        )
    )


def node(page, name):
    return page.locator(".node", has=page.get_by_text(name, exact=True))


def board(campaign, players=True):
    with campaign.reading():
        return board_of(campaign.view(players=players))


def test_a_phone_has_room_for_the_log_and_no_entry_arrives_unseen(served, visit, nyx, campaign):
    campaign.batch([f"note line {n}" for n in range(20)] + [INTRUDE])
    page = visit(served.access.players_link, **PHONE)
    log, news = page.get_by_role("region", name="Log"), page.get_by_role("button", name="New in")
    assert log.bounding_box()["height"] > PHONE["height"] / 2
    page.get_by_text("line 2", exact=True).scroll_into_view_if_needed()
    campaign.do("roll d20 --faces 17")
    expect(page.get_by_role("list", name="Dice").get_by_text("17")).to_be_in_viewport(ratio=1)
    news.click()
    expect(log.get_by_text("Rolled d20: 17")).to_be_in_viewport(ratio=1)
    expect(news).to_be_hidden()
    page.get_by_label("Cards", exact=True).check()
    expect(card(page, "Nyx")).to_be_in_viewport()
    campaign.do("note Boots in the corridor")
    news.click()
    expect(log.get_by_text("Boots in the corridor")).to_be_in_viewport(ratio=1)


def test_a_tv_fits_every_card_and_follows_the_scene(served, visit, campaign, table, long_run):
    campaign.batch([f'track add "Clock {n}" --max 6 --public' for n in range(CARDS - 6)])
    page = visit(served.access.players_link, **TV)
    spotlight, area = (page.get_by_role("region", name=n) for n in ("The latest action", "In play"))
    overflow = "area => area.scrollHeight - area.clientHeight + area.scrollWidth - area.clientWidth"
    expect(node(page, "N8")).to_be_in_viewport(ratio=1)
    assert area.evaluate(overflow) == 0
    table.play("nodes capture Ren N1 --dice 4,5")
    expect(spotlight.get_by_role("heading")).to_have_text("Ren")
    expect(node(page, "N2")).to_be_in_viewport(ratio=1)
    table.play(f"""
        grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --public
        grid device Turret --firewall d6 --public
        {INTRUDE}
    """)
    expect(spotlight.locator(".thrown b")).to_have_text(["34", "11", "4"])
    expect(spotlight.get_by_role("list", name="At stake")).to_contain_text("Heat 5 of 20")
    assert area.evaluate(overflow) == 0
    assert page.locator("article h3:visible").count() == CARDS - 1
    page.get_by_label("Show cards in full").check()
    expect(card(page, "Clock 29").get_by_text("from 0 to 6")).to_be_visible()


def test_the_consoles_map_stays_with_the_runner_and_says_who_holds_what(console, long_run, table):
    gm = console(height=1000)
    expect(node(gm.page, "N0")).to_contain_text("held by Kat, Ren")
    expect(node(gm.page, "N1")).to_contain_text(re.compile(r"held by Kat\s+open to Ren"))
    gm.page.get_by_title("Capture N8").click()
    gm.record(dice="4,5")
    expect(gm.page.get_by_title("Capture N9")).to_be_in_viewport(ratio=0.9)
    # A change that moves no runner leaves it where the GM put it.
    node(gm.page, "N13").scroll_into_view_if_needed()
    table.play("nodes node Spine Last --vigilance 5 --threat 1 --after N14")
    expect(node(gm.page, "Last")).to_be_attached()
    expect(node(gm.page, "N13")).to_be_in_viewport(ratio=0.9)


def test_the_gm_sees_pins_then_characters_and_their_targets(console, nyx, table, campaign):
    table.play(f"""
        grid script Spike --ram 1 --public
        grid device Idle --public
        track add Doom --public
        add character Mara --public
        {INTRUDE}
    """)
    gm = console()
    names = gm.page.locator("article h3")
    expect(names).to_have_text(["Nyx", "Turret", "Mara", "Doom", "Slate", "Idle", "Spike"])
    gm.press("Pin Idle")
    expect(names.first).to_have_text("Idle")
    campaign.batch(["rename Idle Door", *(f"track add T{n} --public" for n in range(CARDS + 5))])
    gm.page.reload()
    expect(names.first).to_have_text("Door")
    gm.press("Pin Door")
    expect(card(gm.page, "Door")).to_be_hidden()


def test_no_hidden_value_takes_a_public_card_away(campaign):
    campaign.play(ROOT / "heatledger/demo.play", quiet=True)
    public = campaign.status(players=True).things
    campaign.batch([f'hide "{card.name}" {field}' for card in public for field in card.fields])
    assert {card.name for card in board(campaign).cards} == {card.name for card in public}


def test_scripts_take_no_cards_place(served, campaign):
    campaign.batch(["track add Doom --public", "track add Fog --public", "hide Fog value"])
    assert 'aria-label="Fog"' in served.screen("Doom").text
    campaign.batch([f"grid script S{n} --ram 1 --public" for n in range(2 * CARDS)])
    page = served.screen(f"S{2 * CARDS - 1}").text
    assert re.findall(r'<article[^>]+aria-label="(\w+)"', page)[0] == "Doom"


@pytest.mark.parametrize(
    ("lines", "actor", "faces", "outcome", "stakes"),
    [
        (f"{INTRUDE}\nnote later\nwait 1m", "Nyx", "34 11 4", "success", ["Nyx Heat"]),
        (f"{INTRUDE}\nretcon 5 --roll 99 --reason x --apply", "Nyx", "99 11 4", "failure", None),
        (f"{INTRUDE}\nroll d6\nundo\nroll d8 --secret", "Nyx", "34 11 4", "success", None),
        (f"hide Nyx heat\n{INTRUDE}", "Nyx", None, "success", []),
        ("roll 3dF+d6 --faces +,0,-,3", None, "+ 0 - 3", "", []),
        ("roll d3 --faces 3 --by Nyx", "Nyx", "3", "", ["Nyx Heat"]),
        (
            "chrome hacker Ines --hacking 2 --deck field\nchrome system Tower --like office\n"
            "chrome enter Ines Tower\nchrome check Ines failure",
            "Ines",
            "",
            "failure",
            ["Tower Alert", "Ines Run"],
        ),
        (
            "slice slicer Teela --hacking d8 --vigor d6\nslice host Port --security basic\n"
            "slice begin Teela Port\nslice draw Teela QS",
            "Teela",
            "Q♠",
            "",
            ["Teela Tokens"],
        ),
        (
            'pack add "{}"\nluck gambler Wren\nluck try Wren --faces 4,-',
            "Wren",
            "4 -",
            "owes",
            ["Wren Debt"],
        ),
    ],
)
def test_the_spotlight_is_on_the_latest_action_of_any_game(
    nyx, table, campaign, tmp_path, lines, actor, faces, outcome, stakes
):
    (pack := tmp_path / "luck.toml").write_text(LUCK)
    table.play(lines.format(pack))
    lit = board(campaign).spotlight
    assert (lit.actor, lit.outcome) == (actor, outcome)
    assert faces in (None, " ".join(die.word or str(die.face) for die in lit.entry.dice))
    assert stakes in (None, [f"{thing} {line.label}" for thing, line in lit.stakes])
    table.play("scene Morning")
    assert board(campaign).spotlight is None


def test_the_spotlight_names_no_hidden_thing(served, nyx, table):
    table.play("grid device Xyzzy --firewall d12 --secret")
    table.play("grid intrude Nyx Xyzzy --aggression 5 --roll 34 --die 11 --firewall 1")
    page = unescape(served.screen("At stake").text)
    assert "Xyzzy" not in page and "firewall d12" not in page.lower()
