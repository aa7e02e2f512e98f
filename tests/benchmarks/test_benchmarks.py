"""The benchmarks run and compare like with like. Nothing here depends on how long anything takes."""

import pytest

from benchmarks.bench import HEARTS, Missing
from benchmarks.yardstick import Yardstick, cardsim_scores


def test_the_c_yardstick_scores_every_game_as_cardsim_does(public, tmp_path):
    try:
        yardstick = Yardstick(tmp_path)
    except Missing as missing:
        pytest.skip(str(missing))
    scores = yardstick.scores(7, 2000)
    assert scores == cardsim_scores(public / HEARTS, 7, 2000)
    assert any(-26 in game for game in scores)
