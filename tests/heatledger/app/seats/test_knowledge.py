import random
import re
from contextlib import suppress

import pytest

from heatledger import BadUsage, Refused
from heatledger.app.context import Caller, Context
from heatledger.app.language.completion import suggest
from heatledger.app.language.memory import Memory
from tests.support.moves.packs import HEIST
from tests.support.players_eyes import all_that_players_see
from tests.support.table import fresh_table

QUESTIONS = ("log", "status", "export html", "export csv", "search lock", "recap", "replay --json")


def all_of(seat):
    return "\n".join(str(seat.run(line)) for line in QUESTIONS)


def test_some_know_more_than_others(ana, bo, campaign):
    campaign.batch(
        [
            "grid damage Vault 1 --note Earlier",
            'note "The lock is a fake." --to Ana',
            "reveal Vault --to Ana",
            "hide Door health",
            "reveal Door health --to Ana",
        ]
    )
    bo.do('note "I pocket the lockpick." --to gm')
    ana.do("grid intrude Nyx Vault -a 1")
    ours, theirs = all_of(ana), all_of(bo)
    shared = "\n".join(all_that_players_see(campaign, ["lock"]).values())
    assert "fake" in ours and "Vault" in ours and "lockpick" not in ours and "Earlier" not in ours
    assert "lockpick" in theirs and "fake" not in theirs and "Vault" not in theirs
    assert not any(word in shared for word in ("fake", "lockpick", "Vault"))
    assert ana.get("Door", "health") == 6 and "health" not in bo.status("Door").things[0].fields
    assert "Vault" not in str(ana.run("status --players"))
    assert any("fake" in "".join(entry.lines) for entry in ana.follow(0, timeout=0))
    campaign.do("reveal Vault --to Ana --past")
    assert "Earlier" in str(ana.run("log"))
    campaign.do("reveal Vault")
    assert "Earlier" not in str(bo.run("log"))
    campaign.batch(["undo", "hide Vault"])
    assert "Vault" not in all_of(ana)


def test_a_refusal_that_rests_on_a_secret_has_no_cause_and_the_gm_is_told(ana, table, refusal):
    table.play("""
        grid script Spike --ram 2
        grid script Leech --ram 3 --passive --secret
        grid load Slate Spike Leech
        grid start Slate Leech
    """)
    seal = str(ana.run("seal"))
    for _ in range(2):
        error = refusal(ana, "grid start Slate Spike")
        assert (error.code, error.things, error.__context__) == ("withheld", [], None)
        assert str(error) == "That cannot be done now.\nThe GM has been told why."
    before, told = table.campaign.log(last=2)
    assert told.secret and "would need 5 RAM" in told.lines[0] and not before.seat
    assert str(ana.run("seal")) == seal and "refused" not in str(ana.run("log"))
    assert "must reboot" in str(refusal(ana, "grid purge Nyx"))


def test_odds_and_a_packs_words_that_rest_on_a_secret_are_withheld(ana, table, refusal):
    table.play(f"""
        pack add {HEIST}
        heist ring Owls --loot 0
        seat edit Ana --plays Nyx --plays Owls
    """)
    assert "has no loot" in str(refusal(ana, "heist feast Owls"))
    assert ana.run("odds grid intrude Nyx Door").answer.rows
    table.play("hide Owls loot\nhide Door firewall")
    for line in ("heist feast Owls", "odds heist feast Owls", "odds grid intrude Nyx Door"):
        assert refusal(ana, line).code == "withheld"
    assert ana.do("grid intrude Nyx Door -a 1").lines


def test_disputes_are_numbered_as_the_seat_knows_them(ana, campaign, refusal):
    secret = campaign.do("note hush --secret --label hush")
    campaign.do("dispute open hush why")
    for ref in ("hush", secret.number, 2):
        assert "know no entry" in str(refusal(ana, f"dispute open {ref} why"))
    ana.do(f"dispute open {ana.do('roll d6').id} Cocked")
    assert "Cocked (by Ana)" in str(ana.run("dispute show 1"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("grid intrude ", ["Nyx"]),
        ("grid intrude Nyx ", ["Slate", "Door"]),
        ("grid intrude Nyx Door --d", []),
        ("grid intrude Nyx Door --ha", ["--hardline"]),
        ("get campaign e", ["elapsed"]),
        ("und", []),
        ("log --at ", []),
    ],
)
def test_completion_offers_what_the_seat_may_send(ana, campaign, text, words):
    caller = Caller("page", seat="Ana")
    with campaign.reading():
        known = Context.of(campaign, caller).known()
        found = suggest(text, known, Memory(), caller)
    assert [item.word for item in found.items] == words


def test_what_a_seat_can_do_now(ana):
    actions = {(a.words, a.actor): a for a in ana.run("actions").answer}
    assert actions["grid intrude", "Nyx"].values == {"runner": "Nyx", "device": "Door"}
    assert "must reboot" in actions["grid purge", "Nyx"].refusal
    assert ("track up", "Rations") in actions and ("grid watch", "Nyx") not in actions


def test_a_roll_does_not_read_out_a_field_that_a_hidden_thing_moves(ana, table, refusal):
    table.play("""
        grid script Leech --ram 3 --passive --secret
        grid load Slate Leech
        grid start Slate Leech
    """)
    for line in ("roll 100+@ram-used --by Slate", "odds roll 100+@ram-used --by Slate"):
        assert refusal(ana, line).code == "withheld"


@pytest.mark.parametrize("seed", [0, 1])
def test_no_correction_passes_on_what_one_seat_was_told(ana, bo, campaign, seed):
    rng, last_seat = random.Random(seed), campaign.get("campaign", "entries")
    for _ in range(80):
        top = campaign.get("campaign", "entries")
        near = max(top - rng.randrange(4), last_seat + 1)
        line = rng.choice(
            [
                *("note canary --to Ana", "reveal Vault --to Ana --note canary", "hide Vault"),
                *('call Ana "roll d6" --note canary', "grid damage Vault 1 --note canary"),
                *("--as Ana answer", "--as Ana note canary --to gm", "--as Bo roll d6"),
                *("--as Ana grid intrude Nyx Vault -a 1", "--as Ana call gm reroll --note canary"),
                *("undo", "undo", "redo", "answer", f"decline {near} --note canary"),
                f"retcon {near} --drop --reason r --apply",
                f'retcon {near} --insert-before "note canary --to Ana" --reason r --apply',
                f'retcon {near} --with "note canary --to Ana" --reason r --apply',
                f'retcon {near} --with "note plain" --reason r --apply',
                f"dispute open {near} why",
            ]
        )
        if line == "undo" and campaign.history.state.position.top <= last_seat:
            continue
        with suppress(Refused, BadUsage):
            campaign.run(line)
    assert "canary" in all_of(ana)
    assert not re.search("canary|Vault", all_of(bo) + str(bo.run("calls")))
    with fresh_table() as copy:
        copy.play(str(campaign.run("export play --gm")))
        assert not re.search("canary|Vault", str(copy.campaign.seat("Bo").run("log")))


@pytest.mark.parametrize("plays", ["--plays Ghost", "--plays Ghost --plays Rook", "--plays Rook"])
def test_a_new_seat_reads_the_same_if_it_also_plays_a_hidden_thing(bo, campaign, plays):
    campaign.do(f"seat add Cy {plays}")
    assert bo.log(last=1)[0].lines == [
        "Cy has a player's seat." + " Cy plays Rook." * ("Rook" in plays)
    ]
