"""A whole night, with a GM, two players and a stranger."""

import json

from heatledger.app.dice_check import check_dice
from tests.support.simulated import Server, in_a_loop, running, said


@in_a_loop
async def test_a_night(crew, tmp_path, verified):
    async with running(tmp_path) as bot:
        s = Server(bot)
        gm, ana, ben, heard = s.gm, s.ana, s.ben, []
        await s.bind("test", Ana=ana, Ben=ben)
        assert not s.posts
        await s.slash(gm, "session start")
        assert "Dice commitment" in s.text

        # An action, once, with its gauge and buttons.
        assert await s.complete(ana, "grid intrude", "runner", "") == ["Nyx"]
        assert await s.complete(ana, "grid intrude", "device", "", runner="Nyx") == ["Door"]
        assert "CanaryVault" in await s.complete(gm, "grid intrude", "device", "", runner="Nyx")
        assert await s.complete(ana, "do", "line", "intrude D") == ["intrude D", "intrude Door"]
        options = {"runner": "Nyx", "device": "Door", "aggression": 2, "roll": "99", "die": "5"}
        assert "rolls 99" in await s.slash(gm, "grid intrude", **options, firewall="2", mod=-13)
        action = s.posts[-1]
        assert s.text.count("fails to hack Door") == 1
        assert "███░░░░░░░░░░░░░░░░░ Nyx: Heat 3 of 20" in action.content
        assert "13" not in action.content.rpartition("`")[0].rpartition("`")[0]
        heard.append(said(await ben.click(action, label="Why")))
        assert "roll d100 = 99" in heard[-1]
        assert "Rule: " in heard[-1]
        form = await ana.click(action, label="Dispute")
        heard.append(said(await ana.submit_modal(form, {"text": "It was 9, @everyone"})))
        assert "It was 9" in s.posts[-1].content
        await s.slash(gm, "dispute settle", number=1, text="It was 99.")
        ref = action.components[0].children[0].custom_id.partition(":")[2]
        await s.slash(gm, "retcon", ref=ref, options="--roll 9", reason="Misread.", apply=True)
        assert "corrected" in s.posts[-1].content
        heard.append(await s.do(ben, "intrude Door -a 1"))
        assert "= grid intrude Vex Door" in heard[-1]
        assert "by Ben" in s.posts[-1].content
        await s.slash(ben, "roll", expression="2d6+1")
        assert "2d6+1" in s.posts[-1].content

        # Refusals and secrets stay out of the channel.
        before = len(s.posts)
        assert "You do not play Vex" in await s.do(ana, "grid intrude Vex Door -a 1")
        assert "GM" in await s.slash(ana, "undo")
        hidden = await s.do(ana, "status CanaryVault")
        assert hidden.replace("CanaryVault", "CanaryOther") == await s.do(ana, "status CanaryOther")
        await s.slash(gm, "note", text="A canary sings.", secret=True)
        await s.slash(gm, "roll", expression="d20", secret=True, note="canary")
        await s.slash(gm, "note", text="Only Ana hears this.", to="Ana")
        assert "CanaryGhost" in await s.slash(gm, "status")
        heard += [await s.slash(ben, each) for each in ("status", "log", "actions", "recap")]
        assert "Only Ana" not in "".join(heard) + s.text
        assert "Only Ana hears this." in await s.slash(ana, "actions")
        assert "Only Ana hears this." not in await s.slash(ana, "actions")
        await s.slash(ana, "note", text="I pocket it.", to="gm")
        assert "I pocket it." in await s.slash(gm, "calls")
        assert len(s.posts) == before

        # A stranger can do nothing.
        entries = len(crew.log())
        for line in ("roll d6", "status", "help"):
            assert "no seat" in await s.do(s.stranger, line)
        for label in ("Why", "Dispute"):
            assert "no seat" in said(await s.stranger.click(action, label=label))
        assert await s.complete(s.stranger, "status", "name", "") == []
        assert "no seat" in await s.slash(
            s.stranger, "heatledger seat", user=s.stranger, seat="Ana"
        )
        assert "Only the GM" in await s.slash(ana, "heatledger seat", user=ana, seat="Ben")
        assert len(crew.log()) == entries

        # A call from the console, answered after a restart.
        crew.do('call Ana "grid intrude Nyx Door --mod -10 --defender CanaryGhost"')
        await bot.tick()
        call = s.posts[-1]
        assert call.content == f"{ana.mention}, the GM calls for a roll."
        await bot.restart()
        assert s.posts[-1].id == call.id
        assert "not yours" in said(await ben.click(call, label="Roll"))
        asked = await ana.click(call, label="Roll")
        heard.append(said(asked))
        assert "--mod -10" in heard[-1]
        form = await ana.click(asked.response, label="Choose and roll")
        heard.append(said(await ana.submit_modal(form, {"text": "--aggression 3"})))
        assert "--aggression 3 --mod -10" in crew.log(last=1)[0].command
        assert "closed" in said(await ana.click(call, label="Roll"))

        await s.slash(gm, "session end")
        assert crew.log(last=1)[0].seal in s.posts[-1].content
        (tmp_path / "log.html").write_text(log := bot.uploaded(s.posts[-1]), "utf-8")
        assert not check_dice(str(tmp_path / "log.html"), ()).faults
        await s.slash(gm, "session start")
        assert "Previously on Test" in s.posts[-1].content
        assert "Dice commitment" in s.posts[-1].content

        heard.append(bot.uploaded((await ana.slash(s.channel, "export", format="html")).response))
        assert "canary" not in "".join([s.text, log, *heard]).lower()
        sent = [each.json for each in bot.env.http_requests if each.json]
        pings = [m["allowed_mentions"] for m in sent if isinstance(m, dict) and "content" in m]
        assert [json.dumps(each) for each in pings if each != {"parse": []}] == [
            json.dumps({"users": [ana.id], "parse": []})
        ]
