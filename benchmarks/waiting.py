"""The wait before the first game: compiling, and starting up."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from benchmarks.bench import Bench, Row, duration, measured
from benchmarks.commands import python, simulate
from benchmarks.timing import environment, in_turns
from cardsim.players import parse_player
from cardsim.runs.play import prepare

HEAVY = {"llvmlite", "pandas", "matplotlib"}


def compiling(bench: Bench) -> Iterator[Row]:
    games = []
    for name in bench.public_names():
        game = bench.public_game(name)
        with TemporaryDirectory(dir=bench.scratch) as empty, environment("CARDSIM_CACHE", empty):
            began = process_time()
            prepare(game, [parse_player("random")], keep_decisions=False)
            for_random_play = process_time() - began
            prepare(game, [parse_player("mc")], keep_decisions=True)
            games.append((process_time() - began, for_random_play, name))
    wholes, parts, _ = zip(*games, strict=True)
    for which, (whole, part, note) in (
        ("median", (median(wholes), median(parts), f"{len(games)} games")),
        ("worst", max(games)),
    ):
        detail = f"{note}; {duration(part)} for random play alone"
        yield measured(f"Cold compile, {which} public game", whole, detail, unit=" s")


def starting(bench: Bench) -> Iterator[Row]:
    check = "-m", "cardsim", "check", "hearts"
    simulate("hearts", "mc", 1)
    bare, checking, playing = in_turns(
        bench.size(5, 1),
        lambda: python("-c", "").cpu,
        lambda: python(*check).cpu,
        lambda: simulate("hearts", "mc", 1).cpu,
    )
    yield Row("Warm start: `simulate` of one `mc` game", duration(playing), f"Python alone: {duration(bare)}")
    yield Row("`check hearts`", duration(checking))
    imports = python("-X", "importtime", *check).errors.splitlines()
    heavy = sorted(HEAVY & {line.rpartition("|")[2].strip().partition(".")[0] for line in imports})
    yield Row(
        "Of LLVM, pandas and matplotlib, `check` imports",
        ", ".join(heavy) or "none",
    )
