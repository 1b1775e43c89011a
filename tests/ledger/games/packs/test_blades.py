"""The shipped Blades in the Dark pack, against the figures of its reference document."""

from fractions import Fraction

import pytest

from heatledger import Refused
from tests.support.packs import after, chances

RESULTS = ["3,1", "5,2", "6,2", "6,6"]
"""Two dice for each result, from bad to critical."""


@pytest.fixture
def crew(table):
    table.play("""
        pack add blades
        blades crew Crows --tier 2
        blades scoundrel Arcy --crew Crows --prowl 2 --skirmish 1 --sway 2 --hunt 1
        blades scoundrel Bram --crew Crows --prowl 1 --tinker 2
        blades faction Watch --tier 3
        blades clock Door --size 24
    """)
    return table


@pytest.mark.parametrize("dice", [1, 2, 3, 6])
def test_the_odds_of_a_pool(crew, dice):
    found = chances(crew, f"blades act Arcy study --bonus {dice}")
    no_six, one_six = Fraction(5, 6) ** dice, dice * Fraction(5 ** (dice - 1), 6**dice)
    assert found["Bad outcome"] == Fraction(1, 2**dice)
    assert found["Partial success"] == no_six - Fraction(1, 2**dice)
    assert found["Full success"] == one_six
    assert found.get("Critical", 0) == 1 - no_six - one_six


def test_the_odds_of_no_dice_a_resistance_a_group_and_an_entanglement(crew):
    assert chances(crew, "blades act Arcy study --bonus -1") == {
        "Full success": Fraction(1, 36),
        "Partial success": Fraction(8, 36),
        "Bad outcome": Fraction(27, 36),
    }
    crew.play("edit Arcy --stress 1")
    found = chances(crew, "blades resist Arcy prowess")
    assert found["Arcy: stress -1"] == Fraction(1, 36)
    for best in range(1, 6):
        assert found[f"Arcy: stress +{6 - best}"] == Fraction(2 * best - 1, 36)
    found = chances(crew, "blades group Arcy prowl Bram")
    assert found["Critical"] == Fraction(1, 36)  # sixes of two people do not add up
    assert found["Bad outcome"] == found["Arcy: stress +2"] == Fraction(1, 8)
    crew.play("edit Crows --heat 6 --wanted 2")
    assert chances(crew, "blades entangle Crows")["Arrest"] == Fraction(11, 36)


def test_bonus_dice_and_what_they_cost(crew):
    assert "4d6" in crew.play("blades act Arcy prowl --push --push-effect --assist Bram")
    assert "3d6" in crew.play("blades act Arcy prowl --bargain Noise")
    crew.play("""
        expect Arcy stress 4
        expect Bram stress 1
        refuse blades act Arcy prowl --push --bargain Noise
        refuse blades act Arcy prowl --assist Arcy
        blades flashback Arcy 2 a bribe
        expect Arcy stress 6
    """)


def test_effect_ticks_a_clock_and_a_desperate_roll_marks_xp(crew):
    act = "blades act Arcy prowl --clock Door"
    assert [after(crew, f"{act} --faces {each}", "Door ticks") for each in RESULTS] == [0, 2, 2, 3]
    effects = ["zero", "limited", "great", "zero --push-effect"]
    ticks = [after(crew, f"{act} --faces 6,1 --effect {each}", "Door ticks") for each in effects]
    assert ticks == [0, 1, 3, 1]
    tracks = "Arcy insight-xp", "Arcy prowess-xp", "Arcy resolve-xp"
    for action, marked in [("tinker", [1, 0, 0]), ("wreck", [0, 1, 0]), ("attune", [0, 0, 1])]:
        assert after(crew, f"blades act Arcy {action} --position desperate", *tracks) == marked
    assert after(crew, act, *tracks) == [0, 0, 0]


def test_a_group_action(crew):
    options = "--assist Cole --assisted Bram --push Arcy --position desperate --clock Door"
    told = crew.play(f"""
        blades scoundrel Cole --crew Crows
        blades group Arcy prowl Bram {options} --faces 3,2,1,6,6
        expect Door ticks 3
        expect Arcy stress 3
        expect Bram stress 0
        expect Cole stress 1
        expect Arcy prowess-xp 1
        expect Bram prowess-xp 1
        refuse blades group Arcy prowl Bram --assist Bram
        refuse blades group Arcy prowl Bram --push Cole
        refuse blades group Arcy prowl Bram bram
        refuse blades group Arcy prowl Arcy
    """)
    assert "Bram rolls 2d6: [6, 6]" in told


def test_only_their_own_player_or_the_gm_spends_a_scoundrels_stress(crew):
    crew.play("""
        blades scoundrel Cole --crew Crows --public
        seat add Ana --plays Arcy
        seat add Bo --plays Bram
    """)
    for line in (
        "act Arcy prowl --assist Bram",
        "group Arcy prowl Cole --assist Bram",
        "group Arcy prowl Bram --push Bram",
        "assist Bram Arcy",
    ):
        with pytest.raises(Refused) as refusal:
            crew.campaign.seat("Ana").do(f"blades {line}")
        assert refusal.value.code == "not-allowed"
    crew.play("""
        --as Bo blades assist Bram Arcy
        refuse blades assist Cole Arcy
        refuse blades act Arcy prowl --assist Cole
        refuse blades group Arcy prowl Bram
    """)
    assert "3d6" in crew.play("--as Ana blades act Arcy prowl\nexpect Bram stress 1")
    assert "2d6" in crew.play("--as Ana blades act Arcy prowl")
    told = crew.play("--as Bo blades assist Bram Arcy\nblades group Cole prowl Arcy")
    assert "Arcy rolls 3d6" in told
    crew.play("blades assist Bram Arcy\nblades engage Crows\nexpect Arcy helper none")


def test_cohorts(crew):
    crew.play("""
        blades cohort Thugs --crew Crows
        blades cohort Doctor --crew Crows --form expert --harm impaired
        expect Thugs quality 2
        expect Doctor quality 3
        refuse blades send Doctor --faces 1,2,3
        blades act Arcy prowl --cohort Thugs --clock Door --faces 3,3,4,1
        expect Arcy stress 1
        expect Door ticks 2
        edit Thugs --harm broken
        refuse blades send Thugs
        blades downtime Crows
        expect Thugs harm impaired
        expect Doctor harm weakened
        blades tend Arcy Thugs
        expect Thugs harm weakened
    """)
    assert "bad outcome" in crew.play("blades send Thugs --unsuited --faces 6,1")


def test_harm_moves_up_hinders_and_heals(crew):
    crew.play("""
        blades harm Arcy 1 Drained
        blades harm Arcy 1 Battered
        blades act Arcy prowl --harmed --clock Door --faces 6,1
        expect Door ticks 1
        blades harm Arcy 1 Cut
        expect Arcy moderate Cut
        refuse blades act Arcy prowl --harmed --faces 6,1
        blades harm Arcy 3 Leg
        blades act Arcy prowl --harmed --assist Bram
        expect Arcy stress 0
        blades act Arcy prowl --harmed
        expect Arcy stress 2
    """)
    assert "permanent, or fatal" in crew.play("blades harm Arcy 3 Lung")
    crew.play("""
        blades recover Arcy --healer Bram --faces 6,1
        expect Arcy healing 3
        blades improve Arcy
        expect Arcy healing 1
        expect Arcy harm "level 2 Leg, level 1 Cut"
        blades recover Arcy --faces 6,1                  # untreated: no dice, and 1 stress
        expect Arcy healing 2
        expect Arcy stress 3
        blades harm Arcy 1 Tired
        expect Arcy healing 0
        blades harm Bram 1 Tired
        blades recover Bram --healer Bram --faces 1,1
        expect Bram stress 3                             # 1 from the assist
    """)


def test_armor_and_load(crew):
    sizes = ["light", "normal", "heavy"]
    assert [after(crew, f"blades load Arcy {each}", "Arcy load") for each in sizes] == [3, 5, 6]
    crew.play("""
        blades load Arcy light
        blades carry Arcy rope --boxes 2
        refuse blades carry Arcy maul --boxes 2
        blades armor Arcy
        refuse blades armor Arcy
        blades armor Arcy --type heavy
        blades load Arcy light
        expect Arcy armor ready
        expect Arcy heavy-armor ready
        expect Arcy carried 0
    """)


def test_the_fourth_trauma_ends_a_career(crew):
    for stash, fate in [(10, "gutter"), (11, "hovel"), (21, "plain home"), (40, "fine home")]:
        crew.play(f"edit Arcy --trauma 3 --stress 7 --stash {stash}")
        assert fate in crew.play("blades act Arcy prowl --push")
    crew.play("""
        expect Arcy trauma 4
        expect Arcy stress 0
        expect Arcy lifestyle 4
        blades trauma Arcy cold
        refuse blades trauma Arcy cold
        refuse blades trauma Bram cold
    """)


def test_engagement_and_fortune(crew):
    positions = ["desperate", "risky", "controlled.", "past the first obstacle"]
    for faces, position in zip(RESULTS, positions, strict=True):
        assert position in crew.play(f"blades engage Crows --bonus 1 --faces {faces}")
    for faces, found in zip(RESULTS, ["little or", "limited", "good", "great"], strict=True):
        assert found in crew.play(f"blades gather Arcy sway --faces {faces}")
    crew.play("refuse blades engage Crows --faces 1,1\nedit Door --faction Watch")
    for line in ("fortune 2 --clock Door", "scheme Door --bonus -1", "project Arcy Door sway"):
        ticks = [after(crew, f"blades {line} --faces {each}", "Door ticks") for each in RESULTS]
        assert ticks == [1, 2, 3, 5]


def test_payoff_and_heat(crew):
    pay, fields = "blades payoff Crows 6", ("Crows rep", "Crows coin")
    assert after(crew, pay, *fields) == [2, 8]
    assert after(crew, f"{pay} --target Watch --tithe", *fields) == [3, 5]
    assert after(crew, f"{pay} --quiet", *fields) == [0, 8]
    assert after(crew, f"edit Crows --tier 6 --rep 1\n{pay} --target Watch", *fields) == [1, 8]
    fields = "Crows heat", "Crows wanted"
    assert after(crew, "blades heat Crows 2 --high-profile --hostile-turf --killing", *fields) == [
        6,
        0,
    ]
    assert after(crew, "blades heat Crows 9", *fields) == [0, 1]
    assert after(crew, "edit Crows --wanted 4\nblades heat Crows 10", *fields) == [1, 4]


def test_each_entanglement(crew):
    lists = {
        (0, 3): ["Gang Trouble or The Usual Suspects", "Rivals or Unquiet Dead", "Cooperation"],
        (4, 5): ["Gang Trouble or Questioning", "Reprisals or Unquiet Dead", "Show of Force"],
        (6, 8): ["Flipped or Interrogation", "Demonic Notice or Show of Force", "Arrest"],
    }
    for ends, names in lists.items():
        for heat in ends:
            crew.play(f"edit Crows --heat {heat} --wanted 1")
            found = chances(crew, "blades entangle Crows")
            assert [6 * found[name] for name in names] == [3, 2, 1]
    assert "pay 4 coin" in crew.play("blades entangle Crows --faces 6")
    assert "Flipped" in crew.play(
        "edit Crows --wanted 0 --heat 6\nblades entangle Crows --faces 6,1"
    )
    for option, heat in [("", [8, 7, 6, 6]), ("--usual-suspect", [8, 6, 6, 6])]:
        line = f"blades question Crows {option} --faces"
        assert [after(crew, f"{line} {each}", "Crows heat") for each in RESULTS] == heat


def test_incarceration(crew):
    crew.play("edit Crows --wanted 3 --heat 5")
    line = "blades incarcerate Crows --who Arcy --faction Watch --faces"
    fields = "Arcy trauma", "Watch status", "Crows rep", "Crows wanted", "Crows heat"
    assert [after(crew, f"{line} {each}", *fields) for each in RESULTS] == [
        [1, 0, 0, 2, 0],
        [0, 0, 0, 2, 0],
        [0, 1, 0, 2, 0],
        [0, 1, 3, 2, 0],
    ]
    assert "one or two years" in crew.play("blades incarcerate Crows")
    crew.play("edit Crows --parole yes --cell-block yes --guard-payoff 1")
    assert "one or two months" in crew.play(f"{line} 1,1,1\nexpect Arcy trauma 0")


def test_war(crew):
    crew.play("""
        edit Crows --hold weak
        blades faction Guild
        blades status Watch -5
        expect Watch status -3
        blades status Guild -3
        expect Crows tier-now 1
        blades heat Crows 2
        expect Crows heat 3
        blades downtime Crows
        blades train Arcy insight
        refuse blades train Arcy prowess
        blades status Watch 1
        expect Crows enemy Guild
        retire Guild
        blades heat Crows 2
        expect Crows heat 5
        expect Crows tier-now 2
        blades weaken Watch
        expect Watch hold weak
        expect Watch tier 3
        blades weaken Watch
        expect Watch hold weak
        expect Watch tier 2
        blades lose-hold Crows
        expect Crows tier 1
    """)


def test_downtime_activities_and_their_cost(crew):
    crew.play("edit Crows --heat 6 --coin 4 --rep 1\nblades downtime Crows")
    line = "blades reduce-heat Arcy sway --faces"
    assert [after(crew, f"{line} {each}", "Crows heat") for each in RESULTS] == [5, 4, 3, 1]
    for faces, quality in zip(RESULTS, [1, 2, 3, 4], strict=True):
        told = crew.play(f"blades acquire Bram boat --pay nothing --faces {faces}")
        assert f"quality is {quality}" in told
    assert "quality is 5" in crew.play("blades improve Bram\nexpect Crows coin 2")
    assert "4d6" in crew.play("blades acquire Bram bomb --again --friend --restricted")
    crew.play("""
        expect Crows heat 8
        edit Crows --prowess-training yes
        edit Arcy --coin 1
        blades train Arcy prowess
        expect Arcy prowess-xp 2
        refuse blades train Arcy prowess
        blades train Arcy playbook
        expect Arcy playbook-xp 1
        refuse blades train Arcy insight
        blades train Arcy insight --pay rep
        expect Crows rep 0
        blades project Arcy Door sway --pay coin --faces 6,1
        expect Arcy coin 0
        expect Crows coin 2
        blades improve Arcy
        expect Door ticks 5
        expect Crows coin 1
        refuse blades improve Arcy
        blades downtime Crows
        blades train Arcy prowess
    """)


def test_vice(crew):
    crew.play("edit Arcy --stress 4 --trauma 1\nedit Bram --trauma 2\nblades downtime Crows")
    found = chances(crew, "blades vice Arcy")  # one die, for the lowest attribute
    assert found["Overindulgence"] == Fraction(2, 6)
    crew.play("""
        blades vice Arcy --faces 3
        refuse blades improve Arcy
        blades engage Crows
        expect Arcy stress 1
        expect Bram stress 2
        adjust Bram stress 9 --reason test
        blades downtime Crows
        blades downtime Crows --end
        expect Bram stress 0                  # a trauma satisfies the vice
        expect Arcy stress 2
        refuse blades overindulge Arcy brag
        blades vice Arcy --pay nothing --faces 3
        blades overindulge Arcy brag
        expect Crows heat 2
        blades harm Arcy 3 Leg
        blades vice Arcy --pay nothing
        blades overindulge Arcy lost
        expect Arcy harm ""
        blades vice Arcy --pay nothing
    """)
    assert "Cooperation" in crew.play("blades overindulge Arcy trouble --faces 6,6")


def test_coin_and_advancement(crew):
    crew.play("""
        blades share Arcy 2
        refuse blades share Arcy 1
        blades stash Arcy 2
        blades stash Arcy -1
        expect Arcy stash 0
        expect Arcy coin 1
        blades xp Arcy prowess 5
        refuse blades advance Arcy prowl
        blades xp Arcy prowess 7
        blades advance Arcy prowl
        expect Arcy prowl 3
        refuse blades advance Arcy prowl
        edit Crows --mastery yes
        blades advance Arcy prowl
        expect Arcy prowess-xp 0
        blades xp Arcy playbook 8
        blades advance Arcy ability --called Shadow
        expect Arcy playbook-xp 0
        blades crew-xp Crows 10
        expect Bram stash 4
        blades upgrade Crows Vault
        refuse blades upgrade Crows Boat

        edit Crows --rep 12 --coin 23
        edit Crows --turf 3
        expect Crows rep 9
        refuse blades develop Crows
        edit Crows --coin 24
        blades develop Crows
        expect Crows tier 3
        expect Crows hold weak
        expect Crows coin 0
        edit Crows --rep 8
        refuse blades develop Crows
        edit Crows --rep 9
        blades develop Crows
        expect Crows hold strong
        expect Crows tier 3
        expect Crows rep 0
        edit Crows --rep 9 --coin 30 --hardcase yes
        blades develop Crows
    """)


def test_the_story_has_the_deed_and_no_reminder_of_the_rules(crew):
    crew.play("session start\nblades act Arcy prowl --push --faces 6,6,2\nblades fortune 1")
    story = str(crew.campaign.run("export markdown"))
    assert "Arcy tries to prowl: critical (Stress 0 → 2)." in story
    assert "Effect" not in story
    assert "John Harper" in story
    assert "campaign:" not in str(crew.campaign.run("recap"))
