"""A stock Firefox, driven over WebDriver BiDi. Playwright needs a build of its own."""

import json
import os
import re
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import count

from websockets.sync.client import connect

PATIENCE = 30
_KEYS = {"\n": "\ue007", "\t": "\ue004"}
# So that it talks to nothing but the page.
_PREFERENCES = """
user_pref("network.proxy.type", 0);
user_pref("network.dns.disabled", true);
user_pref("browser.newtabpage.enabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("ui.prefersReducedMotion", 1);
"""


class Failed(Exception):
    pass


class Firefox:
    @classmethod
    @contextmanager
    def started(cls, program, profile):
        profile.mkdir()
        (profile / "user.js").write_text(_PREFERENCES)
        words = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(
            words, env={**os.environ, "HOME": str(profile)}, **streams
        ) as process:
            try:
                said = (re.search(r"listening on (ws://\S+)", line) for line in process.stderr)
                address = next(filter(None, said))[1]
                with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                    yield cls(socket)
            finally:
                process.terminate()

    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self.faults = []
        """Script errors."""
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])

    def call(self, method, **params):
        sent = next(self._ids)
        self._socket.send(json.dumps({"id": sent, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(4 * PATIENCE))).get("id") != sent:
            if message["params"].get("level") == "error":
                self.faults.append(message["params"]["text"])
        if message["type"] != "success":
            raise Failed(message)
        return message["result"]

    def open(self, link, width, height):
        window = Window(self, self.call("browsingContext.create", type="window")["context"])
        window.resize(width, height)
        window.go(link)
        return window


class Window:
    """Elements are found by a selector and a part of their text, and pressed with the mouse."""

    def __init__(self, firefox, context):
        self._firefox, self._context = firefox, context

    def call(self, method, **params):
        return self._firefox.call(method, context=self._context, **params)

    def go(self, link):
        self.call("browsingContext.navigate", url=link, wait="complete")

    def resize(self, width, height):
        self.call("browsingContext.setViewport", viewport={"width": width, "height": height})

    def until(self, condition):
        """Asked again and again, since the window may be on its way to another page."""
        for _ in range(PATIENCE * 20):
            with suppress(Failed):
                if (found := self._evaluate(f"({condition}) || null"))["type"] != "null":
                    return found
            time.sleep(0.05)
        shown = self._evaluate("document.body.innerText")["value"]
        raise AssertionError(f"Never true: {condition}\n{shown}")

    def _evaluate(self, script):
        options = {"target": {"context": self._context}, "awaitPromise": False}
        done = self._firefox.call("script.evaluate", expression=script, **options)
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return done["result"]

    def find(self, selector, text="", also="true"):
        each = f"[...document.querySelectorAll({json.dumps(selector)})]"
        fits = f"e.checkVisibility() && e.textContent.includes({json.dumps(text)}) && {also}"
        return {"sharedId": self.until(f"{each}.find((e) => {fits})")["sharedId"]}

    def sees(self, selector, text=""):
        """Its middle is in the window, and nothing covers or clips it."""
        middle = "(({ x, y, width, height }) => [x + width / 2, y + height / 2])"
        at = f"document.elementFromPoint(...{middle}(e.getBoundingClientRect()))"
        self.find(selector, text, f"e.contains({at})")

    def click(self, selector, text=""):
        element = self.find(selector, text, "!e.scrollIntoView({ block: 'nearest' })")
        move = {
            "type": "pointerMove",
            "x": 0,
            "y": 0,
            "origin": {"type": "element", "element": element},
        }
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", [move, *presses])

    def type(self, text):
        keys = [_KEYS.get(key, key) for key in text]
        self._perform("key", [{"type": t, "value": k} for k in keys for t in ("keyDown", "keyUp")])

    def choose(self, file):
        self.call("input.setFiles", element=self.find("[type=file]"), files=[str(file)])

    def _perform(self, device, actions):
        self.call(
            "input.performActions", actions=[{"type": device, "id": device, "actions": actions}]
        )
