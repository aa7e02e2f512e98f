"""How a game plays at the table: how long it takes, who waits, who sits out, and what ends it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.estimate import Estimate, Undefined
from cardsim.measures.experiments import SKILLED
from cardsim.measures.games import Terms
from cardsim.measures.intervals import share_interval
from cardsim.measures.measure import Formula, Measure
from cardsim.measures.pace import MINUTE, SECOND, Pace
from cardsim.measures.paired import Reading
from cardsim.measures.sittings import SITTINGS, TIE_BREAK, Sittings, played_by, players_at

ALONE = "a game for one player has nobody to wait for"

Rows = NDArray[Any]


def share_out(rows: Rows) -> Rows:
    shares: Rows = rows["out"] / np.maximum(rows["deciding"], 1)
    return shares


def _mean(column: str, unit: int, sittings: Sittings) -> Estimate:
    # Whole numbers add up exactly, so the unit comes afterwards.
    mean = sittings.mean(sittings.finished[column]).scaled(1 / unit)
    return Estimate(Reading.of(mean), limits=(0, np.inf))


def _in_company(estimate: Callable[[Sittings], Estimate], sittings: Sittings, terms: Terms) -> Estimate:
    if len(terms.sides) == 1:
        raise Undefined(ALONE)
    return estimate(sittings)


def _time_out(sittings: Sittings) -> Estimate:
    return Estimate(Reading.of(sittings.mean(share_out(sittings.finished), 0, 1)), limits=(0, 1))


def _share(column: str, value: int, sittings: Sittings) -> Estimate:
    """Of the games that have this value there."""
    hits = sittings.finished[column] == value
    count, unknown = int(hits.sum()), len(sittings.rows) - len(hits)
    interval = partial(share_interval, count, count, len(hits), unknown=unknown)
    return Estimate(Reading.of(sittings.mean(hits, 0, 1)), interval, limits=(0, 1), counts_games=True)


def _ending(number: int | None, sittings: Sittings) -> Estimate:
    """By default, the commonest."""
    heard = sittings.heard
    return _share(
        "ending", int(np.bincount(heard.finished["ending"]).argmax()) if number is None else number, heard
    )


def _measure(
    name: str,
    title: str,
    meaning: str,
    estimate: Callable[[Sittings], Estimate],
    form: Literal["share", "amount"] = "amount",
    *,
    needs_company: bool = False,
) -> Measure:
    formula = Formula(estimate, [(SKILLED, SITTINGS)])
    if needs_company:
        formula = replace(formula, estimate=partial(_in_company, estimate), needs=[*formula.needs, Terms])
    return Measure(name, title, meaning, formula, by_level=partial(played_by, formula, players_at), form=form)


MINUTES = _measure(
    "minutes", "Minutes", "How long a game takes at the table.", partial(_mean, "time", MINUTE)
)

ROUNDS = _measure(
    "rounds",
    "Rounds",
    "The passes of the game's named round, or else the times that play goes round the table.",
    partial(_mean, "rounds", 1),
)

TURNS = _measure(
    "turns",
    "Turns",
    "The turns of all the players together. A turn can hold many decisions.",
    partial(_mean, "turns", 1),
)

LONGEST_WAIT = _measure(
    "longest_wait",
    "Longest wait, in seconds",
    "The longest that a player who is still in goes without a turn in a game.",
    partial(_mean, "wait", SECOND),
    needs_company=True,
)

TIME_OUT = _measure(
    "time_out",
    "Time spent out",
    "The share of the playing time that is sat out by the player who is out of the game for longest.",
    _time_out,
    "share",
    needs_company=True,
)

MAIN_ENDING = _measure(
    "main_ending",
    "Commonest ending",
    "Games that are ended by the rule that ends most.",
    partial(_ending, None),
    "share",
)

TIE_BREAKS = _measure(
    "tie_breaks",
    "Won on a tie-break",
    "Games in which a tie-break picks one winner from sides with equal scores.",
    partial(_share, "result", TIE_BREAK),
    "share",
)


def ended_by(number: int) -> Measure:
    """The share of one of a game's own endings. It has no name, since another game has other endings."""
    return _measure("", "", "", partial(_ending, number), "share")


def with_result(kind: int) -> Measure:
    return _measure("", "", "", partial(_share, "result", kind), "share")


PACED = (MINUTES.name, LONGEST_WAIT.name, TIME_OUT.name)  # the measures that depend on the pace


def at_pace(measure: Measure, pace: Pace) -> Measure:
    """With the pace stated in its meaning, if it depends on that."""
    if measure.name not in PACED or measure.is_own:
        return measure
    return replace(measure, meaning=f"{measure.meaning} The pace is {pace.words}.")
