"""Hearts playouts against `hearts.c`, a bitboard program written for that one game."""

from __future__ import annotations

import ctypes
import os
import random
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

import cardsim
from benchmarks.bench import HEARTS, Bench, Missing, Row, Wrong, duration, measured
from benchmarks.timing import DEALS, Side, playouts, race
from cardsim.core.streams import deal_key, shuffled, split

DECISIONS = 52
_Words, _Scores = ctypes.c_uint64 * 4, ctypes.c_int64 * 4


class Yardstick:
    """A C program's function `playouts`, which plays so many games `at_once` each time round."""

    def __init__(self, folder: Path, file: str = "hearts.c", at_once: int = 1) -> None:
        self._at_once = at_once
        name = os.environ.get("CC", "cc")
        if not (compiler := shutil.which(name)):
            raise Missing(f"there is no C compiler `{name}`; name one with CC")
        source, library = Path(__file__).with_name(file), (folder / file).with_suffix(".so")
        command = [compiler, "-O2", "-march=native", "-shared", "-fPIC", "-o", str(library), str(source)]
        built = subprocess.run(command, capture_output=True, text=True)
        if built.returncode:
            raise Missing(f"`{name}` cannot build {source.name}: {built.stderr.strip()}")
        self._playouts = ctypes.CDLL(str(library)).playouts
        self._playouts.argtypes, self._playouts.restype = [_Words, _Words, ctypes.c_int64, _Scores], None

    def totals(self, hands: Sequence[int], streams: Sequence[int], count: int) -> list[int]:
        totals = _Scores()
        self._playouts(_Words(*hands), _Words(*streams), count, totals)
        return list(totals)

    def scores(self, seed: int, games: int) -> list[list[int]]:
        """Of the games that cardsim's random players play with this seed."""
        return [self.totals(*dealt(seed, number), 1) for number in range(games)]

    def playouts(self) -> Side:
        """From each of many deals with fresh streams. Counts decisions."""
        deals, source = [dealt(1, number)[0] for number in range(DEALS)], random.Random(2)

        def play(each: int) -> int:
            for hands in deals:
                self.totals(hands, [source.getrandbits(64) for _ in hands], each)
            return each * self._at_once * DEALS * DECISIONS

        return play


def dealt(seed: int, number: int) -> tuple[list[int], list[int]]:
    """Each seat's hand and stream."""
    chance, streams = split(deal_key(seed, number), 4)
    deck = shuffled(range(52), chance)
    hands = [sum(1 << deck.pop() for _ in range(13)) for _ in streams]
    return hands, [stream.state for stream in streams]


def cardsim_scores(file: Path, seed: int, games: int) -> list[list[int]]:
    run = cardsim.simulate(file, games=games, seed=seed, workers=1, keep_decisions=0)
    scores: list[list[int]] = run.games.filter(regex=r"^score_\d$").to_numpy().tolist()
    return scores


def measure(bench: Bench) -> Iterator[Row]:
    game, yardstick, checked = bench.public_game(HEARTS), Yardstick(bench.scratch), bench.size(10_000, 200)
    if yardstick.scores(1, checked) != cardsim_scores(bench.public_file(HEARTS), 1, checked):
        raise Wrong("hearts.c and cardsim score the same games differently")
    ours, theirs = race(bench, playouts(game), yardstick.playouts())
    yield measured(
        "Hearts playout, cost against bitboard C",
        ours / theirs,
        f"{duration(ours * DECISIONS)} against {duration(theirs * DECISIONS)}; "
        f"the same scores in {checked:,} games",
    )
