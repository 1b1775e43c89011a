import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heatledger import HeatledgerError
from heatledger.app.language.completion import suggest
from heatledger.app.language.memory import Memory
from heatledger.app.language.short_forms import expand
from heatledger.shell.session import SHELL
from tests.support.cast import CAST
from tests.support.catalog import catalog


@pytest.fixture
def timeline(table):
    table.play(CAST + "grid device Old\nretire Old")
    with table.campaign.reading():
        return table.campaign.timeline()


def offered(text, timeline):
    return [item.typed for item in suggest(text, timeline, Memory.recalled(timeline), SHELL).items]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("intr", ["intrude"]),
        ("add ", ["character", "faction", "place", "item"]),
        ("note Hi --about tu", ["Turret"]),
        ("play a.csv --each grid", ['"grid device"', '"grid runner"', '"grid script"']),
        ("GRID pu", ["purge"]),
        ("grid purge ", ["Vex", "Nyx"]),
        ("grid intrude nyx ", ["Slate", "Turret", '"Main Door"']),
        ("intrude t", ["Turret"]),
        ("intrude Nyx door", ['"Main Door"']),
        ('intrude Nyx "main d', ['"Main Door"']),
        ("intrude Nyx Turret --h", ["--hardline", "--hits", "--hot"]),
        ("intrude Nyx Turret --hardline --ha", []),
        ("intrude Nyx Turret --defender v", ["Vex"]),
        ("grid find Nyx ", ["investigating", "perception"]),
        ("grid device Cam -f d1", ["d10", "d12"]),
        ("grid device Cam --kind ", ["device", "network", "host"]),
        ("get Turret ", ["health", "state", "ram-used", "effects"]),
        ("adjust Turret ", ["health"]),
        ("why Nyx keys t", ["Turret"]),
        ("why hea", ["heat", "health"]),
        ("expect Nyx link ", ["connected", "rebooted", "purging"]),
        ("rule set grid.p", ["grid.purge"]),
        ("rule set grid.purge ", ["all", "last-intrusion"]),
        ("status --at ", ["opening"]),
        ("restore ", ["Old"]),
        ("edit Nyx --ha", ["--hacking"]),
        ("edit Nyx --deck s", ["Slate"]),
        ("reroll --fi", ["--firewall"]),
        ("odds grid intrude Nyx T", ["Turret"]),
        ("note # gr", []),
        ("nonsense ", []),
    ],
)
def test_what_may_come_next(timeline, text, words):
    assert offered(text, timeline) == words


def test_options_follow_the_arguments_with_the_required_one_first(timeline):
    assert offered("grid intrude Nyx Turret ", timeline)[0] == "--aggression"


def test_a_retcon_offers_the_options_of_its_entry(table, timeline):
    table.play("grid intrude Nyx Turret --aggression 1 --label hack")
    with table.campaign.reading():
        assert offered("retcon hack --fi", table.campaign.timeline()) == ["--firewall"]


def test_a_suggestion_replaces_the_word_with_its_open_quote(timeline):
    assert suggest('status "Main D', timeline, Memory(), SHELL).start == len("status ")


def test_no_half_typed_line_raises(timeline):
    memory = Memory.recalled(timeline)
    known = sorted({word for form in catalog.models() for word in form.example.split()})
    word = st.sampled_from([*known, "Nyx", "Turret", "--", "-a", '"', "#", "campaign", ""])

    @settings(max_examples=300)
    @given(st.sampled_from(catalog.models()), st.booleans(), st.lists(word, max_size=5))
    def check(form, short, words):
        text = " ".join([form.words.split()[-1] if short else form.words, *words])
        assert 0 <= suggest(text, timeline, memory, SHELL).start <= len(text)
        try:
            catalog.parse(expand(text, timeline, memory).words)
        except HeatledgerError as error:
            assert str(error)

    check()


def test_a_game_suggests_its_own_words(table):
    table.play(
        "nodes program Relais --alert 4 --interception 2\n"
        'nodes node Relais "Front Desk" --vigilance 7 --threat 2\n'
        "nodes runner Kat --capture 1\nnodes begin Kat Relais"
    )
    with table.campaign.reading():
        assert offered("capture f", table.campaign.timeline()) == ['"Front Desk"']
