import pytest

from heatledger import BadUsage, Export, Replay, Retcon, ShowDispute, Verify, Why

CAST = """
grid device Slate --ram 4 --public
grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --deck Slate --public
grid device Vault --firewall d6 --public --label vault
grid device Door --public --label door
"""
PUSH = "grid intrude Nyx Vault --aggression 5 --roll 41 --die 11 --firewall 5 --label push"


@pytest.fixture(autouse=True)
def cast(table, verified):
    table.play(CAST)


def test_undo_brings_back_every_value_and_the_entry_stays_marked(table):
    table.play(f"{PUSH}\nundo\nexpect Nyx heat 0\nexpect Nyx keys Vault 0")
    push, undo = table.campaign.log(last=2)
    assert (push.void, undo.void) == (True, False)
    assert table.campaign.get("Nyx", "heat", at="push") == 5


def test_another_write_ends_the_chance_to_redo(table):
    table.play(f"{PUSH}\nundo\nnote aside")
    assert "nothing to redo" in table.refused("redo")


def test_undo_stops_at_the_beginning_and_frees_names_and_labels(table):
    table.play("undo\nundo\nundo\nundo\nrefuse undo\nrefuse get Nyx heat")
    table.play("grid device Vault --health 9 --label vault\nexpect Vault health 9 --at vault")
    assert "New Grid runner Nyx" in table.play("log")


def test_undo_winds_the_clock_back_over_a_finished_purge(table):
    table.play(f"""{PUSH}
        grid reboot Nyx
        grid purge Nyx
        wait 1h
        undo
        expect campaign elapsed 0
        expect Nyx heat 5
        wait 5m
        expect Nyx heat 0""")


def test_a_preview_lists_later_outcomes_and_final_values_and_writes_nothing(table):
    table.play(f"""adjust Nyx heat 14 --reason sheet
        {PUSH}
        grid intrude Nyx Vault --aggression 2 --roll 90 --die 5 --firewall 1""")
    entries = table.campaign.get("campaign", "entries")
    fix = "grid intrude Nyx Vault --aggression 5 --die 7"
    preview = table.campaign.run(Retcon(ref="push", with_=fix, reason="misread")).answer
    assert preview.entries[1].no_longer == ["The Watch detects Nyx: Heat 21 is past 20."]
    assert {(c.field, c.before, c.after) for c in preview.values} == {
        ("heat", 21, 19),
        ("keys", 4, 3),
        ("detections", 1, 0),
    }
    assert table.campaign.get("campaign", "entries") == entries


def test_one_undo_takes_a_retcon_back_and_at_shows_what_the_table_knew(table):
    table.play(f"""{PUSH}
        retcon push --with "grid intrude Nyx Vault -a 5 --die 3" --reason misread --apply
        expect Nyx heat 1
        expect Nyx heat 5 --at push
        undo
        expect Nyx heat 5
        redo
        expect Nyx heat 1""")


def test_a_later_entry_that_needs_a_new_die_is_named_and_can_be_given_it(table):
    table.play("grid intrude Nyx Door --aggression 1 --hits 3 --die 1 --label knock")
    retcon = 'retcon door --with "grid device Door --firewall d8" --reason forgot --apply'
    assert "Entry 6 (grid intrude) would need a firewall d8" in table.refused(retcon)
    table.play(f'{retcon} --supply knock "--firewall 5"\nexpect Nyx keys Door 1')


def test_a_later_entry_that_becomes_impossible_is_named_and_can_be_dropped(table):
    table.play("grid reboot Nyx --label out\ngrid purge Nyx --label purge")
    retcon = "retcon out --drop --reason stayed --apply"
    assert "Entry 7 (grid purge) would be impossible" in table.refused(retcon)
    table.play(f"{retcon} --also-drop purge\nexpect Nyx link connected")


def test_faces_no_longer_needed_are_listed(table):
    table.play(PUSH)
    printed = table.play('retcon vault --with "grid device Vault" --reason open --apply')
    assert "Left unused: firewall d6 = 5 in entry 6" in printed


def test_later_entries_keep_the_dice_that_the_ledger_rolled(table):
    rolled = table.campaign.do("grid intrude Nyx Door --aggression 5")
    heat = table.campaign.get("Nyx", "heat")
    table.play(
        f'retcon {rolled.id} --insert-before "adjust Nyx heat 7 --reason x" --reason y --apply'
    )
    assert table.campaign.get("Nyx", "heat") == heat + 7


def test_retcons_build_on_each_other_and_labels_follow(table):
    table.play(f"""{PUSH}
        retcon push --insert-before "grid damage Door 2 --label hit" --reason a --apply
        retcon hit --insert-before "grid damage Door 1" --reason b --apply
        retcon hit --with "grid damage Door 3" --reason c --apply
        expect Door health 2
        retcon door --with "grid device Door --health 10" --reason d --apply
        expect Door health 6
        retcon hit --drop --reason e --apply
        expect Door health 9
        refuse retcon hit --drop --reason f --apply
        expect Nyx heat 5""")


def test_a_retcon_follows_things_through_renames(table):
    table.play(f"""{PUSH}
        rename Vault Safe --label renamed
        grid damage Safe 1
        retcon push --with "grid damage Safe 2" --reason a --apply
        expect Safe health 3
        retcon renamed --drop --reason b --apply
        expect Vault health 3
        retcon vault --with "grid device Crypt" --reason c --apply
        expect Crypt health 3""")


def test_a_retcon_far_back_crosses_checkpoints(table):
    table.play(PUSH)
    table.campaign.batch(["wait 1m"] * 700)
    table.play("retcon push --drop --reason never --apply\nexpect Nyx heat 0")
    table.play('retcon 7 --with "wait 2m" --reason slow --apply\nexpect campaign elapsed 42060')


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("retcon 1 --drop --reason x", "began the campaign"),
        ("retcon push --drop --reason x", "does not stand"),
        ("retcon 7 --drop --reason x", "is a correction"),
        ("retcon door --reason x", "one of --with"),
        ("retcon door --with undo --reason x", "cannot hold undo"),
        ("retcon door --drop --also-drop vault --reason x", "not a later entry"),
        ("retcon dor --drop --reason x", "Did you mean door"),
        ("reroll door", "has no dice"),
        ("reroll", "No entry has dice"),
    ],
)
def test_corrections_that_make_no_sense_are_refused(table, line, cause):
    table.play(f"{PUSH}\nundo")
    assert cause in table.refused(line)


@pytest.mark.parametrize("new", ["track add Dock", "chrome system Dock --like office"])
def test_a_retcon_cannot_turn_a_thing_into_another_kind(table, new):
    table.play("slice host Dock --security trivial --label dock")
    assert "cannot become a" in table.refused(f'retcon dock --with "{new}" --reason r --apply')


def test_reroll_rolls_the_named_die_anew_and_keeps_both_tries(table):
    table.play(f"""{PUSH}
        note aside
        reroll --only die --die 3
        expect Nyx heat 1
        expect Nyx keys Vault 1
        reroll push --only roll --roll 99
        expect Nyx heat 2
        expect Nyx keys Vault 0
        undo
        undo
        expect Nyx heat 5""")
    assert "has no die 'luck'" in table.refused("reroll --only luck")
    assert "not a die" in table.refused("reroll --aggression 1")


def test_reroll_without_faces_rolls_every_die(table):
    table.play(PUSH)
    dice = table.campaign.do("reroll").dice
    assert [(die.name, die.by) for die in dice] == [
        ("roll", "ledger"),
        ("die", "ledger"),
        ("firewall", "ledger"),
    ]


def test_why_goes_back_to_the_last_reset_and_names_dice_and_rules(table):
    table.play(f"{PUSH}\ngrid reboot Nyx\ngrid purge Nyx\nwait 5m")
    table.play("grid intrude Nyx Door --aggression 2 --roll 77 --die 5")
    purge, intrusion = table.campaign.ask(Why(name="nyx", field="heat")).changes
    assert [(r.before, r.after) for r in (purge, intrusion)] == [(5, 0), (0, 3)]
    assert "House rule grid.purge = all." in purge.rules
    assert [die.face for die in intrusion.dice] == [77, 5]
    everything = table.campaign.ask(Why(name="Nyx", field="heat", all=True)).changes
    assert [reason.after for reason in everything] == [0, 5, 0, 3]


def test_why_looks_past_a_reset_that_was_undone(table):
    table.play(f"{PUSH}\nadjust Nyx heat 0 --reason slip\nundo")
    changes = table.campaign.ask(Why(name="Nyx", field="heat")).changes
    assert [cause.after for cause in changes] == [0, 5]


def test_replay_shows_before_and_after_for_a_range_or_a_session(table):
    table.play(f"session start\n{PUSH}\nsession end\ngrid damage Door 1")
    (entry,) = table.campaign.ask(Replay(from_="push", to="push"))
    assert [(c.field, c.before, c.after) for c in entry.changes] == [
        ("heat", 0, 5),
        ("keys", 0, 4),
    ]
    assert [entry.number for entry in table.campaign.ask(Replay(session=1))] == [6, 7, 8]


def test_a_dispute_page_holds_the_evidence_and_the_ruling(table):
    table.play(f"""rule set grid.keys higher
        {PUSH}
        rule set grid.keys add
        dispute open push "That was a 7."
        dispute settle 1 "It was an 11."
        refuse dispute settle 1 again
        refuse dispute show 2""")
    page = table.campaign.ask(ShowDispute(number=1))
    assert (page.challenge, page.ruling) == ("That was a 7.", "It was an 11.")
    assert page.house_rules["grid.keys"] == "higher"
    assert page.before[0].fields["heat"] == 0
    assert "d12 = 11 (table)" in table.play("dispute show 1")


@pytest.mark.parametrize(
    "lines",
    [
        'note a --secret --label a\nretcon a --insert-before "note b" --reason x --apply',
        'note a --label a\nhide --entry a\nretcon a --with "note b" --reason x --apply',
        "roll d6 --label a\nhide --entry a\nreroll",
    ],
)
def test_a_correction_that_inherits_secrecy_verifies(table, lines):
    table.play(lines)
    assert table.campaign.log(last=1)[0].secret
    assert table.campaign.ask(Verify()).problem is None


def test_a_secret_retcon_of_a_creation_never_hides_the_thing(table):
    table.play("""
        retcon door --with "grid device Door --health 9" --secret --reason a --apply
        retcon vault --insert-before "wait 1h" --reason b --apply
        expect Door health 9 --players
    """)


def test_dropping_a_hidden_thing_does_not_publish_its_rolls(table):
    table.play("track add Ghost --secret --label ghost\nroll d20 --by Ghost")
    assert "Ghost would not exist" in table.refused("retcon ghost --drop --reason x --apply")


def test_a_public_replacement_does_not_inherit_a_hidden_things_note(table):
    table.play("""
        track add Ghost --secret
        track up Ghost --note MARKER --label up
        retcon up --with "grid damage Door 1" --reason x --apply
    """)
    assert "MARKER" not in table.campaign.ask(Export(format="markdown")).text


@pytest.mark.parametrize(
    "change",
    [
        "start --drop",
        'aside --insert-before "session end"',
        'aside --with "session salt b"',
        'start --with "session start --salt b"',
    ],
)
def test_a_retcon_can_retitle_a_session_but_not_move_or_salt_it(table, change):
    table.play("session start Old --salt a --label start\nnote aside --label aside")
    assert "cannot move" in table.refused(f"retcon {change} --reason x --apply")
    table.play('retcon start --with "session start New" --reason x --apply')
    assert "Session 1: New" in table.campaign.ask(Export(format="markdown", session=1)).text


def test_a_label_is_free_once_a_retcon_or_its_undo_takes_it_away(table):
    table.play("""
        note one --label a
        retcon a --with "note two --label b" --reason x --apply
        note three --label a
        undo
        undo
        note four --label b
        refuse note five --label a
    """)


def test_a_dispute_page_lists_every_correction(table):
    table.play(f"""{PUSH}
        dispute open push wrong
        retcon push --with "grid damage Door 1" --reason first --apply
        retcon push --drop --reason second --apply""")
    assert len(table.campaign.ask(ShowDispute(number=1)).corrections) == 2


def test_undo_says_what_it_took_back(table):
    table.play("hide Vault")
    assert "That was: hide Vault" in table.play("undo")


def test_do_takes_only_what_records(table):
    for form in (Why(name="Nyx", field="heat"), Retcon(ref="door", drop=True, reason="x")):
        with pytest.raises(BadUsage, match="records nothing"):
            table.campaign.do(form)


def test_a_retcon_never_leaves_a_card_dealt_twice(table):
    table.play("""
        slice slicer Teela --hacking d8 --vigor d6
        slice slicer Vex --hacking d8 --vigor d6
        slice host Dock --security trivial
        slice begin Teela Dock
        slice begin Vex Dock
    """)
    while True:
        dealt = table.campaign.do("slice draw Teela").number
        if "joker" not in (card := table.campaign.get("Teela", "card")):
            break
        table.play("undo")
    retcon = f'retcon {dealt} --insert-before "slice draw Vex {card}" --reason late --apply'
    assert f'--supply {dealt} "--card FACE"' in table.refused(retcon)
    table.play(f'{retcon} --supply {dealt} "--card joker"\nexpect Teela card joker')


def test_a_retcon_stores_only_the_later_entries_that_turn_out_differently(table):
    table.play("note one\nwait 1h\nnote two")
    receipt = table.campaign.do('retcon door --insert-before "wait 1s" --reason late --apply')
    assert "1 later entry turns out differently." in receipt.lines
    assert table.campaign.get("campaign", "elapsed") == 3601


def test_a_bare_reroll_takes_a_roll_that_a_retcon_inserted(table):
    table.play(f"""{PUSH}
        note later --label later
        retcon later --insert-before "roll d6 --faces 1" --reason forgotten --apply""")
    inserted = table.campaign.get("campaign", "entries")
    assert table.campaign.do("reroll --faces 6").events[0].entry == inserted


def test_a_look_at_a_few_steps_sees_all_that_a_far_reaching_retcon_made_of_them(table):
    waits = [each.number for each in table.campaign.batch(["wait 1m"] * 150)]
    table.play(f'retcon {waits[70]} --insert-before "wait 1h" --reason late --apply')
    table.play('retcon door --insert-before "wait 1d" --reason later --apply')
    with table.campaign.reading():
        timeline = table.campaign.timeline()
        whole, part = timeline.revised(), timeline.revised(waits[70], waits[70])
        entry = timeline.entry(waits[70])
        steps = list(part.in_place_of(entry))
        assert steps == list(whole.in_place_of(entry))
    assert [step.events[0].to for step in steps] == [86_400 + 3_600 + 60 * n for n in (70, 71)]


def test_why_stops_at_a_reset_that_a_retcon_has_only_moved(table):
    table.play(f"{PUSH}\ngrid reboot Nyx\ngrid purge Nyx\nwait 1h")
    table.play('retcon door --insert-before "wait 1s" --reason late --apply')
    (purge,) = table.campaign.ask(Why(name="Nyx", field="heat")).changes
    assert (purge.before, purge.after, bool(purge.revised_by)) == (5, 0, True)
