"""Comparing games with listed statistics. A sample has a row for each game: decisions, options, scores."""

from math import sqrt

import numpy as np

GAMES = 4000


def samples_of(games):
    assert not games.cause.any(), "some games did not finish"
    return np.column_stack([games.decisions, games.options / games.decisions, games.scores])


def summarised(samples):
    decisions, options, *scores = ({"mean": column.mean(), "sd": column.std(ddof=1)} for column in samples.T)
    return {"games": len(samples), "decisions": decisions, "options": options, "score": scores}


def misfits(listed, samples):
    """The means that are more than 4.5 standard errors from the listed ones."""
    wanted = {"decisions": listed["decisions"], "options": listed["options"]}
    wanted |= {f"score of seat {seat}": score for seat, score in enumerate(listed["score"])}
    spread = 4.5 * sqrt(1 / listed["games"] + 1 / len(samples))
    return [
        f"{name}: {column.mean():.4f}, not {want['mean']}"
        for (name, want), column in zip(wanted.items(), samples.T, strict=True)
        if not abs(column.mean() - want["mean"]) <= spread * max(want["sd"], column.std(ddof=1)) + 0.001
    ]
