"""How a game plays at the table, in words that the page, the findings and the terminal share."""

from __future__ import annotations

from cardsim.measures.definitions.runaway import LEADER_WINS, steady_race
from cardsim.measures.distribution import Distribution
from cardsim.measures.pace import Pace
from cardsim.report.words import fixed, percent, stated
from cardsim.studies.compare.strength import PLAYERS
from cardsim.studies.measuring.at_table import AtTable
from cardsim.studies.measuring.measured_game import MeasuredGame


def amount(spread: Distribution, value: float) -> str:
    """With no more digits than a designer could use."""
    if spread.is_share:
        return percent(value)
    return fixed(value, int(spread.unit > 1 and spread.median < 10)).removesuffix(".0")


def usual(spread: Distribution, joint: str = " to ") -> str:
    """From the 10th to the 90th percentile."""
    return joint.join(dict.fromkeys(amount(spread, end) for end in spread.usual))


def duration(seconds: float) -> str:
    number, unit = (round(seconds), "second") if seconds < 90 else (round(seconds / 60), "minute")
    return f"{number:,} {unit}{'s' * (number != 1)}"


def pace_line(pace: Pace) -> str:
    return f"The times are a model, in seconds: --pace {pace}."


def played(table: AtTable) -> str:
    """As in "in 1,200 games between trained networks"."""
    count, players = len(table.finished), PLAYERS[table.players]
    return f"{count:,} game{'s' * (count != 1)} {'between' if table.rules.seats > 1 else 'of'} {players}"


def left_out(table: AtTable) -> str:
    if not (count := sum(table.stopped.values())):
        return ""
    return f" That leaves out {count:,} that did not end, which could have gone any way."


def half_time(game: MeasuredGame, table: AtTable) -> str:
    """It needs the lead histories."""
    sides, wins = len(game.sides), game.further[LEADER_WINS.name]
    words = (
        f"Between {PLAYERS[table.searchers]}, the leader at half time takes {stated(wins, 'share')} of the "
        f"wins. An even share is {percent(1 / sides)}"
    )
    runs = table.runaways.values()
    if 2 * sum(run.shared for run in runs) > sum(run.wins.count for run in runs):
        return f"{words}, and most wins are split between several sides."
    return f"{words}, and where both halves count alike it takes about {percent(steady_race(sides))}."
