"""Forms and cards are made from the commands and rules, so these tests cover every game."""

import re
from html import unescape

import pytest

from heatledger.app.files.playfile import play
from heatledger.app.language.possible import Guesser
from heatledger.web.forms import form_for
from heatledger.web.forms.boxes import boxes_of
from heatledger.web.forms.controls import entered_for
from heatledger.web.gm.corrections import corrections_of
from heatledger.web.serving.access import CONSOLE
from heatledger.web.wording import in_page_terms
from ledger.core.commands.sessions import Begin
from ledger.history.timeline import Timeline
from ledger.kit.params import params_of
from ledger.syntax.render import render
from ledger.writing.deciding import command_of
from tests.support.catalog import catalog
from tests.support.repository import SCENARIOS


def forecast(served, words, **entered):
    entered = {field: [text] for field, text in entered.items()}
    return served.gm.post("forecast", json={"words": words, "entered": entered}).json()


def test_every_command_has_a_form(served, nyx):
    for form in catalog.models():
        if CONSOLE.may_send(form) and form is not Begin:
            page = served.gm.post("form", json={"words": form.words})
            assert page.is_success, page.text
            params = params_of(form)
            for param in params[:1] if form.words in ("edit", "reroll", "retcon") else params:
                assert f'data-field="{param.field}"' in page.text
            assert not re.findall(r".{20}--[a-z]+", unescape(page.text))


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_a_scenario_can_be_played_from_cards_and_forms(campaign, scenario):
    play(campaign, scenario.read_text(encoding="utf-8"), scenario.name, quiet=True)
    with campaign.reading():
        for entry in campaign.timeline().entries(2):
            command, before = (
                command_of(entry, campaign.timeline().registry),
                Timeline(campaign.history, entry.number - 1),
            )
            if command.words not in ("edit", "reroll", "retcon", "pack add"):
                entered = entered_for(params_of(type(command)), vars(command))
                assert form_for(command.words, entered, before).command() == command
            state, guesser = before.state(), Guesser(before)
            for thing in filter(None, map(state.things.get, entry.about)):
                for action in guesser.actions(thing):
                    if (
                        action.model is type(command)
                        and state.named(getattr(command, action.field)) is thing
                    ):
                        assert action.refusal is None, (entry.number, thing.name)


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_a_retcons_form_begins_with_all_that_the_entry_said(campaign, scenario):
    play(campaign, scenario.read_text(encoding="utf-8"), scenario.name, quiet=True)
    with campaign.reading():
        now = campaign.timeline()
        for number in range(2, now.last + 1):
            is_pack = now.step(number).command == "pack add"  # a form trims its last line break
            if "change" in corrections_of(number, now) and not is_pack:
                form = form_for("retcon", {"ref": [str(number)]}, now)
                form.prefill()
                entered = {each.param.field: each.entered for each in form.controls()}
                entered |= form.hidden | {"note": ["changed"], "retcon_reason": ["a test"]}
                line = form_for("retcon", entered, now, form.start()).command().with_
                said = command_of(now.step(number), now.registry)
                changed = said.model_copy(update={"note": "changed", "secret": False})
                assert line.lower() == render(changed).lower()


def test_an_entry_offers_only_the_corrections_that_can_work(nyx, table, campaign):
    table.play("""
        session start
        session salt herring
        roll d6 --secret
        note undone
        undo
        dispute open 5 Why
        session end
        slice slicer Teela --hacking d8 --vigor d6 --public
        slice host Dock --security basic --public
        slice begin Teela Dock --passcode user
        slice draw Teela 7H
    """)
    with campaign.reading():
        offered = {
            number: " ".join(sorted(corrections_of(number, campaign.timeline())))
            for number in (1, 5, 6, 7, 8, 9, 10, 11, 15)
        }
    assert offered == {
        1: "",
        5: "change hide insert",
        6: "hide insert",
        7: "change drop insert reroll reveal",
        8: "hide",
        9: "hide",
        10: "hide",
        11: "hide insert",
        15: "change drop hide insert",
    }


@pytest.mark.parametrize(
    ("words", "entered", "boxes"),
    [
        ("roll", {"expression": "2d6+d8"}, {"faces_": ["d6", "d6", "d8"]}),
        ("roll", {"expression": "d6!+d8", "faces_": "6\t6"}, {"faces_": ["d6", "d6", "d6", "d8"]}),
        ("roll", {"expression": "d6!+d8", "faces_": "6,2\t"}, {"faces_": ["d6", "d8"]}),
        ("roll", {"expression": "d100+d8", "faces_": "30,4\t5"}, {"faces_": ["d100", "d8"]}),
        ("roll", {"expression": "2dF"}, {"faces_": ["- 0 +", "- 0 +"]}),
        ("roll", {"expression": "d4+dF"}, {"faces_": ["d4", "- 0 +"]}),
        ("roll", {"expression": "100d6"}, {"faces_": ["d6"] * 40}),
        ("wait", {"duration": "1h"}, {}),
        ("reroll", {"ref": "5"}, {"roll": ["d100"], "die": ["d8"], "firewall": ["d6"]}),
        (
            "retcon",
            {"ref": "5", "runner": "Nyx", "device": "Turret", "aggression": "1", "hot": "d6 d8"},
            {"roll": ["d100"], "die": ["d4"], "hot": ["d6", "d8"], "firewall": ["d6"]},
        ),
    ],
)
def test_a_form_has_a_box_for_each_die(nyx, campaign, words, entered, boxes):
    campaign.do("grid intrude Nyx Turret -a 3")
    with campaign.reading():
        entered = {field: text.split("\t") for field, text in entered.items()}
        assert boxes_of(form_for(words, entered, campaign.timeline()).rolling) == boxes


@pytest.mark.parametrize(
    ("words", "entered", "boxes"),
    [
        ("luck try", {"who_": ["Wren"]}, ["d8", "- 0 +", "d100", "d4"]),
        ("luck try", {"who_": ["Wren"], "faces_": ["8", "2", "-"]}, ["d8", "d8", "- 0 +", "d100"]),
        ("wait", {"duration": ["1h"]}, None),
        ("wait", {"duration": ["2d"]}, ["d6", "d6"]),
    ],
)
def test_so_has_a_form_that_a_pack_adds_dice_to(campaign, tmp_path, words, entered, boxes):
    (tmp_path / "luck.toml").write_text("""
        game = { name = "luck", title = "Luck" }
        [kinds.gambler]
        help = "One who tries."
        fields.cash = { start = 0 }
        triggers = [{ every = "1d", steps = 'self.cash += roll("d6")' }]
        [actions.try]
        help = "Try one's luck."
        takes = [{ name = "who", kind = "gambler" }]
        steps = '''
if roll("d8!+dF") < 9:
    who.cash += roll("d100+d4")
else:
    who.cash += roll("d100")
'''
    """)
    campaign.run(f'pack add "{tmp_path / "luck.toml"}"')
    campaign.run("luck gambler Wren")
    with campaign.reading():
        assert boxes_of(form_for(words, entered, campaign.timeline())).get("faces_") == boxes


def test_a_face_never_slides_into_an_empty_box(served):
    gap = served.send(words="roll", entered={"expression": ["d6+d8"], "faces_": ["", "5"]})
    assert gap.text.startswith("“Faces” has an empty box before a face.")


@pytest.mark.parametrize(
    "typed",
    [
        "0=starving, 1=very low",
        "0=starving,1=very low,",
        "0 = starving 1 = very low",
        '0=starving "1=very low"',
        "0=starving, 1=“very low”",
    ],
)
def test_a_list_is_read_as_people_write_one(campaign, typed):
    with campaign.reading():
        form = form_for("track add", {"name": ["Food"], "state": [typed]}, campaign.timeline())
        assert form.command().state == ((0, "starving"), (1, "very low"))


@pytest.mark.parametrize(
    ("typed", "names"),
    [("Main Door", ("Main Door",)), ('Nyx, Main Door,"A, B"', ("Nyx", "Main Door", "A, B"))],
)
def test_a_name_in_a_list_needs_no_quotes(campaign, typed, names):
    entered = {"program": ["P"], "node": ["N"], "vigilance": ["1"], "threat": ["1"]}
    with campaign.reading():
        form = form_for("nodes node", entered | {"after": [typed]}, campaign.timeline())
        assert form.command().after == names


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Leave out --with-deck.", "Leave out “With deck”."),
        ("Add the face: --trait 8,FACE.", "Add the face: “Trait”."),
        ("`retcon 2 --drop --reason TEXT` does.", "“retcon 2” with “Drop” and “Reason” TEXT does."),
        ('Add --supply 9 "--firewall FACE".', "Add “Supply” 9 firewall FACE."),
        ("See `heatledger roll --help`.", "See “help roll”."),
        ("`note '--x' --no-secret`", "“note '--x'” with “Secret” unticked"),
        ("Door --north is shut. Use --key.", "Door --north is shut. Use “Key”."),
        ("Nothing is called '--x', or a--b.", "Nothing is called '--x', or a--b."),
    ],
)
def test_a_message_names_an_option_by_its_label(said, shown):
    assert in_page_terms(said, names=["Door --north"]) == shown


def test_a_card_offers_what_the_rules_allow_now(served, nyx, table):
    assert {"grid intrude", "grid reboot"} <= served.actions("Nyx")
    assert not {"grid purge", "grid connect", "grid use"} & served.actions("Nyx")
    table.play("grid reboot Nyx")
    assert "grid purge" in served.actions("Nyx")
    table.play("grid purge Nyx")
    assert "grid connect" in served.actions("Nyx")
    assert not {"grid purge", "grid intrude"} & served.actions("Nyx")


def test_an_action_is_found_among_many_targets_that_refuse_it(served, nyx, table, campaign):
    table.play("grid script Spike --ram 1 --keys 2\ngrid load Slate Spike\ngrid start Slate Spike")
    assert "grid use" not in served.actions("Nyx")
    table.play("grid grant Nyx Turret 2")
    campaign.batch(f"grid script S{n} --ram 1" for n in range(30))
    campaign.batch(f"grid device D{n}" for n in range(30))
    assert "grid use" in served.actions("Nyx")


def test_asking_the_rules_changes_nothing(served, nyx, campaign):
    before = served.gm.get("board").text
    served.actions("Nyx")
    forecast(served, "grid intrude", runner="Nyx", device="Turret", aggression="5", roll="3")
    forecast(served, "wait", duration="3d")
    assert served.gm.get("board").text == before


def test_a_forecast_names_the_dice_the_odds_and_what_is_wrong(served, nyx):
    attack = {"runner": "Nyx", "device": "Turret", "aggression": "3"}
    plain = forecast(served, "grid intrude", **attack)
    assert plain["dice"] == {"roll": ["d100"], "die": ["d8"], "firewall": ["d6"]}
    assert "65.0%" in plain["beside"]
    assert not plain["problem"]
    assert "75.0%" in forecast(served, "grid intrude", **attack, hardline="on")["beside"]
    wrong = forecast(served, "grid intrude", **attack, roll="10", die="9")
    assert wrong["problem"].startswith("A d8 cannot show 9.")
    assert wrong["wanted"] == ["die"]
    assert "heat" in forecast(served, "adjust", name="Nyx")["suggestions"]["field"]


def test_the_roll_form_knows_dice_that_are_thrown_again(served, nyx, campaign):
    roll = "d6rr<4e5+d66 vs 40"
    plain = forecast(served, "roll", expression=roll)
    assert (plain["dice"], plain["problem"]) == ({"faces_": ["d6"] * 3}, "")
    assert "Success" in plain["beside"]
    short = forecast(served, "roll", expression=roll, faces_="3")
    assert short["problem"].startswith("The d6 is rerolled on 3.")
    assert not forecast(served, "roll", expression=f"d4+{roll}", faces_="3")["problem"]
    assert served.send(
        words="roll", entered={"expression": [roll], "faces_": ["3,5,1,41"]}
    ).is_success
    assert campaign.log()[-1].lines[0].endswith("[3→5!, 1] + [41] = 47. Success by 7.")


def test_the_edit_form_has_the_things_own_options_and_records_only_changes(served, nyx, campaign):
    page = served.gm.post("form", json={"words": "edit", "entered": {"name": ["Turret"]}}).text
    assert 'value="d6"' in page
    entered = {
        "name": ["Turret"],
        "kind": ["device"],
        "shielding": ["3"],
        "health": ["6"],
        "ram": ["0"],
    }
    assert served.send(words="edit", entered=entered).is_success
    assert campaign.status("Turret").things[0].description == "no Firewall, Shielding 3, Health 6"
    assert "--health" not in campaign.log(last=1)[0].command


def test_a_retcons_form_edits_an_edit_and_gives_a_later_entry_a_face(served, nyx, table, campaign):
    table.play("edit Turret --firewall none --shielding 1\ngrid intrude Nyx Turret -a 1 -r 5 -d 4")
    with campaign.reading():
        form = form_for("retcon", {"ref": ["5"]}, campaign.timeline())
        form.prefill()
    entered = form.entered | {"firewall": ["d8"], "retcon_reason": ["slip"]}
    refused = served.send(words="retcon", entered=entered)
    assert "Add “Supply” 6 firewall FACE or “Also drop” 6." in refused.text
    preview = served.send(words="retcon", entered=entered | {"supply": ["6 firewall 3"]}).text
    assert served.send(unescape(re.search('data-line="(.*?)"', preview)[1])).is_success
    assert campaign.status("Turret").things[0].description.startswith("Firewall d8, Shielding 1")


def test_a_blank_form_is_no_mistake_yet(served):
    assert not forecast(served, "wait")["problem"]
    assert forecast(served, "session end")["problem"].startswith("No session is open.")


def test_the_reroll_form_has_the_entrys_dice(served, nyx, campaign):
    number = campaign.do("grid intrude Nyx Turret -a 5 -r 34 -d 11 -f 4").number
    entered = {"ref": [str(number)], "roll": ["34"], "die": ["6"], "firewall": ["4"]}
    assert served.send(words="reroll", entered=entered).is_success
    assert campaign.get("Nyx", "heat") == 2


def test_an_option_that_is_seldom_left_out_is_carried_over_and_may_be_left_out(served, nyx, table):
    table.play("grid intrude Nyx Turret --aggression 4 --fail")
    opened = {"words": "grid intrude", "entered": {"runner": ["Nyx"]}}
    assert 'value="4" checked' in served.gm.post("form", json=opened).text
    permitted = forecast(served, "grid intrude", runner="Nyx", device="Turret", authorized="on")
    assert permitted["dice"] == {"roll": ["d100"], "firewall": ["d6"]}
    assert not permitted["problem"]
    undecided = forecast(served, "grid intrude", runner="Nyx", device="Turret")
    assert undecided["dice"] == {"roll": [""], "die": [""], "firewall": [""]}


def test_a_packs_forms_offer_what_its_rules_allow_now(table, campaign):
    table.play("""
        pack add ironsworn
        ironsworn hero Kaya --xp 2
        ironsworn foe Bear
        ironsworn enter-fray Kaya Bear heart --faces 6,1,10
    """)
    with campaign.reading():
        now = campaign.timeline()
        actions = Guesser(now).actions(now.state().named("Kaya"))
        offered = {action.model.words.split()[1] for action in actions if not action.refusal}
        assert {"choose", "advance", "clash"} <= offered  # advance needs --upgrade
        assert not {"burn", "strike"} & offered
        form = form_for("ironsworn choose", {"who_": ["Kaya"]}, now)
        form.prefill()
        [options] = [each for each in form.controls() if each.param.name == "options"]
        assert ([*options.options], options.entered) == (["momentum", "initiative"], [])
        shown = [
            c.param.name for c in form_for("ironsworn hero", {}, now).controls() if not c.folded
        ]
        assert "edge" in shown
        assert "picks" not in shown
