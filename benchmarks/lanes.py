"""What playing several games at once in vector lanes could gain at most, by hand-written C for Hearts."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import HEARTS, Bench, Row, Wrong, duration, measured
from benchmarks.timing import playouts, race
from benchmarks.yardstick import DECISIONS, Yardstick, dealt

LANES = 4


def in_lanes(folder: Path) -> Yardstick:
    """It needs a processor with AVX2."""
    return Yardstick(folder, "hearts_lanes.c", LANES)


def agree(lanes: Yardstick, plain: Yardstick, deals: int) -> bool:
    for hands, streams in (dealt(1, number) for number in range(deals)):
        each = [plain.totals(hands, [stream + lane for stream in streams], 3) for lane in range(LANES)]
        if lanes.totals(hands, streams, 3) != [sum(scores) for scores in zip(*each, strict=True)]:
            return False
    return True


def measure(bench: Bench) -> Iterator[Row]:
    game, lanes, plain = bench.public_game(HEARTS), in_lanes(bench.scratch), Yardstick(bench.scratch)
    if not agree(lanes, plain, bench.size(1000, 50)):
        raise Wrong("hearts_lanes.c and hearts.c score the same games differently")
    in_vectors, *others = race(bench, lanes.playouts(), plain.playouts(), playouts(game))
    for rival, cost in zip(("bitboard C", "cardsim"), others, strict=True):
        yield measured(
            f"Hearts playout in C with {LANES} lanes, speed against {rival}",
            cost / in_vectors,
            f"{duration(in_vectors * DECISIONS)} against {duration(cost * DECISIONS)}",
        )
