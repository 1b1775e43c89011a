"""Stopwatches."""

import gc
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


def peak_memory(*words) -> int:
    """Of a small process's child, because a child's peak starts at its parent's size."""
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", script, *map(str, words)]))
