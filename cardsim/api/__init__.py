"""The Python calls. Each joins a study to its folder and its report."""

from cardsim.api.measuring import compare, simulate
from cardsim.api.rating import handicap, rate, tournament
from cardsim.api.workbench import balance, coverage, sweep

__all__ = ["balance", "compare", "coverage", "handicap", "rate", "simulate", "sweep", "tournament"]
