"""Sets up `.venv` beside this file, then runs the demo, the tests or the benchmark.

python3 run.py demo
python3 run.py test [PYTEST OPTIONS]
python3 run.py bench [OPTIONS]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
PYTHON = HERE / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TASKS = {
    "demo": (".", ["heatledger", "demo"]),
    "test": (".[test,postgres,discord]", ["pytest", "--numprocesses=auto"]),
    "bench": (".[test,bench]", ["benchmarks"]),
}

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Heatledger needs Python 3.11 or later.")
if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
    sys.exit(__doc__)
requirement, module = TASKS[sys.argv[1]]
is_demo = sys.argv[1:] == ["demo"]
if is_demo and (HERE / "demo.campaign").exists():
    module = ["heatledger", "-c", "demo.campaign", "status"]
print("Setting up .venv ...", file=sys.stderr)
if not PYTHON.exists():
    venv.create(HERE / ".venv", with_pip=True)
steps = [["pip", "install", "--quiet", "--editable", requirement], [*module, *sys.argv[2:]]]
if not any(PYTHON.parent.glob("pip*")):  # made by uv, or an earlier set-up was cut short
    steps.insert(0, ["ensurepip"])
for words in steps:
    if status := subprocess.call([PYTHON, "-m", *words], cwd=HERE):
        sys.exit(status)
if is_demo:
    print(f"\nUntil you install it, `heatledger` is {PYTHON.with_name('heatledger')}")
