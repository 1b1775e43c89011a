"""Six phones, the TV and two GMs, with cut connections and a restart."""

import select
import socket
import socketserver
from collections import Counter
from contextlib import suppress
from itertools import count
from threading import Thread

import pytest
from playwright.sync_api import expect

from heatledger.web.serving.access import LOOPBACK

ACTIONS = 500
CUT_EVERY = 23
PRESS = """async (presses) => {
  const { send } = await import("/static/outbox.js");
  document.documentElement.hidden = true; // painting would double the cost of this test
  for (const what of presses) send(what, { text: "" });
}"""


class BadNetwork(socketserver.ThreadingTCPServer):
    """It cuts some presses off: in turn before the server has them, and before its answer."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, port):
        super().__init__((LOOPBACK, 0), None)
        self.port, self.presses, self.cuts = port, count(1), Counter()

    def finish_request(self, client, _):
        loses_answer = False
        with suppress(OSError), socket.create_connection((LOOPBACK, self.port)) as server:
            for each in (client, server):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            while data := (source := select.select([client, server], [], [])[0][0]).recv(65536):
                if source is server and loses_answer:
                    self.cuts["after"] += 1
                    return
                if b"/send HTTP" in data:
                    turn = next(self.presses) % (2 * CUT_EVERY)
                    loses_answer = turn == CUT_EVERY
                    if not turn:
                        self.cuts["before"] += 1
                        return
                (server if source is client else client).sendall(data)


@pytest.fixture
def network(served):
    with BadNetwork(served.port) as network:
        Thread(target=network.serve_forever, args=[0.01], daemon=True).start()
        yield network
        network.shutdown()


def press(number):
    """Its note is its number."""
    who, turn = number % 8, number // 8
    if who >= 6:
        lines = ["wait 1m", "roll d20 --secret", "track up Doom", "note Meanwhile"]
    elif turn % 5:
        lines = ["roll 2d6", f"track up Luck{who}", "note Hello", "note Psst --to gm"]
    else:
        entered = {"runner": [f"Runner{who}"], "note": [str(number)]}
        return {
            "words": "grid find",
            "entered": entered | {"skill": ["perception"], "target": ["55"]},
        }
    return {"line": f"{lines[turn % 4]} --note {number}"}


def test_each_of_500_actions_is_recorded_once(served, network, visit, table, campaign):
    seats = [*(f"Player{n}" for n in range(6)), "Max"]
    for n in range(6):
        table.play(f"""
            grid runner Runner{n} --logic 25 --instinct 20 --hacking 20 --coding 15
            track add Luck{n} --max 99
            seat add Player{n} --plays Runner{n} --plays Luck{n}
        """)
    table.play("track add Doom --max 99\nseat add Max --gm\nsession start")
    links = [*(served.seat(campaign, name).base_url for name in seats), served.access.gm_link]
    port = network.server_address[1]
    *pages, tv = (
        visit(str(link).replace(f":{served.port}/", f":{port}/"), 390, 844)
        for link in (*links, served.access.players_link)
    )

    for who, page in enumerate(pages):
        page.evaluate(PRESS, [press(number) for number in range(who, ACTIONS, 8)])
        if who == 4:
            served.stop()
            at_restart = campaign.get("campaign", "entries")
            served.start()
    for page in pages:
        page.wait_for_function(
            "() => !document.querySelector('.press.waiting')", polling=200, timeout=120_000
        )
        assert page.locator("#not-done li").all_text_contents() == []
        page.evaluate("document.documentElement.hidden = false")

    entries = [entry for entry in campaign.log() if entry.note]
    assert sorted(int(entry.note) for entry in entries) == [*range(ACTIONS)]
    for who, seat in enumerate([*seats, None]):
        own = [int(entry.note) for entry in entries if entry.seat == seat]
        assert own == [*range(who, ACTIONS, 8)]
    assert entries[0].number <= at_restart < entries[-1].number
    assert min(network.cuts["before"], network.cuts["after"]) >= 8
    campaign.run("note Curtain")
    for page in (*pages, tv):
        expect(page.locator("#log li").first).to_contain_text("Curtain")
    for page in pages[:6]:
        expect(page.locator("#rewritten")).to_be_hidden()
    campaign.run("verify")
