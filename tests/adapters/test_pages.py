"""The examples on the pages about players and environments run, and do what is said of them."""

import ast
import re

import pytest
from docs.pages import blocks, page

from cardsim._extras import EXTRAS
from cardsim.adapters import actions, openspiel
from cardsim.engine import view
from cardsim.runs import referee


def printed(name, capsys):
    exec("\n".join(text for language, text in blocks(name) if language == "python"), {"__name__": "example"})
    return capsys.readouterr().out.splitlines()


def test_both_players_beat_random_ones(capsys):
    lines = printed("players.md", capsys)
    for line, games in zip(lines, (400, 50), strict=True):
        findings, shares = line.split(" ", 1)
        assert findings == "[]"
        assert ast.literal_eval(shares)[0] > 1 / 4 + 2 * (3 / 16 / games) ** 0.5  # two standard errors


def test_training_finds_the_best_reply_and_cfr_the_value(capsys):
    earned, states, value = map(float, printed("environments.md", capsys))
    assert earned == pytest.approx(1 / 2, abs=0.12)  # four standard errors
    assert (states, value) == (12, pytest.approx(-1 / 18, abs=0.002))


def test_the_figures():
    text = re.sub(r"\s+", " ", page("players.md") + page("environments.md"))
    figures = [
        f"over {actions.MOST_ACTIONS:,} actions",
        f"over {actions._MOST_WHOLE:,} options",
        f"up to {openspiel.MOST_SURVEYED:,} nodes",
        f"up to {view._SAMPLE_ATTEMPTS} worlds",
        f"first {referee.TIMEOUTS_FROM_THE_START} games, or later in {referee.TIMEOUTS_IN_A_ROW} in a row",
    ]
    floors = [one.split(">=")[1] for one in EXTRAS["pettingzoo"] + EXTRAS["openspiel"] if ">=" in one]
    figures.append("Gymnasium from {}, PettingZoo from {} and OpenSpiel from {}.".format(*floors))
    assert [figure for figure in figures if figure not in text] == []
