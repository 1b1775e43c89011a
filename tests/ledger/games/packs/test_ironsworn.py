"""The shipped Ironsworn pack, against the figures of its moves."""

from fractions import Fraction

import pytest

from tests.support.packs import after, chances

MISS, WEAK, STRONG = RESULTS = ["--faces 1,10,9", "--faces 6,10,1", "--faces 6,2,1"]
RANKS = ["troublesome", "dangerous", "formidable", "extreme", "epic"]


@pytest.fixture
def party(table):
    table.play("""
        pack add ironsworn
        ironsworn hero Kaya --edge 2 --heart 2 --iron 3 --shadow 1 --wits 1
        edit Kaya --health 2 --spirit 2 --supply 3
        ironsworn hero Tor --iron 1 --wits 2
        ironsworn companion Ash --owner Kaya --health 1
        ironsworn vow Oath --rank formidable
        ironsworn journey Road --rank formidable
        ironsworn foe Bear --rank formidable
    """)
    return table


def moves(*lines):
    return "\n".join(line if line.startswith("edit") else f"ironsworn {line}" for line in lines)


def test_the_odds_of_an_action_roll(party):
    for momentum, add in [(2, 0), (2, 5), (-4, 0)]:
        party.play(f"edit Kaya --momentum {momentum} --xp {add + 1}")
        found = chances(party, f"ironsworn move Kaya iron --add {add}")
        beaten = [min(10, (0 if die == -momentum else die) + 3 + add) - 1 for die in range(1, 7)]
        ways = {
            "Strong hit with a match": sum(beaten),
            "Strong hit": sum(n * n - n for n in beaten),
            "Weak hit": sum(2 * n * (10 - n) for n in beaten),
            "Miss with a match": sum(10 - n for n in beaten),
            "Miss": sum((10 - n) * (9 - n) for n in beaten),
        }
        assert found == {name: Fraction(n, 600) for name, n in ways.items() if n}


def test_a_progress_roll_counts_full_boxes_and_ignores_momentum(party):
    party.play("edit Oath --progress 6 --ticks 3\nedit Kaya --momentum 10")
    found = chances(party, "ironsworn fulfill-vow Kaya Oath")
    assert found["Strong hit"] + found["Strong hit with a match"] == Fraction(25, 100)
    assert found["Weak hit"] == Fraction(50, 100)
    party.play("ironsworn fulfill-vow Kaya Oath --faces 6,7\nrefuse ironsworn burn Kaya")


def test_the_odds_of_the_oracle_and_the_tables(party):
    for name, yes, matches in [
        ("almost-certain", 90, 10),
        ("likely", 75, 8),
        ("even", 50, 6),
        ("unlikely", 25, 4),
        ("small-chance", 10, 2),
    ]:
        found = chances(party, f"ironsworn oracle {name}")
        assert (100 * found["Yes"], 100 * found["Yes, with a twist"]) == (yes - matches, matches)
    for name, widths in {
        "price": [2, 3, 4, 7, 7, 9, 9, 9, 9, 9, 8, 9, 5, 4, 4, 2],
        "harm": [10, 10, 15, 15, 50],
        "stress": [10, 15, 25, 50],
        "rank": [20, 35, 25, 13, 7],
    }.items():
        found = chances(party, f"ironsworn table {name}")
        assert sorted(100 * each for each in found.values()) == sorted(widths)


def test_momentum_for_each_result(party):
    for move, gains in {
        "face-danger Kaya iron": [0, 0, 1],
        "secure-advantage Kaya iron": [0, 1, 0],
        "gather-information Kaya": [0, 1, 2],
        "compel Kaya heart": [0, 1, 1],
        "draw-circle Kaya": [0, 0, 1],
        "enter-fray Kaya Bear heart": [0, 0, 2],
        "battle Kaya iron": [0, 0, 2],
        "swear-vow Kaya Oath": [0, 1, 2],
        "endure-harm Kaya 1": [-1, 0, 0],
        "endure-stress Kaya 1": [-1, 0, 0],
    }.items():
        found = [after(party, moves(f"{move} {each}"), "Kaya momentum") - 2 for each in RESULTS]
        assert found == gains, move


def test_what_each_move_adds(party):
    for move, bonus in {
        "gather-information Kaya --bond": 2,
        "heal Tor": 1,
        "heal Tor --patient Kaya": 2,
        "make-camp Kaya": 3,
        "compel Kaya heart --bond": 3,
        "compel Kaya iron --bond": 3,
        "sojourn Kaya --bond": 3,
        "undertake-journey Tor Road --bond": 3,
        "swear-vow Kaya Oath --bond --add 1": 4,
        "endure-harm Tor 1": 4,
        "endure-harm Kaya 1": 3,
        "endure-stress Kaya 1": 2,
        "companion-harm Kaya Ash 0": 2,
        "clash Kaya Bear --stat edge": 2,
    }.items():
        assert f"Score {1 + bonus}." in party.play(f"ironsworn {move} {MISS}\nundo"), move


def test_each_choice(party):
    meters = [f"Kaya {name}" for name in ("momentum", "health", "spirit", "supply")]
    danger, camp = f"face-danger Kaya iron {WEAK}", f"make-camp Kaya {STRONG}"
    stay = f"sojourn Kaya {STRONG}"
    for move, choice, values in [
        (danger, "momentum", [1, 2, 2, 3]),
        (danger, "supply", [2, 2, 2, 2]),
        (danger, f"harm {WEAK}", [2, 1, 2, 3]),
        (danger, f"stress {MISS}", [1, 2, 1, 3]),
        (f"secure-advantage Kaya iron {STRONG}", "momentum", [4, 2, 2, 3]),
        (f"heal Kaya {WEAK}", "momentum", [1, 4, 2, 3]),
        (f"resupply Kaya {WEAK}", "two-supply", [0, 2, 2, 5]),
        (camp, "recuperate partake", [2, 4, 2, 2]),
        (camp, "relax focus", [3, 2, 3, 3]),
        (stay, "recuperate consort", [2, 4, 4, 3]),
        (stay, "provision plan", [4, 2, 2, 5]),
        (f"undertake-journey Kaya Road {STRONG}", "speed", [3, 2, 2, 2]),
        (f"draw-circle Kaya {STRONG}", f"bloody-yourself to-the-death {WEAK}", [5, 1, 2, 3]),
        (f"forge-bond Kaya Inn {STRONG}", "spirit", [2, 2, 3, 3]),
        (f"test-bond Kaya Inn {STRONG}", "momentum", [4, 2, 2, 3]),
        (f"enter-fray Kaya Bear heart {WEAK}", "momentum", [4, 2, 2, 3]),
        (f"clash Kaya Bear {STRONG}", "momentum", [3, 2, 2, 3]),
        (f"endure-harm Kaya 1 {STRONG}", "shake-it-off", [1, 2, 2, 3]),
        (f"endure-stress Kaya 1 {STRONG}", "momentum", [3, 2, 1, 3]),
        (f"swear-vow Kaya Oath {MISS}", "press-on", [0, 2, 2, 3]),
        (f"swear-vow Kaya Oath {MISS}", f"forsake {WEAK}", [1, 2, 0, 3]),
    ]:
        assert after(party, moves(move, f"choose Kaya {choice}"), *meters) == values, (move, choice)


def test_a_choice_must_be_on_offer(party):
    party.play(f"""
        refuse ironsworn choose Kaya momentum
        ironsworn resupply Kaya {WEAK}
        refuse ironsworn choose Kaya supply
        ironsworn make-camp Kaya {STRONG}
        refuse ironsworn choose Kaya plan
        refuse ironsworn choose Kaya relax focus prepare
        ironsworn choose Kaya prepare
        refuse ironsworn choose Kaya prepare
        ironsworn choose Tor relax focus
        refuse ironsworn choose Tor prepare
    """)
    assert "Score 3." in party.play(f"ironsworn undertake-journey Kaya Road {MISS}")
    party.play("refuse ironsworn choose Kaya focus")


def test_a_burn_comes_to_the_same_as_rolling_its_result(party):
    party.play(f"ironsworn enter-fray Kaya Bear heart {STRONG}\nedit Kaya --supply 1 --bonds 2")
    names = ["momentum", "health", "supply", "unprepared", "bonds", "initiative", "to-choose"]
    fields = [f"Kaya {name}" for name in names]
    fields += ["Tor supply", "Tor momentum", "Bear progress", "Road progress", "Ash health"]
    for move in [
        "strike Kaya Bear",
        "undertake-journey Kaya Road",
        "heal Kaya",
        "secure-advantage Kaya wits --ally Tor",
        "test-bond Kaya Inn",
        "companion-harm Kaya Ash 1",
    ]:
        for rolled, burnt in [("1,7,8", STRONG), ("1,1,8", STRONG), ("1,7,10", WEAK)]:
            lines = moves("edit Kaya --momentum 9", f"{move} --faces {rolled}", "burn Kaya")
            direct = moves("edit Kaya --momentum 2", f"{move} {burnt}")
            assert after(party, lines, *fields) == after(party, direct, *fields), (move, rolled)


def test_momentum_its_bounds_and_its_burning(party):
    party.play(f"""
        edit Kaya --momentum 6
        ironsworn move Kaya shadow --faces 1,6,8     # a die must be below it
        refuse ironsworn burn Kaya
        ironsworn move Kaya shadow --faces 1,5,8
        ironsworn suffer Kaya 1 spirit
        refuse ironsworn burn Kaya
        edit Kaya --momentum 10
        edit Kaya --encumbered yes
        expect Kaya momentum 9
        ironsworn move Kaya shadow --faces 1,5,8
        ironsworn burn Kaya
        expect Kaya momentum 1
        refuse ironsworn burn Kaya
        edit Kaya --maimed yes --cursed yes
        ironsworn take Kaya 16 momentum
        expect Kaya momentum 7
        expect Kaya reset 0
        ironsworn suffer Kaya 16 momentum
        expect Kaya momentum -6
        expect Kaya setback 3
        refuse ironsworn face-setback Kaya health
        ironsworn face-setback Kaya health --amount 1
        expect Kaya health 1
        edit Oath --progress 3
        ironsworn face-setback Kaya progress --vow Oath
        expect Oath progress 1
        expect Kaya setback 0
        ironsworn endure-harm Kaya 3 {WEAK}
        expect Kaya setback 2
    """)


def test_supply_is_shared_and_runs_out(party):
    party.play(f"""
        expect Tor supply 3
        ironsworn hero Far --party Other
        ironsworn suffer Tor 5 supply
        expect Kaya supply 0
        expect Kaya unprepared yes
        expect Far supply 5
        expect Tor shortage 2
        ironsworn out-of-supply Tor spirit
        expect Tor spirit 3
        refuse ironsworn resupply Kaya
        ironsworn take Kaya 1 supply
        expect Kaya supply 0
        ironsworn sojourn Kaya --bond {STRONG}
        ironsworn choose Kaya provision equip recuperate
        expect Tor supply 3
        expect Tor unprepared no
        expect Ash health 3
    """)


def test_a_focus_in_a_sojourn(party):
    party.play(f"ironsworn sojourn Kaya {STRONG}")
    found = [after(party, moves(f"focus Kaya plan {each}"), "Kaya momentum") for each in RESULTS]
    assert found == [2, 5, 6]
    party.play("""
        edit Kaya --momentum 9 --spirit 0
        ironsworn focus Kaya consort --faces 1,1,8
        expect Kaya spirit 3
        ironsworn burn Kaya
        expect Kaya spirit 4
        refuse ironsworn focus Kaya plan
        refuse ironsworn choose Kaya consort
        ironsworn choose Kaya plan
        refuse ironsworn choose Kaya provision
    """)


def test_progress_harm_and_experience_by_rank(party):
    marks = [[3, 0], [2, 0], [1, 0], [0, 2], [0, 1]]
    for number, (rank, marked) in enumerate(zip(RANKS, marks, strict=True), 1):
        party.play(f"edit Oath --rank {rank}\nedit Bear --rank {rank}\nexpect Bear harm {number}")
        assert after(party, moves("reach-milestone Oath"), "Oath progress", "Oath ticks") == marked
        for faces, xp in [("1,2", number), ("1,10", number - 1)]:
            lines = moves("edit Oath --progress 5", f"fulfill-vow Kaya Oath --faces {faces}")
            assert after(party, lines, "Kaya xp") == xp
        assert after(party, moves(f"forsake-vow Tor Oath {WEAK}"), "Tor spirit") == 5 - number
    party.play("""
        edit Kaya --xp 5
        ironsworn advance Kaya Archer
        ironsworn advance Kaya Archer --upgrade
        expect Kaya xp 0
        ironsworn inflict Bear 5
        expect Bear progress 1
        expect Bear ticks 1
        ironsworn track Trial --rank dangerous
        ironsworn mark Trial --times 6
        expect Trial progress 10
    """)
    assert "weak hit" in party.play("ironsworn progress Trial --faces 9,10")


def test_a_journey(party):
    party.play(f"""
        ironsworn undertake-journey Kaya Road {MISS}
        ironsworn undertake-journey Kaya Road {WEAK}
        ironsworn undertake-journey Kaya Road {STRONG}
        expect Road progress 2
        expect Kaya supply 2
        ironsworn reach-destination Kaya Road --faces 2,3
        ironsworn choose Kaya recommit
        expect Road progress 1
        expect Road rank extreme
        edit Road --progress 9
        ironsworn reach-destination Kaya Road --faces 2,3
        ironsworn choose Kaya control
        expect Kaya next-add 1
        refuse ironsworn undertake-journey Kaya Road
    """)
    assert "Score 5." in party.play(f"ironsworn move Kaya iron {MISS}\nexpect Kaya next-add 0")


def test_a_fight(party):
    party.play(f"""
        refuse ironsworn strike Kaya Bear
        ironsworn foe Cub
        ironsworn enter-fray Kaya Bear heart --also Cub {STRONG}
        refuse ironsworn clash Kaya Bear
        ironsworn strike Kaya Bear {STRONG}
        expect Bear progress 3
        ironsworn strike Kaya Bear --harm 1 {WEAK}
        expect Bear progress 4
        refuse ironsworn strike Kaya Bear
        refuse ironsworn end-fight Kaya Bear
        ironsworn clash Kaya Bear {WEAK}
        expect Bear progress 6
        ironsworn turn-tide Kaya
        refuse ironsworn end-fight Kaya Bear
        ironsworn strike Kaya Cub --faces 1,4,10
        expect Cub progress 6
        expect Kaya momentum 5
        refuse ironsworn turn-tide Kaya
        ironsworn clash Kaya Bear {STRONG}
        ironsworn choose Kaya harm
        expect Bear progress 9
        expect Kaya momentum 5
        ironsworn end-fight Kaya Bear --faces 8,9
        expect Kaya initiative lost
        ironsworn choose Kaya harm {STRONG}
        expect Kaya health 0
        expect Kaya initiative held
        ironsworn end-fight Kaya Cub --faces 1,2
        expect Kaya initiative "no fight"
    """)


def test_at_no_health_or_spirit(party):
    party.play(f"""
        ironsworn endure-harm Kaya 4 {MISS}
        expect Kaya momentum -1
        ironsworn choose Kaya wounded
        ironsworn take Kaya 1 health
        expect Kaya health 0
        ironsworn endure-harm Kaya 0 {MISS}
        expect Kaya to-choose "maimed, risk-it"
    """)
    assert "Face Death" in party.play("ironsworn choose Kaya risk-it --faces 10")
    party.play(f"""
        ironsworn heal Tor --patient Kaya {STRONG}
        expect Kaya wounded no
        expect Kaya health 2
        ironsworn endure-stress Kaya 2 {MISS}
        ironsworn choose Kaya shaken
        ironsworn sojourn Kaya {WEAK}
        ironsworn choose Kaya hearten
        expect Kaya spirit 1
        expect Kaya shaken no
    """)


def test_death_and_the_quest_that_cheats_it(party):
    for move, burden in [("face-death", "cursed"), ("face-desolation", "tormented")]:
        party.play(f"""
            ironsworn {move} Kaya {WEAK}
            ironsworn choose Kaya quest
            ironsworn vow {burden}
            refuse ironsworn swear-vow Kaya {burden}
            edit {burden} --rank extreme --progress 10
            ironsworn swear-vow Kaya {burden} {WEAK}
            expect Kaya {burden} yes
            ironsworn fulfill-vow Kaya {burden} --faces 1,2
            expect Kaya {burden} no
        """)
    party.play("edit Kaya --momentum 10")
    assert "dies" not in party.play(f"ironsworn face-death Kaya {MISS}")
    party.play("refuse ironsworn move Kaya iron")
    assert "Kaya dies." in party.play("ironsworn choose Kaya accept\nundo")
    assert "weak hit" in party.play("ironsworn burn Kaya")
    assert "Tor is lost." in party.play(f"ironsworn face-desolation Tor {MISS}")
    party.play("refuse ironsworn move Tor iron")


def test_a_companion(party):
    harm, fields = "companion-harm Kaya Ash 2", ("Ash health", "Kaya momentum", "Kaya xp")
    rolls = [STRONG, WEAK, "--faces 2,9,10", MISS]
    assert [after(party, moves(f"{harm} {each}"), *fields) for each in rolls] == [
        [1, 1, 0],
        [0, 1, 0],
        [0, 0, 0],
        [0, 0, 1],
    ]


def test_bonds_and_the_epilogue(party):
    party.play(f"""
        edit Kaya --bonds 6
        ironsworn forge-bond Kaya Inn {STRONG}
        ironsworn forge-bond Kaya Mill {WEAK}
        expect Kaya bonds 7
        ironsworn choose Kaya bond
        ironsworn test-bond Kaya Mill {MISS}
        expect Kaya bonds 7
        edit Kaya --bonds 11
    """)
    assert "never foresaw" in party.play("ironsworn write-epilogue Kaya --faces 1,2")
