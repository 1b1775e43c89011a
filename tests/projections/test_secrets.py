import re

import pytest

from heatledger import Refused
from tests.support.players_eyes import answer, posted

CAST = """
grid device Slate --ram 5 --public
grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --deck Slate --public
grid device Door --firewall d4 --public
grid device Vault --firewall d8 --ram 4 --secret
"""
HACK = "grid intrude Nyx {} --aggression 3 --roll 34 --die 5 --firewall 3"


@pytest.fixture(autouse=True)
def cast(table):
    table.play(CAST)


def latest(campaign):
    return campaign.log(players=True, last=1)[0]


def read(campaign, line="log"):
    return str(campaign.run(f"{line} --players"))


def test_a_secret_entry_shows_only_its_public_effects(campaign):
    campaign.do(HACK.format("Door") + " --secret --note hush")
    entry = latest(campaign)
    assert entry.lines == ["Nyx: heat 0 → 2, keys on Door 0 → 4."]
    assert (entry.command, entry.note, entry.dice, entry.events) == ("", None, [], [])


def test_acting_on_a_hidden_thing_is_a_story_without_its_name_or_its_dice(campaign):
    campaign.do(HACK.format("Vault") + ' --note "into the Vault" --label vault')
    entry = latest(campaign)
    story = " ".join(entry.lines)
    assert "Nyx" in story and "something hidden" in story and "Heat 0 → 2 of 20." in story
    assert not {"Vault", "Firewall", "defense", "Keys"} & set(story.replace(",", "").split())
    assert (entry.note, entry.label, entry.about) == (None, None, ["Nyx"])
    assert [die.name for die in entry.dice] == ["roll", "die"]


def test_it_stays_a_story_after_the_actor_is_renamed(table, campaign):
    table.play(HACK.format("Vault") + "\nrename Nyx Nox")
    assert "Heat 0 → 2 of 20." in read(campaign)


def test_a_hidden_character_rolls_in_secret_unasked(table, campaign):
    before = read(campaign)
    table.play("""
        grid runner Ghost --logic 9 --instinct 9 --hacking 9 --coding 9 --secret
        grid intrude Ghost Door --aggression 2
        roll 2d6 --by Ghost
        rename Ghost Wraith
    """)
    assert read(campaign) == before


def test_revealing_a_thing_opens_its_past_but_not_secret_entries(table, campaign):
    table.play(
        HACK.format("Vault") + "\ngrid damage Vault 1 --secret --note sabotage\nreveal Vault --past"
    )
    log = read(campaign)
    assert "Nyx hacks Vault" in log and "Firewall d8 shows 3" in log
    assert "Vault: health 6 → 5." in log and "sabotage" not in log


def test_hiding_a_thing_hides_its_past_and_says_nothing(table, campaign):
    table.play(HACK.format("Door") + "\nhide Door")
    assert "Door" not in read(campaign) + read(campaign, "status")
    assert "from the players" not in read(campaign)


def test_a_hidden_field_takes_along_what_follows_from_it(table, campaign):
    table.play("hide Door health\ngrid damage Door 4")
    door = campaign.status("Door", players=True).things[0]
    assert not {"health", "state"} & door.fields.keys() and door.description == ""
    assert "litched" not in read(campaign) and "Health" not in read(campaign, "log --about Door")
    assert "not for the players" in table.refused("why Door state --players")


def test_a_hidden_field_takes_along_the_dice_that_moved_it(table, campaign):
    table.play("hide Nyx heat\n" + HACK.format("Door"))
    story = " ".join(latest(campaign).lines)
    assert "Door" in story and "Heat" not in story and "Aggression" not in story


def test_a_hidden_field_leaves_the_reasons_for_other_fields(table, campaign):
    table.play("hide Nyx heat\nadjust Nyx detections 2 --reason backstory")
    assert "backstory" in read(campaign)


def test_ram_never_gives_away_a_hidden_script(table, campaign):
    table.play("""
        grid script Leech --ram 3 --passive --secret
        grid script Lamp --ram 1 --passive --public
        grid load Slate Leech
        grid load Slate Lamp
        grid start Slate Leech
        grid start Slate Lamp
        grid stop Slate Leech
    """)
    seen = read(campaign) + read(campaign, "replay") + read(campaign, "why Slate ram-used --all")
    assert not any(figure in seen for figure in ("4 of 5", "→ 3", "→ 4", "4 →"))
    assert campaign.get("Slate", "ram-used", players=True) == 1


def test_a_description_leaves_out_what_is_hidden(table, campaign):
    table.play("hide Slate")
    description = campaign.status("Nyx", players=True).things[0].description
    assert description == "Hacking tests 65, Coding tests 65, Heat threshold 20"


def test_names_borne_while_hidden_stay_hidden_at_earlier_moments(table, campaign):
    table.play(
        "grid grant Nyx Vault 2\nnote then --label then\nrename Vault Shed\nreveal Shed --past"
    )
    seen = read(campaign, "status --at then") + read(campaign, "log --at then") + read(campaign)
    assert "2 on Shed" in seen and "Vault" not in seen
    assert campaign.get("Shed", "health", at="then", players=True) == 6


def test_references_to_entries_are_no_oracle(table, campaign):
    table.play("note a --label ambush --secret\nnote b --label lunch")
    refs = ["ambush", "ambushes", "nothing", "5", "6", "7", "999"]
    for line in ("status --players --at {}", "replay --players --from {}"):
        refusals = {table.refused(line.format(ref)).replace(repr(ref), "") for ref in refs}
        assert len(refusals) == 1 and "ambush" not in refusals.pop()
    assert campaign.log(at="lunch", players=True)[-1].lines == ["b"]
    assert campaign.log(at=campaign.log(players=True)[1].id, players=True)[-1].about == ["Slate"]


def test_last_counts_only_what_is_shown(table, campaign):
    table.play("note one\nnote two\n" + "note hush --secret\n" * 9)
    assert [entry.lines for entry in campaign.log(players=True, last=2)] == [["one"], ["two"]]


def test_an_entry_can_be_hidden_and_revealed_again(table, campaign):
    table.play('note "the butler did it" --label oops')
    assert campaign.run("search butler --players").answer.entries
    table.play("hide --entry oops")
    assert "butler" not in read(campaign) and campaign.log(last=2)[0].secret
    assert not campaign.run("search butler --players").answer.entries
    assert "secret already" in table.refused("hide --entry oops")
    table.play("reveal --entry oops")
    assert latest(campaign).quoted == ["the butler did it"]
    table.play("undo")
    assert "butler" not in read(campaign) and "reveal" not in read(campaign)


@pytest.mark.parametrize(
    "line", ["hide", "hide Door --entry 2", "hide --entry 1", "reveal --entry 2", "hide campaign"]
)
def test_senseless_hiding_is_refused(table, line):
    assert table.refused(line)


def test_a_public_correction_keeps_its_reason_when_hidden_things_follow(table, campaign):
    table.play(f"""
        adjust Nyx heat 1 --reason first --label first
        grid runner Ghost --logic 9 --instinct 9 --hacking 9 --coding 9 --secret
        grid grant Ghost Door 1
        grid damage Door 2 --label hit
        {HACK.format("Door").replace("Nyx", "Ghost").replace("--roll 34", "--hits 3")}
        retcon hit --with "grid damage Door 1" --reason misheard --apply
    """)
    entry = latest(campaign)
    assert "misheard" in entry.lines[0] and entry.about == ["campaign", "Door"]


def test_a_correction_of_an_action_on_a_hidden_thing_loses_its_reason(table, campaign):
    table.play(HACK.format("Vault") + ' --label hack\nretcon hack --drop --reason "Vault" --apply')
    assert latest(campaign).lines[0].endswith("is corrected.")
    assert "Nyx: heat 2 → 0." in latest(campaign).lines


def test_a_dispute_about_a_secret_is_secret_until_revealed(table, campaign):
    table.play("""
        grid damage Door 2 --secret --label trap
        dispute open trap "why the damage" --label asked
        dispute settle 1 "a trap"
    """)
    assert "trap" not in read(campaign) and "--gm" in table.refused("dispute show 1")
    table.play("reveal --entry asked")
    page = str(campaign.run("dispute show 1"))
    assert "why the damage" in page and "a trap" in page and "Door: health 6 → 4." in page


def test_the_dice_of_a_secret_session_stay_checkable(table, campaign):
    table.play('session start "The betrayal" --secret --salt walrus')
    seed = campaign.history.state.position.seed
    assert "Dice commitment" in read(campaign) and "walrus" in read(campaign)
    assert "Session 1 starts." in read(campaign) and "betrayal" not in read(campaign)
    assert seed not in str(campaign.run("log")) + str(campaign.run("log").data())
    table.play("session end --secret")
    assert f"Dice seed: {seed}" in read(campaign)


def test_a_hidden_name_is_unknown_and_never_suggested(campaign):
    for name in ("Vault", "Vaults"):
        with pytest.raises(Refused, match="`status` lists what there is"):
            campaign.status(name, players=True)


def test_a_node_that_is_hidden_later_leaves_earlier_states_too(table, campaign, export):
    table.play("""
        nodes runner Kat --capture 1 --alert-bonus 2 --focus 1 --public
        nodes program Relay --alert 3 --interception 2 --public
        nodes node Relay Gate --vigilance 7 --threat 2 --critical
        nodes node Relay Backdoor --vigilance 7 --threat 2 --label node
        session start
        nodes begin Kat Relay --label begun
        session end
    """)
    assert "Backdoor" in export("markdown", session=1, detail="full")
    table.play("hide --entry node")
    assert "Backdoor" not in export("markdown", detail="full") + read(campaign, "status --at begun")


@pytest.mark.parametrize(
    "correction",
    [
        "reroll --faces 19 --secret",
        'retcon first --with "roll d20 --faces 19" --reason r --apply --secret',
        'retcon first --with "roll d20 --faces 19 --secret" --reason r --apply',
        "reroll --faces 19 --label again\nhide --entry again",
    ],
)
def test_a_result_that_is_secretly_replaced_no_longer_stands(table, campaign, export, correction):
    table.play(f"roll d20 --faces 3 --label first\n{correction}")
    first, notice = campaign.log(players=True, last=2)
    assert (first.revised_by, first.lines) == (notice.id, [])
    assert notice.lines == [f"Entry {first.id} no longer stands as it was."]
    assert "~~Rolled d20: 3.~~ *(no longer stands)*" in export("markdown")
    assert notice.lines[0] in posted(campaign, "full")
    assert "d20: 19" not in read(campaign) + export("markdown") + posted(campaign)


def test_a_secret_undo_of_a_public_entry_is_posted(table, campaign):
    table.play("roll d20\nundo --secret --note fudged")
    roll, _ = campaign.log(players=True, last=2)
    story, full = posted(campaign), posted(campaign, "full")
    assert f"*(undone)* `{roll.id}`" in story and f"Entry {roll.id} is undone." in full
    assert "fudged" not in story + full


def test_revealing_a_secret_reroll_shows_the_new_try(table, campaign, export):
    table.play("roll d20 --faces 3\nreroll --faces 19 --secret --label again\nreveal --entry again")
    assert "Rolled d20: 19. *(rerolled)*" in export("markdown")


def test_a_reveal_covers_only_the_tries_before_it(table, campaign):
    table.play("roll d20 --faces 3 --secret --label die\nreroll --faces 7\nreveal --entry die")
    table.play("reroll die --faces 11")
    assert "d20: 11" in read(campaign)
    table.play("reroll die --faces 19 --secret --label last")
    assert "d20: 19" not in read(campaign)
    table.play("reveal --entry last")
    assert "d20: 19" in read(campaign)


def test_an_entry_keeps_its_public_correction_when_only_hidden_things_change(table, campaign):
    table.play("""
        track add Doom --secret --decay 1
        track up Doom 5 --label up
        wait 1d --label rest
        retcon rest --with "wait 2d" --reason longer --apply
    """)
    before = read(campaign)
    table.play('retcon up --with "track up Doom 9" --reason more --apply')
    assert read(campaign) == before and "Overruled" in before


def test_an_action_stays_open_while_something_hidden_decays(table, campaign):
    table.play("""
        track add Doom --secret --start 3 --decay 1 --every 1m
        chrome hacker Ines --hacking 2 --deck field --public
        chrome system Kite --security 3 --public
        chrome enter Ines Kite
        chrome check Ines success --note "in at last"
    """)
    assert campaign.get("Doom", "value") == 2
    assert (latest(campaign).note, latest(campaign).command) == ("in at last", "chrome check")


def test_why_does_not_say_when_a_thing_was_secretly_added(table, campaign):
    table.play("grid damage Vault 2\nreveal Vault --past")
    changes = campaign.run("why Vault health --players").answer.changes
    assert [(change.before, change.after) for change in changes] == [(6, 4)]


def advised(campaign, line):
    return list(campaign.do(line).watch)


def test_a_dispute_has_one_number_which_its_page_leaves_out(table, campaign):
    table.play("roll d6 --label open\nroll d6 --secret --label hush")
    secret = advised(campaign, "dispute open hush first")
    assert secret == ["This is dispute 1. Players do not see it."]
    assert advised(campaign, "dispute open open second") == ["This is dispute 2."]
    page = campaign.run("dispute show 2")
    assert page.answer.challenge == "second"
    assert not re.search(r"dispute\W*\d", f"{page} {page.data()}", re.IGNORECASE)
    assert table.refused("dispute show 1").replace("1", "9") == table.refused("dispute show 9")


def test_a_later_secret_leaves_a_dispute_page_as_it_was(table, campaign):
    table.play("roll d6 --label die\ndispute open die cocked")
    before = str(campaign.run("dispute show 1"))
    table.play("note hush --secret")
    assert str(campaign.run("dispute show 1")) == before


@pytest.mark.parametrize(
    ("line", "warns"),
    [
        ("note They speak of the VAULT.", True),
        ('roll d6 --note "Vault’s alarm"', True),
        ("note x --label vault", True),
        ("track add Vault-guards --public", True),
        ('retcon 4 --insert-before "note Vault" --reason r --apply', True),
        ("note Vaulted ceilings", False),
        ("note Vault --secret", False),
        (HACK.format("Vault") + ' --note "into the Vault"', False),
        ("rename Vault Safe", False),
    ],
)
def test_the_gm_is_told_when_players_will_read_a_hidden_name(campaign, line, warns):
    said = advised(campaign, line)
    assert len(said) == warns == bool(re.search(r"(?i)vault\b", answer(campaign, "log --players")))
    if warns and not line.startswith("track"):
        campaign.do(said[0].split("`")[1])
        assert "vault" not in answer(campaign, "log --players").lower()


def test_the_gm_is_told_when_a_revealed_entry_holds_a_hidden_name(table, campaign):
    table.play("note the Vault --secret --label plan")
    assert advised(campaign, "reveal --entry plan") == [
        "Players will read the hidden name Vault. `undo` keeps it back."
    ]


def test_why_says_that_an_entry_was_rerolled_to_the_same_value(table, campaign):
    table.play(HACK.format("Door") + "\nreroll --only roll --roll 90")
    for why in (str(campaign.run("why Nyx heat")), read(campaign, "why Nyx heat")):
        assert re.search(r"(?s)rolls 90.*Overruled.*rolls 34", why)
    table.play("reroll --only roll --roll 77 --secret")
    why = read(campaign, "why Nyx heat")
    assert "Overruled" in why and "rolls 77" not in why


def test_dropping_an_entry_does_not_betray_a_secret_timer_that_ran_out_in_it(table):
    table.play("timer Fuse --in 1m --secret\nwait 5m --label pause")
    table.play("retcon pause --drop --reason slip --apply")
    dropped, retcon = table.campaign.log(players=True, last=2)
    assert (dropped.command, retcon.command) == ("wait", "retcon")
    assert retcon.lines[0].endswith("is dropped: slip")


def test_a_secret_timer_does_not_change_what_a_round_is_about(table):
    table.play("""
        chrome hacker Ines --hacking 2 --deck field --public
        chrome system Tower --like office --public
        chrome enter Ines Tower
        adjust Tower alert 2 --reason hunting
    """)
    abouts = []
    for line in ("note quiet", "timer Fuse --rounds 3 --secret"):
        table.play(f"{line}\nwait 1m\nchrome counter Ines --trace miss\nround")
        abouts.append(latest(table.campaign).about)
    assert abouts[0] == abouts[1] == ["campaign", "Ines", "Tower"]
