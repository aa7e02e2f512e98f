"""The blog's table of six games by six measures, from the game files that it was made with."""

import json
from math import sqrt

import pytest

from cardsim import compare
from cardsim.engine import load

GAMES = 2000


@pytest.mark.parametrize("name", ["Agram4", "Pairs4", "NinetyEight4", "StealingBundles4", "Hearts4", "LAMA4"])
def test_the_published_table(public, name):
    file = f"2019/{name}.gdl"
    cells = [cell for cell in json.loads((public / "published.json").read_text()) if cell["file"] == file]
    assert len(cells) == 6
    (game,) = compare([load(public / file)], games=GAMES, seed=1, convention="blog").games
    assert game.tally.finished == 3 * GAMES
    for cell in cells:
        if "skip" not in cell:
            value, error = game.measures[cell["measure"]].value, cell["se100"]
            assert abs(value - cell["published"]) <= 3 * error * sqrt(1 + 100 / GAMES) + 0.005, cell
            assert abs(value - cell["long_run"]) <= 4 * error * sqrt(100 / GAMES + 0.1) + 0.003, cell


def test_two_player_pairs_starts_even(public):
    """Averaging the reciprocals of ranks once made it start at 0.667."""
    (pairs,) = compare([load(public / "2019/Pairs2.gdl")], games=300, seed=1, convention="blog").games
    trend = pairs.leads.trend.curves()
    assert trend[0].tolist() == pytest.approx([0.5, 0.5], abs=0.05)
    assert trend[-1].tolist() == [1, 0]
