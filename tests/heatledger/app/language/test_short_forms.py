import pytest

from heatledger import BadUsage, Refused
from heatledger.app.catalog import catalog_of
from heatledger.app.language.memory import Memory
from heatledger.app.language.short_forms import expand
from ledger.syntax.render import render
from ledger.syntax.words import split_lines
from tests.support.cast import CAST
from tests.support.catalog import catalog
from tests.support.repository import SCENARIOS


@pytest.fixture
def type_line(table):
    """Expands a line as the shell would, just after the entries so far."""
    table.play(CAST)

    def type_line(line):
        with table.campaign.reading():
            timeline = table.campaign.timeline()
            return expand(line, timeline, Memory.recalled(timeline))

    return type_line


@pytest.mark.parametrize(
    ("short", "full", "assumed"),
    [
        ("intrude Vex Turret -a 3", "grid intrude Vex Turret --aggression 3", []),
        ("INTRUDE vex -a 3", 'grid intrude vex "Main Door" --aggression 3', ["Main Door"]),
        ("intrude Turret -a 1", "grid intrude Nyx Turret --aggression 1", ["Nyx"]),
        (
            "grid intrude --agg=2",
            'grid intrude Nyx "Main Door" --aggression 2',
            ["Nyx", "Main Door"],
        ),
        ("use Spike", 'grid use Nyx Spike "Main Door"', ["Nyx", "Main Door"]),
        ("damage 2", 'grid damage "Main Door" 2', ["Main Door"]),
        ("grid repair 2", 'grid repair "Main Door" 2', ["Main Door"]),
        ('watch "they come"', 'grid watch Nyx "they come"', ["Nyx"]),
        ("why heat", "why Nyx heat", ["Nyx"]),
        ("get health", 'get "Main Door" health', ["Main Door"]),
        ("get keys Turret", "get Nyx keys Turret", ["Nyx"]),
        ("adjust heat 4 -r slip", "adjust Nyx heat 4 --reason slip", ["Nyx"]),
        ("device Cam -f d6 --note -x", 'grid device Cam --firewall d6 --note "-x"', []),
        ("start Slate Spike", "grid start Slate Spike", []),
        ("end", "session end", []),
        ("add Doom --max 6", "track add Doom --max 6", []),
        ("character Kira", "add character Kira", []),
        ("2d6+1 -f 3,4", "roll 2d6+1 --faces 3,4", []),
        ("D20", "roll D20", []),
        ("nyx", "status nyx", []),
        ("odds intrude Turret --at 9", "odds grid intrude Nyx Turret --at 9", ["Nyx"]),
    ],
)
def test_a_short_line_is_written_out(type_line, short, full, assumed):
    expansion = type_line(short)
    assert render(catalog.parse(expansion.words).request) == render(catalog.parse(full).request)
    assert list(expansion.assumed) == assumed
    assert all(name in expansion.remark.partition("assumed")[2] for name in assumed)
    assert catalog.parse(expansion.remark[2:].partition("  (")[0]) == catalog.parse(expansion.words)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("intrude Nxy -a 3", "Did you mean Nyx?"),
        ("intrude Nxy Turret -a 3", "Did you mean Nyx?"),
        ("watch Vxe is traced", "Did you mean Vex?"),
        ("watch Vex", "needs TEXT"),
        ("intrude Turret", "needs --aggression"),
        ("intrude -a 3 -s 1", "-s could be --shards or --secret"),
        ("start Slaet Spkie", "could be `grid start` or `session start`"),
        ("retire", "needs NAME"),
        ("rename Ghost", "Nothing is called 'Ghost'"),
        ("add charcter Kira", "Did you mean character?"),
        ("intrdue", "Did you mean intrude?"),
    ],
)
def test_nothing_is_guessed(table, type_line, line, message):
    with pytest.raises((BadUsage, Refused)) as error:
        table.campaign.run(catalog.parse(type_line(line).words).request)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("line", "guessed"),
    [
        ("intrude Vex -a 3", ["Main Door"]),
        ("intrude Turret -a 3", ["Nyx"]),
        ("damage 2", ["Main Door"]),
        ("intrude Vex Turret -a 3", []),
        ("grid repair 2", []),
        ("purge", []),
        ("odds intrude", []),
    ],
)
def test_a_guess_that_may_do_harm_needs_a_yes(type_line, line, guessed):
    assert list(type_line(line).guessed) == guessed


def test_the_only_one_of_its_kind_is_no_guess(table, type_line):
    table.play("retire Vex")
    assert not type_line("intrude Turret -a 3").question


def test_a_script_is_loaded_on_a_deck_and_not_on_the_latest_target(type_line):
    assert type_line("grid load Spike").assumed == ["Slate"]


def test_the_target_outlasts_work_on_ones_own_deck(table, type_line):
    table.play("grid load Slate Spike")
    assert type_line("intrude -a 1").assumed == ["Nyx", "Main Door"]


def test_memory_follows_a_rename_and_forgets_what_left_play(table):
    table.play(CAST)
    with table.campaign.reading():
        memory = Memory.recalled(table.campaign.timeline())
    table.play('rename Nyx Echo\nretire "Main Door"')
    assert expand("intrude -a 1", table.campaign.timeline(), memory).assumed == [
        "Echo",
        "Turret",
    ]


def test_without_memory_a_name_is_needed(table):
    table.play(CAST)
    with pytest.raises(BadUsage, match="needs RUNNER"):
        catalog.parse(expand("purge", table.campaign.timeline(), Memory()).words)


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_scenarios_mean_the_same_in_full_and_without_their_game(campaign, scenario):
    memory, games = Memory(), ("grid", "chrome", "slice", "nodes", "blades", "ironsworn")
    campaign.status()
    for _, words in split_lines(scenario.read_text("utf-8").splitlines(keepends=True)):
        if words[0] != "refuse":
            now = campaign.timeline()
            catalog = catalog_of(now.registry)
            form = catalog.parse(words).request
            in_full = expand(words, now, memory)
            assert (catalog.parse(in_full.words).request, in_full.remark) == (form, "")
            if words[0] in games:
                assert catalog.parse(expand(words[1:], now, memory).words).request == form
            campaign.run(form)
            memory.note(form, campaign.history.state)


def test_a_verb_of_several_games_goes_by_what_is_named_or_was_named_last(table, type_line):
    table.play("slice slicer Teela --hacking d8 --vigor d6")
    meant = {
        "repair": "slice repair",
        "repair Turret": "grid repair",
        "repair 2": "grid repair",
        "roll": "slice roll",
        "roll -t 5 -w 2": "slice roll",
        "roll Teela": "slice roll",
        "roll 2d6": "roll",
    }
    assert {line: catalog.parse(type_line(line).words).request.words for line in meant} == meant
    table.play("grid damage Turret 1")
    assert catalog.parse(type_line("repair").words).request.words == "grid repair"
