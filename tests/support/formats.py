"""A small stored run of each kind, as a release wrote it. When a stored format gains a version, add a set:

PYTHONPATH=tests python3 bootstrap.py python -m support.formats VERSION
"""

import io
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import cardsim
from support.paths import DUEL, FORMATS

RUNS = FORMATS / "runs"
EXPECTED = "expected.json"

KINDS = {
    "simulate": "simulate duel.rcy --players mc,random --games 4",
    "compare": "compare duel.rcy --games 2",
    "sweep": "sweep duel.rcy --vary HAND=2,3 --games 2",
    "baseline": "compare copy.rcy --baseline duel.rcy --games 2",
    "balance": "balance duel.rcy --vary START=0,1 --games 2",
    "coverage": "coverage duel.rcy --games 4 --watch 2",
    "tournament": "tournament duel.rcy --players random,mc --games 4",
    "handicap": "handicap duel.rcy --vary START=0,1 --games 4",
    "play": "play duel.rcy --terminal",
}
# These came after version 1, and need trained players. Their samples are in `levels/`.
TRAINED_KINDS = ("cards", "strategies")
SCRIPTED_MOVES = b"1 a scripted note\n1\n1\n"


def unpack(kind, version=1):
    """Into the current folder."""
    with tarfile.open(RUNS / f"{kind}-{version}.tar.xz") as archive:
        for member in archive:
            path = Path(kind, member.name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())
    return Path(kind)


def tables(folder):
    """Every column of every table, for each run in the folder."""
    found = {}
    for manifest in sorted(folder.rglob("manifest.json")):
        run, place = cardsim.open_run(manifest.parent), manifest.parent.relative_to(folder).as_posix()
        for name in "games", "decisions", "estimates":
            for column, values in getattr(run, name).items():
                found[f"{place} {name} {column}"] = values.tolist()
    return found


def _add(kind, version, scratch):
    folder = scratch / kind
    line = [sys.executable, "-m", "cardsim", *KINDS[kind].split(), "--seed", "1", "--out", kind]
    subprocess.run(line, cwd=scratch, input=SCRIPTED_MOVES, check=True, capture_output=True)
    (folder / EXPECTED).write_text(json.dumps(tables(folder)), encoding="utf-8")
    with tarfile.open(RUNS / f"{kind}-{version}.tar.xz", "x:xz") as archive:
        for path in sorted([*folder.rglob("*.json"), *folder.rglob("*.parquet")]):
            member = tarfile.TarInfo(path.relative_to(folder).as_posix())  # without owner or date
            member.size = path.stat().st_size
            archive.addfile(member, io.BytesIO(path.read_bytes()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in "duel.rcy", "copy.rcy":
            shutil.copy(DUEL, Path(scratch, name))
        for kind in KINDS:
            _add(kind, int(sys.argv[1]), Path(scratch))
