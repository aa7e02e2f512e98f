"""Hold the native engine against the interpreter on random games, and shrink those that differ.

python tests/conformance/fuzz.py FIRST LAST [--shrink SECONDS]
python tests/conformance/fuzz.py --show SEED
python tests/conformance/fuzz.py --file GAME.rcy
"""

import argparse
import multiprocessing
import os
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.agreement import CHECKS, rules_of, run_check
from support.generator import generate
from support.lists import layout, read_lists, smaller

from cardsim import RulesError

PATIENCE = 90  # seconds before a check counts as hanging


def _run_checks(text, names, pipe):
    rules = rules_of(text)
    for name in names:
        try:
            difference = run_check(name, rules)
        except Exception:
            difference = "raised " + traceback.format_exc(limit=-4)
        pipe.send(difference)
        if difference:
            return


def failure(text, names):
    """The first of these checks that fails, and how. It runs in a child, which may crash or hang."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=_run_checks, args=(text, names, theirs))
    child.start()
    theirs.close()
    try:
        for name in names:
            if not ours.poll(PATIENCE):
                return name, f"hung for {PATIENCE} s"
            if difference := ours.recv():
                return name, difference
    except EOFError:
        child.join()
        return name, f"crashed with exit code {child.exitcode}"
    finally:
        child.kill()
        child.join()
    return None


def shrink(text, name, difference, seconds):
    """A smaller game that fails the same check in the same manner."""
    header = "".join(line for line in text.splitlines(keepends=True) if line.startswith(";; limits:"))
    deadline, tried = time.monotonic() + seconds, set()
    while True:
        for edit, candidate in smaller(read_lists(text)):
            if time.monotonic() > deadline:
                return text, difference
            if edit in tried:
                continue
            tried.add(edit)
            shorter = f"{header}{layout(candidate)}\n"
            try:
                rules_of(shorter)
            except RulesError:
                continue
            if (found := failure(shorter, [name])) and _manner(found[1]) == _manner(difference):
                text, difference = shorter, found[1]
                break
        else:
            return text, difference


def _manner(difference):
    if difference.startswith("raised"):
        return difference.splitlines()[-1].partition(":")[0]
    return difference.startswith(("crashed", "hung"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("first", type=int, nargs="?", default=0)
    parser.add_argument("last", type=int, nargs="?")
    parser.add_argument("--shrink", type=float, default=30, metavar="SECONDS", help="for each game; 0 lists")
    parser.add_argument("--show", type=int, metavar="SEED", help="print a game and stop")
    parser.add_argument("--file", type=Path, help="check this game instead")
    options = parser.parse_args()
    if options.show is not None:
        print(generate(options.show))
        return 0
    seeds = range(options.first, (options.last or options.first) + 1)
    games = [(options.file, options.file.read_text())] if options.file else ((n, generate(n)) for n in seeds)
    failed = []
    for done, (label, text) in enumerate(games):
        if done and done % 25 == 0:
            print(f"{done} games checked", file=sys.stderr)
        if found := failure(text, list(CHECKS)):
            failed.append(label)
            print(f"=== {label} fails '{found[0]}': {found[1]}", flush=True)
            if options.shrink:
                text, difference = shrink(text, *found, options.shrink)
                print(f"--- shrunk: {difference}\n{text}", flush=True)
    print(f"{len(failed)} failed:", *failed)
    return bool(failed)


if __name__ == "__main__":
    import_module("cardsim.engine.native")  # once, and not in each child
    with TemporaryDirectory() as cache:  # these games would push real ones out of the usual cache
        os.environ["CARDSIM_CACHE"] = cache
        sys.exit(main())
