"""Two simulations with a known truth: do the intervals cover it, and which system follows a jump?

python -m benchmarks.ratings coverage|jump [--trials N]
"""

from __future__ import annotations

import argparse
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from cardsim.ratings import elo
from cardsim.ratings.bradley_terry import fit
from cardsim.ratings.history import follow
from cardsim.ratings.judge import forecasts, log_loss
from cardsim.ratings.results import Floats, Results
from cardsim.ratings.systems import SYSTEMS
from cardsim.studies.tournament.lineups import lineups


class Field(NamedTuple):
    title: str
    truth: tuple[float, ...]  # Elo points from the mean
    seats: int
    deals: int
    cards: float = 0.0  # the share of the luck that stays with a seat through a deal's replays
    knack: float = 0.0  # the share that stays with an entrant: the deal suits its style
    gauntlet: bool = False


FIELDS = (
    Field("2 equals", (0, 0), 2, 200),
    Field("2 far apart, one often unbeaten", (-300, 300), 2, 30),
    Field("3 at four seats, luck mostly in the cards", (-100, 0, 100), 4, 100, cards=0.7),
    Field("3 at four seats, deals that suit a player", (-100, 0, 100), 4, 100, knack=0.5),
    Field("8 at three seats", (-280, -200, -120, -40, 40, 120, 200, 280), 3, 224, cards=0.4, knack=0.2),
    Field("5 in a gauntlet", (100, -200, -50, 0, 150), 2, 200, cards=0.4, gauntlet=True),
    Field("4 at two seats, few deals", (-150, -50, 50, 150), 2, 30, cards=0.4),
    Field("3 at four seats, few deals", (-100, 0, 100), 4, 20, cards=0.4, knack=0.2),
)

# The last of four entrants becomes the first.
BEFORE, AFTER = (-150, -50, 50, 150), (300, -50, 50, 150)
DAYS, DAY = 200, 12  # deals a day: twelve games for each entrant


def simulated(field: Field, random: np.random.Generator, truth: Floats | None = None) -> Results:
    """Duplicate play in which each game, taken alone, follows the Plackett–Luce model exactly.

    `truth`, by deal and entrant, replaces the field's.
    """
    count, seats = len(field.truth), field.seats
    deals, turns = np.divmod(np.arange(field.deals * seats), seats)
    positions = (np.arange(seats) - turns[:, None]) % seats
    entrants = np.take_along_axis(lineups(deals, count, seats, field.gauntlet), positions, axis=1)
    luck = (
        np.sqrt(field.cards) * random.normal(size=(field.deals, seats))[deals]
        + np.sqrt(field.knack) * random.normal(size=(field.deals, seats))[deals[:, None], positions]
        + np.sqrt(1 - field.cards - field.knack) * random.normal(size=entrants.shape)
    )
    truth = np.tile(field.truth, (field.deals, 1)) if truth is None else truth
    showing = truth[deals[:, None], entrants] / elo.POINTS - np.log(-np.log(ndtr(luck)))
    places = np.argsort(np.argsort(-showing, axis=1), axis=1)
    return Results.of([str(entrant) for entrant in range(count)], entrants, places, deals=deals)


def coverage(field: Field, trials: int, *, by_game: bool = False) -> float:
    """The share of intervals that hold the true rating. `by_game` resamples games as if independent."""
    random, truth, hits = np.random.default_rng(1), elo.START + np.array(field.truth), []
    for _ in range(trials):
        results = simulated(field, random)
        _, low, high = fit(
            replace(results, deals=np.arange(len(results))) if by_game else results
        ).intervals()
        hits.append((low <= truth) & (truth <= high))
    return float(np.mean(hits))


def jump(trials: int) -> dict[str, tuple[float, float, float]]:
    """By system: median days until it puts the improved entrant first, and log loss before and after."""
    random, field = np.random.default_rng(1), Field("", BEFORE, 2, DAYS * DAY, cards=0.4)
    truth, middle = np.repeat([BEFORE, AFTER], field.deals // 2, axis=0), field.deals // 2
    rows: dict[str, list[tuple[float, ...]]] = {system.title: [] for system in SYSTEMS}
    for _ in range(trials):
        results = simulated(field, random, truth)
        history = follow(replace(results, days=results.deals // DAY), [system(4) for system in SYSTEMS])
        scores, deals = history.pairs.score, results.deals[history.pairs.game]
        days = (history.moments / field.seats - middle) / DAY
        for track in history.tracks:
            on_top = days[(days > 0) & (track.ratings.argmax(axis=1) == 0)]
            chances = forecasts(track, scores, deals)
            periods = (deals >= middle / 2) & (deals < middle), deals >= middle
            losses = (log_loss(chances[period], scores[period]) for period in periods)
            rows[track.system.title].append((on_top.min(initial=np.inf), *losses))
    tables = {title: np.array(each) for title, each in rows.items()}
    return {title: (np.median(t[:, 0]), t[:, 1].mean(), t[:, 2].mean()) for title, t in tables.items()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ratings", description=__doc__.split("\n")[0])
    parser.add_argument("simulation", choices=["coverage", "jump"])
    parser.add_argument("--trials", type=int, help="by default 400 for coverage, and 15 for the jump")
    options = parser.parse_args()
    if options.simulation == "coverage":
        print("| Entrants | Deals | Covered |\n|---|--:|--:|")
        for field in FIELDS:
            share = f"{coverage(field, options.trials or 400):.1%}"
            print(f"| {field.title} | {field.deals} | {share} |", flush=True)
    else:
        print("| System | Days to the top | Log loss before | Log loss after |\n|---|--:|--:|--:|")
        for title, (days, before, after) in sorted(jump(options.trials or 15).items(), key=lambda r: r[1][2]):
            taken = f"{days:.0f}" if days < np.inf else f"over {DAYS // 2}"
            print(f"| {title} | {taken} | {before:.3f} | {after:.3f} |")


if __name__ == "__main__":
    main()
