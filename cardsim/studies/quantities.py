"""The measures that variants are compared on and that can be targets, and how each is read from means."""

from __future__ import annotations

from typing import NamedTuple

from cardsim.measures.catalogue import FURTHER, MEASURES
from cardsim.measures.conventions import Convention
from cardsim.measures.intervals import Mean, Value, share_interval
from cardsim.measures.paired import Reading
from cardsim.studies.experiments import LONE, SKILLED

Means = dict[str, Mean]


class Quantity(NamedTuple):
    title: str
    meaning: str
    needs: tuple[str, ...]  # experiments, beside the random one
    is_amount: bool = False  # of decisions or options; the others mostly run from 0 to 1


def _listed(name: str, *needs: str, is_amount: bool = False) -> tuple[str, Quantity]:
    words = {one.name: (one.title, one.meaning) for one in MEASURES}
    words |= {one.name: (one.title, one.meaning) for one in FURTHER}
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
    ]
)
SOLITARY = ("convergence", "forced_share", "duration", "decisions", "branching")  # defined for one seat too
_GAINS = ("order", "skill_gain")  # they can be negative


def added(first: Means, second: Means) -> Means:
    return {**first, **{name: first[name] + mean if name in first else mean for name, mean in second.items()}}


def readings(means: Means, seats: int, convention: Convention) -> dict[str, Reading]:
    """Those of the quantities that are defined, and whose experiments were played."""
    read = {name: Reading.of(mean) for name, mean in means.items() if mean.count}
    if seats == 1:
        read.pop("spread", None)
    else:
        if "wins" in read:
            read["order"] = read["wins"].scaled(seats / (seats - 1), -1 / (seats - 1))
        if "rank" in read and "random_rank" in read and read["random_rank"].value > 1:
            behind, room = (read[name].scaled(1, -1) for name in ("rank", "random_rank"))
            read["skill_gain"] = behind.over(room).scaled(-1, 1)
        if "decisions" in read:
            shares = [read[f"seat {seat}"] for seat in range(seats if convention.every_seat else 1)]
            pieces = [share.scaled(seats) for share in shares]
            # Among shares that sum to 1, the seat that wins too little is always the least fair.
            if not (convention.split_wins and convention.every_seat):
                pieces += [share.scaled(-seats / (seats - 1), seats / (seats - 1)) for share in shares]
            read["fairness"] = Reading.lowest(pieces)
    return {name: read[name] for name in QUANTITIES if name in read}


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
