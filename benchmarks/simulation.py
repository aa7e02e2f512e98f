"""`cardsim simulate`, as a user runs it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from time import process_time

import numpy as np

from benchmarks.bench import HEARTS, Bench, Missing, Row, Wrong, duration, measured
from benchmarks.commands import probed, simulate, tenfold
from benchmarks.openspiel import Rival
from benchmarks.probe import native_time
from benchmarks.timing import cores, cost, in_turns
from cardsim import cli
from cardsim.engine import Game
from cardsim.players import parse_player
from cardsim.runs.play import play_batch
from cardsim.workers.tasks import BATCH_GAMES


def monte_carlo(bench: Bench) -> Iterator[Row]:
    file, rival = bench.public_file(HEARTS), Rival(HEARTS)
    _command(file, "mc", 1)
    game, playout = in_turns(
        bench.size(15, 3), lambda: _per_game(file, "mc", 300), lambda: cost(rival.playouts, 200)
    )
    yield measured(
        "A Hearts game of four `mc` players, in OpenSpiel playouts",
        game / playout,
        f"{duration(game)} against {duration(playout)}, without start-up",
        unit="",
    )


def overhead(bench: Bench) -> Iterator[Row]:
    file, game, batches = bench.public_file(HEARTS), bench.public_game(HEARTS), 24
    games = batches * BATCH_GAMES
    _command(file, "random", 1)
    whole, bare = in_turns(
        bench.size(15, 3), lambda: _per_game(file, "random", games), lambda: _bare_loop(game, batches) / games
    )
    yield measured(
        "`simulate` with random players, cost against the bare native loop",
        whole / bare,
        f"{duration(whole)} against {duration(bare)} a Hearts game with its deal, without start-up",
    )


def _per_game(file: Path, players: str, games: int) -> float:
    return (_command(file, players, games + 1) - _command(file, players, 1)) / games


def _command(file: Path, players: str, games: int) -> float:
    """CPU seconds of the whole command, run in this process so that the two sides can take short turns."""
    began = process_time()
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()) as errors:
        try:
            cli.main(["simulate", str(file), "--players", players, "--games", str(games), "--workers", "1"])
        except SystemExit as end:
            if end.code:
                raise Wrong(f"`cardsim simulate {file}` failed: {errors.getvalue().strip()}") from None
    return process_time() - began


def _bare_loop(game: Game, batches: int) -> float:
    """Seconds inside the native loop that deals, plays at random and writes each game's result."""
    players, seating = [parse_player("random")], np.zeros((BATCH_GAMES, game.seats), np.int16)
    np.empty(2**24, np.uint8)  # as in a worker: spares the loop the page faults of fresh columns
    with native_time() as native:
        for numbers in np.arange(batches * BATCH_GAMES).reshape(batches, -1):
            play_batch(game, players, 1, numbers, numbers, seating, False)
    return native[0]


def workers(bench: Bench) -> Iterator[Row]:
    if cores() < 2:
        raise Missing("two workers need two cores")
    simulate("hearts", "mc", 1)
    games, seconds = 2000, bench.size(10, 2)
    while (one := simulate("hearts", "mc", games)).wall < seconds:
        games = round(1.25 * games * seconds / one.wall)
    # One, two, two, one: a steady drift cancels.
    runs = [one, *(simulate("hearts", "mc", games, count) for count in bench.size([2, 2, 1], [2]))]
    if len({run.output for run in runs}) > 1:
        raise Wrong("one worker and two give different results")
    alone, together = (float(np.mean([run.wall for run in part])) for part in (runs[::3], runs[1:3]))
    yield measured(
        "Two workers, speed against one",
        alone / together,
        f"{duration(together)} against {duration(alone)} of wall time for {games:,} `mc` games of `hearts`; "
        f"the runs had {runs[1].cpu / runs[1].wall:.2f} and {one.cpu / one.wall:.2f} cores",
    )


def scale(bench: Bench) -> Iterator[Row]:
    games = bench.size(1_000_000, 100_000)
    simulate("hearts", "random", 1)
    small, large = (probed(bench, "simulate", "hearts", "--games", count) for count in (games, 10 * games))
    yield from tenfold(f"`simulate hearts`, {games:,} to {10 * games:,} random games", small, large)
