"""The measures that variants are compared on and that can be targets, and how each is read from means."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from cardsim.measures.catalogue import BY_SCORE, FROM_ESTIMATES, FURTHER, MEASURES
from cardsim.measures.intervals import Mean, Value, share_interval
from cardsim.measures.paired import Reading
from cardsim.runs.outcome import Tally
from cardsim.studies.experiments import LONE, SKILLED
from cardsim.studies.variants import Variant

Means = dict[str, Mean]


class Quantity(NamedTuple):
    title: str
    meaning: str
    needs: tuple[str, ...]  # experiments, beside the random one
    is_amount: bool = False  # of decisions, options or points; the others mostly run from 0 to 1


def _listed(name: str, *needs: str, is_amount: bool = False) -> tuple[str, Quantity]:
    words = {one.name: (one.title, one.meaning) for one in MEASURES}
    words |= {one.name: (one.title, one.meaning) for one in (*FURTHER, *BY_SCORE)}
    return name, Quantity(*words[name], needs, is_amount)


QUANTITIES = dict(
    [
        _listed("fairness"),
        _listed("order", LONE),
        _listed("skill_gain", LONE),
        _listed("convergence", LONE),
        _listed("spread", LONE, SKILLED),
        _listed("drama", SKILLED),
        _listed("security", SKILLED),
        _listed("lead_change", SKILLED),
        _listed("decisiveness", SKILLED),
        _listed("forced_share", SKILLED),
        _listed("duration", SKILLED, is_amount=True),
        ("decisions", Quantity("Decisions", "Decisions in a game of random players.", (), is_amount=True)),
        _listed("branching", is_amount=True),
        _listed("score", SKILLED, is_amount=True),
        _listed("random_score", is_amount=True),
        _listed("score_gain", SKILLED, is_amount=True),
        _listed("win_rate", SKILLED),
        _listed("random_win_rate"),
    ]
)
_OF_ANY_GAME = ("convergence", "forced_share", "duration", "decisions", "branching")
_OF_SCORES = ("score", "random_score", "score_gain")
_OF_WINS = ("win_rate", "random_win_rate")
_GAINS = ("order", "skill_gain")  # they can be negative


def quantities_of(variant: Variant) -> list[str]:
    """Those that a game with its sides can have."""
    if variant.sides > 1:
        return [name for name in QUANTITIES if name not in (*_OF_SCORES, *_OF_WINS)]
    if not variant.convention.by_sides:
        return list(_OF_ANY_GAME)
    return [*_OF_SCORES, *("order", *_OF_WINS) * (variant.game.winning_score is not None), *_OF_ANY_GAME]


def readings(means: Means, variant: Variant, tally: Tally) -> dict[str, Reading]:
    """Those of the quantities that are defined, and whose experiments were played."""
    read = {name: Reading.of(mean) for name, mean in means.items() if mean.count}
    sides, convention = variant.sides, variant.convention
    if tally.lacks_rollouts:
        read |= {name: replace(read[name], is_bounded=False) for name in FROM_ESTIMATES if name in read}
    if {"score", "random_score"} <= read.keys():
        read["score_gain"] = read["score"].less(read["random_score"])
    if {"win_rate", "random_win_rate"} <= read.keys() and read["random_win_rate"].value < 1:
        read["order"] = _gain(read["win_rate"].scaled(-1, 1), read["random_win_rate"].scaled(-1, 1))
    if "wins" in read:
        read["order"] = read["wins"].scaled(sides / (sides - 1), -1 / (sides - 1))
    if {"rank", "random_rank"} <= read.keys() and read["random_rank"].value > 1:
        read["skill_gain"] = _gain(read["rank"].scaled(1, -1), read["random_rank"].scaled(1, -1))
    if "decisions" in read and sides > 1:
        shares = [read[f"side {side}"] for side in range(sides if convention.every_seat else 1)]
        pieces = [share.scaled(sides) for share in shares]
        # Among shares that sum to 1, the side that wins too little is always the least fair.
        if not (convention.split_wins and convention.every_seat):
            pieces += [share.scaled(-sides / (sides - 1), sides / (sides - 1)) for share in shares]
        read["fairness"] = Reading.lowest(pieces)
    return {name: read[name] for name in QUANTITIES if name in read}


def _gain(behind: Reading, room: Reading) -> Reading:
    """From how far skilled and random play each fall short of perfect."""
    return behind.over(room).scaled(-1, 1)


def estimate(name: str, reading: Reading) -> Value:
    """A quantity with its own 95% interval."""
    value = reading.estimate()
    if value.low is None or value.high is None or QUANTITIES[name].is_amount or name == "convergence":
        return value
    low, high = value.low, value.high
    if name in _GAINS and low == high:
        # A few games that all ended alike show no spread, but prove no certainty.
        reach = 2 * share_interval(0, 0, reading.deals)[1]
        low, high = low - reach, high + reach
    return Value.of(reading.value, (low if name in _GAINS else max(low, 0), min(high, 1)))
