"""The simulations behind docs/explanation/handicaps.md.

python -m benchmarks.handicaps [tuning] [scaling] [series]
"""

from __future__ import annotations

import argparse
import random
import tempfile
from collections.abc import Iterator
from functools import cache
from itertools import count, product
from math import sqrt
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import cardsim
from cardsim.language import bundled_games
from cardsim.ratings import elo

TARGET = 2 / 3
GAPS = 150, 700  # the true gap of a simulated pair is uniform between these
RATING_ERROR = 100  # the standard deviation of the error in their rated gap
DRIFT = 3  # and of the change in the true gap from game to game
SERIES_GAMES = 100
STEPS = 5, 10, 15, 20, 30, 40, 60, 80
WINDOWS = 5, 10, 15, 20
TOLERANCES = 0.5, 1, 2  # in steps
LONGEST_FREEZE = 20  # games, on average


def _pair(number: int, **constants: Any) -> Iterator[tuple[cardsim.RunningHandicap, float]]:
    """Before each game of one simulated pair: their handicap, and the stronger's true chance under it."""
    rng = random.Random(number)
    gap = rng.uniform(*GAPS)
    series = cardsim.RunningHandicap(1000 + abs(rng.gauss(gap, RATING_ERROR)), 1000, **constants)
    while True:
        chance = elo.expected(gap, series.points)
        yield series, chance
        series.record(rng.random() < chance)
        gap += rng.gauss(0, DRIFT)


def step_error(pairs: int, **constants: Any) -> float:
    """The root mean square distance of the stronger player's chance from the target, over a series."""
    games = (zip(range(SERIES_GAMES), _pair(number, **constants), strict=False) for number in range(pairs))
    return sqrt(fmean((chance - TARGET) ** 2 for series in games for _, (_, chance) in series))


def settling(pairs: int, **constants: Any) -> tuple[float, float]:
    """The mean games for which ratings stay frozen, and that same distance when they thaw."""
    thaws = [
        next(
            (games, chance)
            for games, (series, chance) in enumerate(_pair(n, **constants))
            if series.phase != "frozen"
        )
        for n in range(pairs)
    ]
    return fmean(games for games, _ in thaws), sqrt(fmean((chance - TARGET) ** 2 for _, chance in thaws))


def tuning(pairs: int = 3000) -> None:
    errors = {step: step_error(pairs, step=step) for step in STEPS}
    step = min(errors, key=errors.__getitem__)
    _table(["Step", *errors], [["Error in the chance", *(f"{error:.4f}" for error in errors.values())]])
    rules = {
        (window, share * step): settling(pairs, step=step, window=window, tolerance=share * step)
        for window, share in product(WINDOWS, TOLERANCES)
    }
    rows = [[*rule, f"{games:.1f}", f"{error:.4f}"] for rule, (games, error) in rules.items()]
    _table(["Window", "Tolerance", "Games frozen", "Error at the thaw"], rows)
    window, tolerance = min(rules, key=lambda rule: (rules[rule][0] > LONGEST_FREEZE, rules[rule][1]))
    print(f"Best: step {step}, window {window}, tolerance {tolerance:g}.\n")


def flow(seats: int, weakest: int, games: int, capacity: int = 140) -> tuple[float, float]:
    """The garbage that a random player receives in a round, and the attack it makes. Nobody goes out."""
    rules = bundled_games()["garbage"].read_text(encoding="utf-8")
    tally = "(scoring min (+ (* 1000 ((current player) sto RECEIVED)) ((current player) sto SENT))))"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tallied.rcy")
        path.write_text(rules[: rules.rindex("(scoring")] + tally, encoding="utf-8")
        game = cardsim.load(path, seats, {"WEAKEST": weakest, "CAPACITY": capacity})
    run = cardsim.simulate(game, games=games, seed=1, workers=1, keep_decisions=0)
    received, sent = divmod(run.games.filter(like="score_").to_numpy(), 1000)
    rounds = game.rules.constants["ROUNDS"]
    return float(received.mean() / rounds), float(sent.mean() / rounds)


def scaling(games: int = 5000) -> None:
    counts, rows = range(2, 7), []
    for weakest in 3, 1:
        flows = [flow(seats, weakest, games) for seats in counts]
        rows.append([weakest + 2.5, "received a round", *(f"{received:.2f}" for received, _ in flows)])
        rows.append(["", "for each point of attack", *(f"{received / sent:.3f}" for received, sent in flows)])
    _table(["Mean attack", "Garbage", *(f"{seats} players" for seats in counts)], rows)


def series(pairs: int = 100, games: int = SERIES_GAMES) -> None:
    """The running handicap over real games of `garbage`, from ratings that are too far apart or too close."""
    found = cardsim.handicap("garbage", vary={"HANDICAP": "0..60:3"}, games=2000, seed=1)
    value_for = cache(found.value_for)

    @cache
    def results(value: int) -> Iterator[float]:
        for seed in count(1000 * (value + 1)):
            run = cardsim.simulate(
                "garbage", ["mc", "random"], games=200, seed=seed, settings={"HANDICAP": value}
            )
            yield from (run.games.rank_1 - run.games.rank_0 + 1) / 2

    rows = []
    for gap in 200, 300, 400:
        shares, frozen, moved = [], 0, []
        for _ in range(pairs):
            running, scores = cardsim.RunningHandicap(900 + gap, 900, most=found.most_points), []
            for _ in range(games):
                frozen += running.phase == "frozen"
                scores.append(next(results(value_for(round(running.points)))))
                running.record(scores[-1])
            shares.append(fmean(scores[games // 2 :]))
            moved.append(running.stronger - running.weaker)
        share = f"{fmean(shares):.1%} ± {stdev(shares) / sqrt(pairs):.1%}"
        rows.append([gap, f"{frozen / pairs:.1f}", share, f"{fmean(moved):.0f}"])
    _table(["Rated gap", "Games frozen", "Wins in the second half", "Rated gap at the end"], rows)


def _table(heading: list[Any], rows: list[list[Any]]) -> None:
    for row in heading, ["---"] * len(heading), *rows:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tuning, scaling, series)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.handicaps", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    names = parser.parse_args().parts or list(parts)
    if unknown := set(names) - set(parts):
        parser.error(f"there is no part {min(unknown)!r}; the parts are {', '.join(parts)}")
    for name in names:
        parts[name]()
