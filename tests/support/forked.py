"""`heatledger` in a process of its own, without the imports that are most of a command's time.

It is forked from one that has imported only what every command does, so a command still has to
load the rest for itself.
"""

import multiprocessing
import os
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

from heatledger.cli import main

_STREAMS = ("stdin", "stdout", "stderr")
_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([__name__, "heatledger.app.campaign", "heatledger.terminal.output"])


def run_forked(words, cwd, input, timeout):
    with TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in _STREAMS]
        files[0].write_text(input or "", "utf-8")
        process = _forks.Process(target=_main, args=(words, cwd, dict(os.environ), files))
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise TimeoutError(words)
        printed = (file.read_text("utf-8") for file in files[1:])
        return CompletedProcess(words, process.exitcode, *printed)


def _main(words, cwd, environment, files):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, (name, file) in enumerate(zip(_STREAMS, files, strict=True)):
        stream = file.open("w" if descriptor else "r", encoding="utf-8")
        os.dup2(stream.fileno(), descriptor)
        setattr(sys, name, stream)
    sys.argv = ["heatledger", *words]
    main()
