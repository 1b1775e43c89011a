"""A real server on loopback, with a connection of its own to the campaign."""

import re
import socket
import threading
import time
from html import unescape

import httpx
from websockets.sync.client import connect

from heatledger import Campaign
from heatledger.web.access import LOOPBACK, Access
from heatledger.web.links import Links
from heatledger.web.server import server_for
from ledger.built_in import BUILT_IN


class Served:
    def __init__(self, path, registry=BUILT_IN):
        self.path, self.port, self._registry = path, 0, registry
        self.start()

    def start(self):
        listening = socket.create_server((LOOPBACK, self.port))
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.port = listening.getsockname()[1]
        self._campaign = Campaign(self.path, self._registry)
        self.access = Access(self.port, Links(self._campaign, self.port))
        self._server = server_for(self._campaign, self.access)
        self._thread = threading.Thread(target=self._server.run, args=([listening],))
        self._thread.start()
        self.origin = f"http://{LOOPBACK}:{self.port}"
        self.stranger = httpx.Client(base_url=self.origin, trust_env=False, verify=False)
        self.gm = httpx.Client(
            base_url=self.access.gm_link,
            headers={"Origin": self.origin},
            trust_env=False,
            verify=False,
            timeout=60,
        )

    def stop(self):
        self.gm.close()
        self.stranger.close()
        self._server.should_exit = True
        self._thread.join()
        self._campaign.close()

    def live(self, path, origin=None):
        """The socket over which the page at that path is pushed to."""
        address = f"ws://{LOOPBACK}:{self.port}{path}live"
        return connect(address, origin=origin or self.origin, proxy=None)

    def version(self):
        return re.search(r'data-seen="([^"]+)"', self.gm.get("board").text)[1]

    def send(self, line="", **form):
        return self.gm.post("send", json={"line": line, "seen": self.version()} | form)

    def actions(self, name):
        """The commands that a card offers."""
        buttons = self.gm.post("actions", json={"names": [name]}).json()[name]
        return set(re.findall(r'data-form="([^"]+)"', buttons))

    def screen(self, showing=""):
        """The players' screen, once it has caught up with these words."""
        for _ in range(600):
            response = self.stranger.get(self.access.players_path)
            if showing in unescape(response.text):
                return response
            time.sleep(0.05)
        raise AssertionError(f"The players' screen never showed {showing!r}.")
