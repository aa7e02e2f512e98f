"""Results from games that are known by their players' names, and that share no luck."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np

from cardsim.ratings.daily import DAY_GAMES
from cardsim.ratings.results import NOBODY, Results

Placing = tuple[tuple[str, int, str], ...]  # each player's name, place and side, in the order of the names


def results_of(games: Sequence[Placing], names: Mapping[str, str], days: Sequence[int]) -> Results:
    """`names` has the spelling to show for each. Without `days`, a day is about DAY_GAMES games each."""
    numbers = {name: number for number, name in enumerate(names)}
    grid = np.full((3, len(games), max(map(len, games))), NOBODY, np.int16)
    for index, game in enumerate(games):
        players, places, sides = zip(*game, strict=True)
        grid[:, index, : len(game)] = [numbers[name] for name in players], places, [*map(sides.index, sides)]
    # Numbered by content, so that sorting the games another way resamples the same ones. And then
    # scrambled, or pooling them by number would even out the very luck that is to be measured.
    by_content = np.argsort(np.lexsort(np.hstack(list(grid)).T))
    deals = np.random.default_rng(0).permutation(len(games))[by_content]
    blocks = np.arange(len(games)) // ceil(DAY_GAMES * len(names) * len(games) / sum(map(len, games)))
    return Results.of([*names.values()], grid[0], grid[1], sides=grid[2], deals=deals, days=days or blocks)
