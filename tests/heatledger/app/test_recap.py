import pytest

from heatledger import BadUsage, Recap

NIGHT = """
    grid runner Nyx --logic 25 --instinct 20 --hacking 20 --coding 15 --threshold 2
    grid device Door
    track add Alarm --max 6 --state 3=loud
    session start "Low Tide"
    scene "The docks"
    note "Rain falls"
    note tpyo
    undo
    note "Mole!" --secret
    grid intrude Nyx Door --aggression 5 --roll 12 --die 9
    track up Alarm 4
    thread open Debt "Nyx owes 500."
    note "They run."
    session end
"""


def test_it_tells_the_last_session_with_no_arithmetic(table):
    table.play(f"{NIGHT}session start Next\nnote Today")
    assert table.play("recap").splitlines() == [
        *("Previously on Test", "Session 1: Low Tide", ""),
        *("The docks.", "Rain falls.", "The Watch detects Nyx, at Heat 4."),
        *("Alarm rises to 4, now loud.", "They run.", ""),
        *("Where they stand", "  Nyx: Heat 4 of 2, Administrator access to Door.", ""),
        *("Still open", "  Debt: Nyx owes 500.", "  Alarm: at 4 of 6, loud."),
    ]


def test_only_the_gm_hears_secrets(table):
    table.play(NIGHT)
    assert "Mole!" in table.play("recap --gm") and "Mole" not in table.play("recap --json")


def test_a_named_session_stands_as_it_ended(table):
    table.play(f"{NIGHT}session start\nthread close Debt\nsession end")
    assert "Nyx owes" in table.play("recap -s 1") and "Nyx owes" not in table.play("recap")
    with pytest.raises(BadUsage, match="one session"):
        table.play("recap --session 1-2")


def test_a_long_night_still_takes_a_minute(table, campaign):
    notes = "".join(
        f'note "Moment {n} of the night goes by. {"On and on. " * 20}"\n' for n in range(50)
    )
    trackers = "".join(f"track add T{n} --max 9\ntrack up T{n}\n" for n in range(40))
    table.play(f"session start\n{trackers}{notes}session end")
    told = table.play("recap")
    assert len(told.split()) <= 180 and "Moment 0 " in told and "Moment 49 " in told
    assert campaign.ask(Recap()).left_out == 48 and "And 33 more." in told


def test_without_narration_it_tells_the_deeds(grid_table):
    assert "There is nothing to tell yet." in grid_table.play("recap")
    grid_table.play("grid intrude Nyx Door --aggression 1 --roll 90 --die 1 --firewall 1")
    assert "Nyx fails to hack Door.\n" in grid_table.play("recap")


def test_neither_a_whole_card_nor_a_plain_roll_is_read_out(grid_table):
    grid_table.play(
        "".join(f"grid device D{n} --public\ngrid grant Nyx D{n} 1\n" for n in range(5))
    )
    grid_table.play("session start\nadjust Nyx heat 2 --reason seen\nroll d20 --by Nyx")
    told = grid_table.play("recap")
    assert "Nyx: Heat 2 of 20, Guest access to D0, Guest access to D1." in told
    assert "d20" not in told
