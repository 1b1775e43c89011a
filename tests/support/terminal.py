"""A program in a pseudo-terminal, and its screen as a person would see it."""

import os
import sysconfig
import time

import pexpect
import pyte

_PATIENCE = 60


class Terminal:
    def __init__(self, folder, program, *arguments):
        environment = os.environ | {
            "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
            "HOME": str(folder / "home"),
            "XDG_CONFIG_HOME": str(folder / "home" / ".config"),
            "HEATLEDGER_STATE": str(folder / "home" / "state"),
            "TERM": "xterm",
            "LC_ALL": "C.UTF-8",
        }
        (folder / "home").mkdir(exist_ok=True)
        self.child = pexpect.spawn(
            program, list(arguments), cwd=folder, env=environment, dimensions=(70, 100)
        )
        self.child.delaybeforesend = None
        self.child.ptyproc.delayafterclose = 0.01
        self._screen = pyte.Screen(100, 70)
        self._screen.write_process_input = self.child.send
        self._stream = pyte.ByteStream(self._screen)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display)

    @property
    def typed(self):
        """The cursor's line, up to the cursor."""
        cursor = self._screen.cursor
        return self._screen.display[cursor.y][: cursor.x]

    def type(self, keys="", shows="", at="", hides="\0"):
        """Send keys. Wait until the screen shows one text, with the cursor just after another."""
        self.child.send(keys)
        deadline = time.monotonic() + _PATIENCE
        while not (self.typed.endswith(at) and shows in self.text and hides not in self.text):
            assert time.monotonic() < deadline, self.text
            try:
                self._stream.feed(self.child.read_nonblocking(65536, timeout=1))
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                raise AssertionError(self.text) from None

    def exit_status(self):
        self.child.expect(pexpect.EOF, timeout=_PATIENCE)
        return self.child.wait()

    def wait_for_a_key(self):
        """A program that switches to single keys throws away what was typed before."""
        assert self.child.waitnoecho(_PATIENCE)
