"""Install the lowest versions that pyproject.toml allows, compare their results, and run the tests on them.

    python3 bootstrap.py python .ci/floors.py [ARGUMENTS FOR PYTEST]

It takes as long as the tests do, so .ci/run leaves it out. Run it after changing a floor, or on using more of
a library. The environment is made anew in build/floors, or in the folder that FLOORS_VENV names.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
FLOORS = Path(os.environ.get("FLOORS_VENV", PROJECT / "build" / "floors")).resolve()
PYTHON = FLOORS / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UV = shutil.which("uv") or sys.exit("uv is not on the path; run this through bootstrap.py")
os.environ.setdefault("UV_SYSTEM_CERTS", "true")

TEST_TOOLS = "choix", "grimp", "hypothesis", "playwright", "pytest", "pytest-xdist"
# Between them, these use every library that computes a result.
JOBS = (
    "compare whist agram golf-patience --games 40",
    "sweep agram --vary HAND_SIZE=4,5 --games 40",
    "balance garbage --vary CAPACITY=10..30 --vary ROUNDS=2..5 --tries 16 --games 20 --player random",
    "tournament pairs --players random,mc,ismcts:iterations=20 --games 30",
    "handicap garbage --vary HANDICAP=0,20,40 --games 40",
)
DIGITS = 6  # sums and fits may differ in their last bits


def install():
    def uv(*arguments):
        subprocess.run([UV, "--quiet", *arguments], cwd=PROJECT, check=True)

    uv("venv", "--clear", "--python", "3.11", FLOORS)  # later Pythons have no wheels of the oldest releases
    pip = "pip", "install", "--python", PYTHON
    lowest = "--resolution lowest-direct --only-binary :all: --all-extras --requirements pyproject.toml"
    uv(*pip, *lowest.split())
    uv(*pip, "--editable", ".", *TEST_TOOLS)  # which upgrades nothing that will do


def results(python, job):
    with tempfile.TemporaryDirectory() as folder:
        command = [python, "-m", "cardsim", *job.split(), "--seed", "1", "--json", "--out", "run"]
        printed = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout
    return json.loads(printed, parse_float=lambda text: round(float(text), DIGITS))


if __name__ == "__main__":
    install()
    for job in JOBS:
        if results(PYTHON, job) != results(sys.executable, job):
            sys.exit(f"the floors and the locked versions give different results for: cardsim {job}")
    print("The floors and the locked versions give the same results.", flush=True)
    sys.exit(subprocess.run([PYTHON, "-m", "pytest", *sys.argv[1:]], cwd=PROJECT).returncode)
