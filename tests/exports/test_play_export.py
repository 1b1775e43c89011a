from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from heatledger.app.jobs.export import Export
from ledger.core.commands import Edit, Note, Rename, StartSession
from ledger.history.timeline import Timeline
from tests.support.meddling import meddle
from tests.support.random_play import play_randomly, set_up, values
from tests.support.table import fresh_table

AWKWARD = st.lists(
    st.sampled_from(
        ['"', "“", "”", "#", "--title", "-", "\n", " ", "'", "\\", "none", "東", "\u2028"]
    ),
    min_size=1,
    max_size=6,
).map("".join)


def script(campaign):
    return campaign.ask(Export(format="play", gm=True)).text


def told(campaign):
    steps = Timeline(campaign.history).standing()
    return [
        (step.command, step.note, step.secret, [d.shown()[:3] for d in step.dice]) for step in steps
    ]


@settings(max_examples=8)
@given(st.integers())
def test_a_random_corrected_campaign_plays_back_to_the_same_state(seed):
    with fresh_table() as original, fresh_table() as copy:
        set_up(original.campaign)
        original.play("session start")
        play_randomly(original.campaign, Random(seed), 80, corrections=True)
        copy.play(script(original.campaign))
        assert values(copy.campaign) == values(original.campaign)
        assert told(copy.campaign)[2:] == told(original.campaign)[1:]
        assert all(die.by == "table" for each in copy.campaign.log() for die in each.dice)


@settings(max_examples=10)
@given(st.integers())
def test_secrets_and_disputes_survive_any_meddling(seed):
    def public_notes(campaign):
        read = campaign.log(players=True)
        return [
            each.lines for each in read if each.command == "note" and each.lines and not each.void
        ]

    rng = Random(seed)
    with fresh_table() as original, fresh_table() as copy:
        original.play("note one\nnote two\nnote three")
        for _ in range(60):
            meddle(original.campaign, rng)
        copy.play(script(original.campaign))
        assert values(copy.campaign) == values(original.campaign)
        assert public_notes(copy.campaign) == public_notes(original.campaign)


def test_a_dispute_over_an_undone_secret_stays_secret(table):
    table.play('note hush --secret\nundo\ndispute open 2 "the walrus was never said"')
    with fresh_table() as copy:
        copy.play(script(table.campaign))
        assert "walrus" in copy.play("log") and "walrus" not in copy.play("log --players")


@given(AWKWARD.filter(str.strip))
def test_any_text_comes_back_as_it_was(text):
    with fresh_table() as original, fresh_table() as copy:
        original.play("grid device Door")
        original.campaign.batch(
            [
                Edit(name="campaign", options=[f"--title={text}"]),
                StartSession(title=text),
                Note(text=text, note=text, label=text),
                Rename(old="Door", new=text),
            ]
        )
        copy.play(script(original.campaign))
        assert copy.campaign.status() == original.campaign.status()
        note = copy.campaign.log()[-2]
        assert (note.lines, note.note, note.label) == ([text], text, " ".join(text.split()))


def test_the_title_and_the_calendar_come_along(table, tmp_path):
    start = "2077-03-01 21:30"
    with table.campaign.new(tmp_path / "a.campaign", "--Neon “Rain”", start) as original:
        table.play(script(original))
        assert table.campaign.status() == original.status()


def test_reveals_and_disputes_still_name_their_entries(table):
    table.play("""
        note undone
        undo
        note "the vault is empty" --secret
        note "the fixer lies" --secret --label entry-4
        note dropped --secret --label gone
        reveal --entry 4
        reveal --entry gone
        retcon gone --drop --reason slip --apply
        dispute open 2 "never said"
        dispute open 4 "it was full"
        dispute settle 2 "it was empty"
        note later --secret --label later
        retcon 5 --insert-before "reveal --entry later" --reason slip --apply
    """)
    text = script(table.campaign)
    assert 'dispute open 1 "never said"  # the disputed entry is not in this file' in text
    with fresh_table() as copy:
        copy.play(text)
        seen = [line for each in copy.campaign.log(players=True) for line in each.lines]
        assert {"the vault is empty", "later"} <= set(seen)
        assert "the fixer lies" not in seen
        assert ["Ruling on entry 3: it was empty"] in [each.lines for each in copy.campaign.log()]
        assert copy.campaign.history.state.campaign.open_disputes == [1]


def test_what_a_correction_kept_from_the_players_stays_so(table):
    table.play("""
        grid device Turret --secret
        roll d8 --by Turret --faces 3 --label walrus --note "it tracks the heron"
        retcon walrus --with "roll d8 --faces 3" --reason slip --apply
        dispute open walrus "it was a 4"
        retcon 2 --insert-before "grid device Camera --public" --reason forgot --secret --apply
        grid device Door --public --label door
        retcon door --with "grid device Door --public --note pelican" --reason slip --secret --apply
        note plain --label plain
        retcon plain --with "note ostrich" --reason slip --apply --label fix
        hide --entry fix
    """)
    with fresh_table() as copy:
        copy.play(script(table.campaign))
        assert [card.name for card in copy.campaign.status(players=True).things] == ["Door"]
        whole, seen = copy.play("log"), copy.play("log --players")
        assert "Rolled d8: 3." in seen and "it was a 4" in whole
        for secret in ("walrus", "heron", "Camera", "pelican", "ostrich"):
            assert secret in whole and secret not in seen
