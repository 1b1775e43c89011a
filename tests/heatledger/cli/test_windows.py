"""The command line, with what Windows does put in by hand."""

import gc
import io
import os
import signal
import sys
from types import SimpleNamespace

import click
import pytest

from heatledger import Export
from heatledger.cli import main


@pytest.fixture
def windows(campaign, tmp_path, monkeypatch):
    """Runs a command, and gives the bytes of its redirected output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("OS", "Windows_NT")
    monkeypatch.setenv("PYDANTIC_DISABLE_PLUGINS", "__all__")
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(gc, "disable", lambda: None)
    monkeypatch.setattr(gc, "freeze", lambda: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*words):
        out = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="\r\n")
        with monkeypatch.context() as process, pytest.raises(SystemExit, match=r"^0$"):
            process.setattr(sys, "argv", ["heatledger", *words])
            process.setattr(sys, "stdout", out)
            main()
        return out.buffer.getvalue()

    return run


@pytest.mark.parametrize("text", ["~/5 guards", "the $OS hack", "*"])
def test_words_are_recorded_as_typed(windows, campaign, text):
    windows("note", text)
    assert campaign.log(last=1)[0].lines == [text]


def test_a_path_may_still_begin_with_a_tilde(windows, campaign, tmp_path):
    (tmp_path / "night.play").write_text("note dawn\n")
    windows("-c", "~/test.campaign", "play", "~/night.play")
    assert campaign.log(last=1)[0].lines == ["dawn"]


@pytest.mark.parametrize("format", ["csv", "jsonl", "play"])
def test_a_redirected_export_is_the_same_as_a_saved_one(windows, campaign, tmp_path, format):
    campaign.do("note 忍者")
    campaign.ask(Export(format=format, output=tmp_path / "saved", gm=True))
    saved = (tmp_path / "saved").read_bytes().removeprefix(b"\xef\xbb\xbf")  # that is for Excel
    assert windows("export", format, "--gm") == saved


def test_the_console_is_told_to_show_colours(windows, monkeypatch):
    told = []
    colorama = SimpleNamespace(just_fix_windows_console=lambda: told.append(sys.stdout.encoding))
    monkeypatch.setitem(sys.modules, "colorama", colorama)
    monkeypatch.setattr(sys, "platform", "win32")
    windows("--version")
    assert told == ["utf-8"]
