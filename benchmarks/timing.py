"""Stopwatches."""

import gc
import json
import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from statistics import median

HEATLEDGER = Path(sysconfig.get_path("scripts"), "heatledger")


def seconds(work) -> float:
    gc.collect()
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def run(*words, input=None) -> None:
    subprocess.run(list(map(str, words)), input=input, check=True, stdout=subprocess.DEVNULL)


def side_by_side(*works, rounds: int) -> list[float]:
    """Median seconds of each, taking turns so that noise falls on all alike."""
    times = [[seconds(work) for work in works] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def measured(*words, cwd=None) -> tuple[float, float]:
    """Seconds and peak MB. A child's peak starts at its parent's size, so the parent is small."""
    script = (
        "import resource, subprocess, sys, time; began = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, *map(str, words)], cwd=cwd)
    took, kilobytes = map(float, printed.split())
    return took, kilobytes / 1024


def baseline(events: int) -> dict[str, float]:
    """Seconds for the stock ledger to `append` and `replay` that many, in a process of its own."""
    script = Path(__file__).with_name("baseline.py")
    return json.loads(subprocess.check_output([sys.executable, script, str(events)]))
