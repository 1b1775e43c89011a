"""What the bot would send, for far more than one night has."""

from contextlib import closing, suppress
from random import Random

import pytest

from exports.shared.chat import length
from heatledger import HeatledgerError
from heatledger.discord import slash, wording
from heatledger.discord.table import Table
from tests.support.random_play import play_randomly, set_up

GM, ANA = 1, 2


@pytest.fixture
def bound(campaign):
    with closing(Table(str(campaign.location))) as table:
        yield table


def test_the_channel_is_told_all_that_post_would_send(campaign, bound):
    set_up(campaign)
    bound.bind(1, 1, GM, 1)
    first = campaign.do("session start").number
    play_randomly(campaign, Random(3), 120, corrections=True, secrets=True)
    campaign.do("session end")
    posts = bound.unsent()
    told = [line for post in posts for line in post.message.text.split("\n")]
    feed = "\n".join(campaign.run(f"post --dry-run --from {first}").answer.unsent).split("\n")
    assert len(feed) > 30
    assert [line for line in told if not {*line} & {*"█░"}] == feed
    assert max(length(post.message.text) for post in posts) <= 2000


def test_no_completion_gives_a_player_a_secret(crew, bound):
    crew.do("note canary --secret --label canary-label")
    bound.bind(1, 1, GM, 1)
    bound.answer(GM, lambda gm: bound.set_up(gm, "seat", {"user": ANA, "seat": "Ana"}))
    offered = {GM: set(), ANA: set()}
    for command in slash.registered(bound.commands)[1:]:
        inner = [each for each in command.get("options", []) if each["type"] == 1]
        for leaf in inner or [command]:
            words = [command["name"], leaf["name"]][: 1 + bool(inner)]
            boxes = [each["name"] for each in leaf.get("options", []) if "autocomplete" in each]
            for box in boxes:
                for user, found in offered.items():
                    with suppress(HeatledgerError):
                        found.update(bound.complete(user, words, {box: ""}, box))
    assert {"CanaryVault", "CanaryGhost", "canary-label"} <= offered[GM]
    assert {"Nyx", "Door"} <= offered[ANA]
    assert "canary" not in "".join(offered[ANA]).lower()


@pytest.mark.parametrize("piece", ["*", "@", "`", "🎲", "@\n", "#\n", "\u2028#"])
@pytest.mark.parametrize("times", [600, 1999, 5000])
def test_an_answer_always_fits_a_message_and_loses_nothing(piece, times):
    for word in (wording.plain, wording.in_columns):
        message = word(text := piece * times)
        assert 0 < length(message.text) <= 2000
        whole = message.file[1].decode() if message.file else message.text
        assert whole.count(piece.strip()) >= text.count(piece.strip())


def test_users_words_stay_text():
    assert wording.plain("a\n# b\n[c](d) <@1>").text == "a\n\\# b\n\\[c\\](d) \\<@\u200b1\\>"
    assert wording.in_columns("``` x").text.count("```") == 2


def test_help_lists_what_a_seat_may_send(crew, bound):
    bound.bind(1, 1, GM, 1)
    bound.answer(GM, lambda gm: bound.set_up(gm, "seat", {"user": ANA, "seat": "Ana"}))
    gm, ana = (bound.answer(user, lambda p: p.line("help", 1))[0].text for user in (GM, ANA))
    assert ("retcon" in gm, "retcon" in ana, "roll" in ana) == (True, False, True)
