import pytest

from heatledger.app.language.completion import suggest
from heatledger.app.language.memory import Memory
from heatledger.shell.session import SHELL
from ledger.games.nodes import rules
from ledger.games.nodes.commands import ShowMap

NUMBERS = "--vigilance 7 --threat 1"


def graph(table, **options):
    answer = table.campaign.ask(ShowMap(program="Relay", **options))
    return {node.name: node for node in answer.nodes}


def players_read(table):
    looks = ("log", "status", "nodes map Relay")
    lines = [f"{look} --players{json}" for look in looks for json in ("", " --json")]
    return table.play("\n".join([*lines, "replay --players"]))


def test_node_names_belong_to_their_program(table):
    table.play(f"""
        nodes program Other --alert 1 --interception 1 --public
        nodes node Other Gate {NUMBERS}
        nodes node Other Kat {NUMBERS}
    """)
    assert "already has a node Gate" in table.refused(f"nodes node Relay gate {NUMBERS}")
    assert "no node 'Trap'" in table.refused(f"nodes node Other X {NUMBERS} --after Trap")


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ('--on missed "focus +1" --on MISSED "focus +2"', "twice"),
        ('--on always "focus +1"', "stealthy"),
        ("--on missed", "WHEN EFFECT"),
        ("--after X", "no node 'X'"),
        ("--replace", "no node 'X'"),
    ],
)
def test_a_bad_node_is_refused(table, options, hint):
    assert hint in table.refused(f"nodes node Relay X {NUMBERS} {options}")


def test_a_node_can_be_replaced_without_losing_its_place_or_making_a_loop(table):
    table.play("""
        nodes begin Kat Relay
        nodes capture Kat Gate --dice 6,6
        nodes node Relay GATE --vigilance 3 --threat 0 --replace
        edit Relay --interception 1
    """)
    nodes = graph(table)
    assert (nodes["GATE"].vigilance, nodes["GATE"].captured_by) == (3, ["Kat"])
    assert nodes["Core"].after == ["GATE"]
    for loop in ("Gate", "Core"):
        line = f"nodes node Relay Gate {NUMBERS} --after {loop} --replace"
        assert "cannot follow" in table.refused(line)


def test_the_longest_chain_is_drawn_and_one_more_node_is_refused(table):
    names = ["Core", *(f"N{number}" for number in range(rules.MOST_NODES - 3))]
    table.campaign.batch(
        f"nodes node Relay {name} {NUMBERS} --after {names[place]}"
        for place, name in enumerate(names[1:])
    )
    assert len(table.play("nodes map Relay").splitlines()) == rules.MOST_NODES + 1
    assert "at most 200" in table.refused(f"nodes node Relay More {NUMBERS}")


def test_the_map_marks_what_is_captured_and_open(table):
    table.play(f"""
        nodes node Relay Den {NUMBERS} --after Trap --after Core --on missed "focus -1"
        nodes begin Kat Relay --label start
        nodes capture Kat Gate --dice 6,6
        adjust Kat vigilance 1 --reason test
    """)
    assert table.play("nodes map Relay").splitlines() == [
        "Relay: Alert 5, Interception 2",
        "├─ ● Gate  Vigilance 7, Threat 2",
        "│  └─ ○ Core  Vigilance 9 (10 for Kat), Threat 1, critical",
        "└─ ○ Trap  Vigilance 7 (8 for Kat), Threat 5",
        "   └─ · Den  Vigilance 7, Threat 1, also after Core",
        "          missed: focus -1",
        "● captured, ○ open, · out of reach. Kat: hidden.",
    ]
    assert [node.depth for node in graph(table).values()] == [0, 0, 1, 2]
    assert graph(table, at="start")["Gate"].open_to == {"Kat": 7}


def test_the_map_prefers_the_runners_inside(table):
    table.play("""
        nodes runner Kit --capture 0 --public
        nodes begin Kat Relay
        nodes capture Kat Gate --dice 6,6
        nodes disconnect Kat
    """)
    assert graph(table)["Gate"].captured_by == ["Kat"]
    assert "not in Relay" in table.refused("nodes map Relay --runner Kit")
    table.play("nodes begin Kit Relay")
    assert graph(table)["Gate"].captured_by == []
    assert graph(table, runner="Kat")["Gate"].captured_by == ["Kat"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("nodes capture Kat ", ["Gate", "Trap"]),
        ("nodes node Relay X --after ", ["Gate", "Trap", "Core"]),
        ("nodes node Relay X --on ", ["stealthy", "noticed", "hunted", "missed"]),
    ],
)
def test_completion_offers_nodes(table, text, words):
    table.play("nodes begin Kat Relay")
    with table.campaign.reading():
        timeline = table.campaign.timeline()
    assert [
        item.word for item in suggest(text, timeline, Memory.recalled(timeline), SHELL).items
    ] == words


class TestSecrets:
    SECRET = (
        "nodes node Relay Backdoor --vigilance 7 --threat 1 --after Gate --secret --label door "
        '--on stealthy "later: credits +777 | credits -4242"'
    )

    def test_a_secret_node_leaves_no_trace_until_it_is_revealed(self, table):
        table.play("nodes begin Kat Relay\nnodes capture Kat Gate --dice 6,6")
        before = players_read(table)
        table.play(self.SECRET)
        assert players_read(table) == before
        assert graph(table)["Backdoor"].secret
        assert "Backdoor" in table.play("status Kat")
        table.play("reveal --entry door")
        assert graph(table, players=True)["Backdoor"].open_to == {"Kat": 7}

    def test_nothing_done_around_a_secret_node_names_it(self, table):
        table.play(f"""
            {self.SECRET}
            nodes node Relay Beyond {NUMBERS} --after Backdoor
            nodes node Relay Hall {NUMBERS} --after Backdoor --after Trap
            nodes node Relay Beyond --vigilance 1 --threat 1 --after Gate --replace
            nodes begin Kat Relay
            nodes capture Kat Gate --dice 6,6
            undo
            redo
            nodes capture Kat Backdoor --dice 6,6 --choose-later
        """)
        seen = players_read(table)
        table.play("nodes choose Kat 1\nadjust Kat status hunted --reason test")
        seen += players_read(table)
        table.play("nodes redeem Kat")
        seen += players_read(table)
        assert graph(table, players=True)["Hall"].after == ["Trap"]
        for word in ("Backdoor", "Beyond", "credits +777", "-4242 ", "secret-nodes"):
            assert word not in seen

    def test_a_node_can_be_taken_off_the_map_afterwards(self, table):
        table.play(f"""
            nodes node Relay Oops {NUMBERS} --label oops
            nodes begin Kat Relay --label start
            hide --entry oops
        """)
        assert "Oops" not in players_read(table)
        assert "Oops" not in graph(table, players=True, at="start")

    def test_a_node_that_is_hidden_later_is_named_in_no_other_entry(self, table):
        table.play(f"""
            nodes node Relay Oops {NUMBERS} --label oops
            nodes node Relay Beyond {NUMBERS} --after Oops --after Gate
            nodes begin Kat Relay --label start
            nodes capture Kat Oops --dice 3,4 --label taken
        """)
        before = players_read(table)
        table.play("hide --entry oops")
        earlier = table.play("status --players --at start\nwhy Kat captured --players")
        assert "Oops" not in players_read(table) + earlier
        table.play("undo")
        assert players_read(table) == before

    @pytest.mark.parametrize("setting", ["alert", "interception", "suspicion"])
    def test_a_hidden_setting_shows_neither_on_the_map_nor_on_the_runner(self, table, setting):
        numbers = {"alert": 9000, "interception": 1, "suspicion": 1} | {setting: 8642}
        table.play(f"""
            nodes program Deep {" ".join(f"--{name} {n}" for name, n in numbers.items())} --public
            nodes node Deep Door {NUMBERS}
            hide Deep {setting}
            nodes begin Kat Deep
        """)
        for line in ("note in", "adjust Kat status hunted --reason x", "nodes disconnect Kat"):
            table.play(line)
            looks = ("status", "status Kat", "log", "replay", "nodes map Deep")
            assert "8642" not in table.play("\n".join(f"{look} --players" for look in looks))
            assert 8642 not in table.campaign.status("Kat", players=True).things[0].fields.values()

    def test_a_hidden_runner_is_not_on_the_map(self, table):
        table.play(
            "reveal Relay\nhide Kat\nnodes begin Kat Relay\nnodes capture Kat Gate --dice 6,6"
        )
        assert "Kat" not in players_read(table)
        assert graph(table, players=True)["Gate"].captured_by == []

    @pytest.mark.parametrize("what", ["Relay", "Relay nodes"])
    def test_a_hidden_program_has_no_map(self, table, what):
        table.play(f"hide {what}\nnodes begin Kat Relay\nnodes capture Kat Trap --dice 6,6")
        assert table.refused("nodes map Relay --players")
        assert "Core" not in table.play("log --players\nstatus --players")
