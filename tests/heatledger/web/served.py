"""A real server on loopback, with a connection of its own to the campaign."""

import re
import socket
import subprocess
import sysconfig
import threading
import time
from contextlib import ExitStack
from html import unescape
from pathlib import Path

import httpx
from websockets.sync.client import connect

from heatledger import Campaign
from heatledger.web.app import create_app
from heatledger.web.serving.access import LOOPBACK, Access
from heatledger.web.serving.folder import Folder
from heatledger.web.serving.hosting import Host
from heatledger.web.serving.links import Links
from heatledger.web.serving.server import server_for
from ledger.built_in import BUILT_IN


class _Server:
    port = 0

    def start(self):
        listening = socket.create_server((LOOPBACK, self.port))
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.port, self._open = listening.getsockname()[1], ExitStack()
        self.origin = f"http://{LOOPBACK}:{self.port}"
        self.stranger = self._client(self.origin)
        self._server = server_for(self._app())
        self._thread = threading.Thread(target=self._server.run, args=([listening],))
        self._thread.start()

    def stop(self):
        with self._open:
            self._server.should_exit = True
            self._thread.join()

    def seat(self, campaign, name):
        """A client for that seat's link."""
        path = httpx.URL(str(campaign.run(f"seat link {name}"))).path
        return self._client(self.origin + path, Origin=self.origin)

    def _client(self, link, **headers):
        options = {"trust_env": False, "verify": False, "timeout": 60}
        return self._open.enter_context(httpx.Client(base_url=link, headers=headers, **options))


class ServedFolder(_Server):
    def __init__(self, path):
        self.path = path
        self.start()

    def _app(self):
        access = Access(self.port, Links.of_folder(self.path, self.port))
        self.link = access.start_link
        self.gm = self._client(self.link, Origin=self.origin)
        return Host(Folder(self.path), access)

    def files(self):
        return sorted(file.name for file in self.path.iterdir())


class Served(_Server):
    def __init__(self, path, registry=BUILT_IN):
        self.path, self._registry = path, registry
        self.start()

    def _app(self):
        campaign = self._open.enter_context(Campaign(self.path, self._registry))
        self.access = Access(self.port, Links.of_campaign(campaign, self.port))
        self.gm = self._client(self.access.gm_link, Origin=self.origin)
        return create_app(campaign, self.access)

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
        for _ in range(3000):
            response = self.stranger.get(self.access.players_path)
            if showing in unescape(response.text):
                return response
            time.sleep(0.01)
        raise AssertionError(f"The players' screen never showed {showing!r}.")


def serve(folder, *options):
    program = Path(sysconfig.get_path("scripts"), "heatledger")
    words = [program, "serve", "--port", "0", *options]
    return subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8")
