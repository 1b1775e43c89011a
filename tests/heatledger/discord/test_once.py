"""Nothing is lost or doubled, whatever fails."""

import asyncio
import threading

from heatledger import Campaign
from heatledger.discord.sender import Sender
from heatledger.discord.table import Table
from tests.support.simulated import Server, in_a_loop, running, said

MESSAGES = "/channels/*/messages"


def interactions_of(bot, monkeypatch):
    """Each as the gateway delivers it, from now on."""
    delivered, emit = [], bot.env.backend.emit

    def noting(event, payload, *more, **options):
        delivered.extend([payload] if event == "INTERACTION_CREATE" else [])
        emit(event, payload, *more, **options)

    monkeypatch.setattr(bot.env.backend, "emit", noting)
    return delivered


@in_a_loop
async def test_a_redelivery_and_a_double_click_record_once(crew, tmp_path, monkeypatch):
    async with running(tmp_path) as bot:
        s = Server(bot)
        await s.bind("test", Ana=s.ana)
        delivered, before = interactions_of(bot, monkeypatch), len(crew.log())
        await s.do(s.ana, "intrude Door -a 1")
        await s.slash(s.gm, "retire", name="Door")
        await bot.restart()
        bot.env.backend.emit("INTERACTION_CREATE", delivered[0])
        await bot.env.settle()
        assert "Already recorded" in s.channel.history(viewer=s.ana)[0].content
        assert len(crew.log()) == before + 2
        assert s.text.count("by Ana") == 1

        form = await s.ana.click(s.posts[0], label="Dispute")
        await s.ana.submit_modal(form, {"text": "Not so."})
        bot.env.backend.emit("INTERACTION_CREATE", delivered[-1])
        await s.do(s.gm, 'call Ana "grid reboot Nyx"')
        await s.do(s.gm, "restore Door")
        await s.do(s.gm, 'call Ana "grid find Nyx Door"')
        call, before = s.posts[-1], len(crew.log())
        asked = await s.ana.click(call, label="What for?")
        answers = [said(await s.ana.click(asked.response, label="Roll as it is")) for _ in "12"]
        assert "no open call" in answers[1]
        assert len(crew.log()) == before + 1
        assert s.text.count("Not so.") == 1


@in_a_loop
async def test_what_was_recorded_but_not_answered_is_posted_after_a_restart(crew, tmp_path):
    async with running(tmp_path) as bot:
        s = Server(bot)
        await s.bind("test", Ana=s.ana)
        bot.env.inject_error("PATCH", "/webhooks/*", status=404, code=10015)
        await s.ana.slash(s.channel, "roll", expression="3d6")
        assert not s.posts
        assert "did not take an answer (404)" in bot.printed[-1]
        await bot.restart()
        await bot.restart()
        assert s.text.count("3d6") == 1


@in_a_loop
async def test_a_message_that_arrived_unconfirmed_is_not_sent_again(crew, tmp_path, monkeypatch):
    def killed(*_):
        raise OSError

    async with running(tmp_path) as bot:
        s = Server(bot)
        await s.bind("test")
        crew.batch(["roll 3d6", "roll 4d6"])
        with monkeypatch.context() as patch:
            patch.setattr(Table, "note_arrived", killed)
            await bot.tick()
        await s.ana.send(s.channel, "Anyone there?")
        await bot.restart()
        assert (s.text.count("3d6"), s.text.count("4d6")) == (1, 1)


@in_a_loop
async def test_a_failing_channel_catches_up_and_only_the_gm_is_told(crew, tmp_path):
    async with running(tmp_path) as bot:
        s = Server(bot)
        await s.bind("test", Ana=s.ana)
        bot.env.inject_error("POST", MESSAGES, status=403, code=50013, times=3)
        await s.do(s.ana, "3d6")
        assert "behind" not in await s.do(s.ana, "4d6")
        assert "The channel is behind" in await s.do(s.gm, "calls")
        assert not s.posts
        await bot.tick(17)
        assert ["3d6" in s.posts[0].content, "4d6" in s.posts[1].content] == [True, True]
        bot.env.inject_error("POST", MESSAGES, status=400, code=200000)
        await s.do(s.ana, "5d6")
        assert "Discord refused" in s.posts[2].content
        assert "5d6" in said(await s.ana.click(s.posts[2], label="Why"))


@in_a_loop
async def test_what_cannot_be_deferred_in_time_is_not_recorded(crew, tmp_path):
    async with running(tmp_path) as bot:
        s = Server(bot)
        await s.bind("test")
        before = len(crew.log())
        bot.env.inject_error("POST", "/interactions/*", status=404, code=10062)
        await s.gm.slash(s.channel, "roll", expression="d6")
        assert len(crew.log()) == before


@in_a_loop
async def test_slow_work_is_deferred_and_holds_up_no_other_channel(crew, tmp_path, monkeypatch):
    Campaign.new(tmp_path / "other.campaign").close()
    async with running(tmp_path) as bot:
        slow, quick = Server(bot), Server(bot)
        await slow.bind("test")
        await quick.bind("other")
        backend, delivered = bot.env.backend, interactions_of(bot, monkeypatch)
        with monkeypatch.context() as patch:  # kept back, to be delivered together
            patch.setattr(backend, "emit", lambda _, payload: delivered.append(payload))
            first = await slow.gm.slash(slow.channel, "do", line="3d6")
            late = await slow.gm.slash(slow.channel, "do", line="5d6")
            await quick.gm.slash(quick.channel, "do", line="4d6")
        go_on, line = threading.Event(), Sender.line

        def held(player, text, id):
            assert text != "3d6" or go_on.wait(30)
            return line(player, text, id)

        monkeypatch.setattr(Sender, "line", held)
        for payload in [*delivered]:
            backend.emit("INTERACTION_CREATE", payload)
        async with asyncio.timeout(30):
            while not quick.posts:
                await asyncio.sleep(0.005)
        assert first.deferred
        assert late.deferred
        assert not slow.posts
        backend.advance_clock(16 * 60)  # both tokens end
        go_on.set()
        await bot.tick()
        assert "3d6" in slow.text
        assert "5d6" not in slow.text + str(crew.run("log"))


@in_a_loop
async def test_a_long_entry_takes_several_messages_and_resume_repeats_on_request(crew, tmp_path):
    async with running(tmp_path) as bot:
        s = Server(bot)
        await s.bind("test")
        words = [f"w{number}_" for number in range(400)]
        number = crew.do(f"note {' '.join(words)[:1990]}").number
        await bot.tick()
        assert len(s.posts) > 1
        assert [s.text.count(f" {word}") for word in words[1:300]] == [1] * 299
        await s.slash(s.gm, "heatledger resume", **{"from": str(number)})
        assert s.text.count("w7_") == 2
        answer = (await s.gm.slash(s.channel, "log")).response
        assert "w299_" in bot.uploaded(answer)


@in_a_loop
async def test_what_is_hidden_while_the_channel_catches_up_stays_out(crew, tmp_path, monkeypatch):
    async with running(tmp_path) as bot:
        s = Server(bot)
        await s.bind("test")
        slip = crew.batch(["roll 3d6", "note The canary did it."])[1]
        note_arrived = Table.note_arrived

        def hiding(table, message):
            note_arrived(table, message)
            with Campaign.open(crew.location) as console:  # this thread has the simulator's clock
                console.do(f"hide --entry {slip.number}", request_id="once")

        monkeypatch.setattr(Table, "note_arrived", hiding)
        await bot.tick()
        assert "3d6" in s.text
        assert "canary" not in s.text


@in_a_loop
async def test_an_older_copy_stops_the_channel_until_the_gm_says_where_to_go_on(crew, tmp_path):
    async with running(tmp_path) as bot:
        s = Server(bot)
        await s.bind("test")
        older = (file := tmp_path / "test.campaign").read_bytes()
        await s.do(s.gm, "3d6")
        await s.do(s.gm, "4d6")
        crew.close()
        await bot.stop()
        file.write_bytes(older)
        with Campaign(file) as console:
            console.run("recover --keep")
        await bot.restart()
        assert "/heatledger resume" in await s.do(s.gm, "5d6")
        assert "5d6" not in s.text
        await s.slash(s.gm, "heatledger resume")
        assert "behind" not in await s.do(s.gm, "6d6")
        assert "6d6" in s.posts[-1].content
