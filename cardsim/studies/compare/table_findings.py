"""What a player at the table would complain of. Nothing is claimed that chance could explain."""

from __future__ import annotations

from collections.abc import Iterator
from math import sqrt
from operator import itemgetter
from statistics import NormalDist

import numpy as np

from cardsim.engine.worth import side_name
from cardsim.errors import Position
from cardsim.language import tree as t
from cardsim.language.surface import is_out_cell
from cardsim.measures.definitions.runaway import LEAD_SETTLED, LEADER_WINS, steady_race
from cardsim.measures.definitions.table import (
    LONGEST_WAIT,
    MAIN_ENDING,
    MINUTES,
    ROUNDS,
    TIME_OUT,
    TURNS,
    share_out,
)
from cardsim.measures.pace import MINUTE, SECOND
from cardsim.report.finding import FLAW, GRAVE_FLAW, REMARK, Finding, Watch
from cardsim.report.grading import graded
from cardsim.report.text import counted
from cardsim.report.words import percent, stated
from cardsim.studies.compare import concerned, examples
from cardsim.studies.compare.standing import CLAIM_ALPHA, surely
from cardsim.studies.compare.strength import PLAYERS
from cardsim.studies.compare.table_words import duration, half_time, left_out, played, usual
from cardsim.studies.measuring.at_table import AtTable
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.measuring.results import FEWEST_GAMES

SECTION = "table"

# Where a thing becomes worth saying. These are matters of taste, and the same for every game.
_MUCH = 1 / 4  # of the game, spent out of it
_TEDIOUS, _VERY_TEDIOUS = 3, 15  # minutes with nothing to do, or nothing to play for
_RUNAWAY = 1 / 3  # of the way from a steady race to a leader who always wins
_WILD, _WILD_MINUTES = 3, 5  # a long game over a short one, and the least gap between them that matters
_RARE = 0.05


def table_findings(game: MeasuredGame) -> Iterator[Finding]:
    table = game.at_table
    if table and _deals(table) >= FEWEST_GAMES:
        for source in _length, _uneven_length, _sitting_out, _waiting, _runaway, _rare_endings:
            yield from source(game, table)


def _deals(table: AtTable) -> int:
    """Several runs of training play the same ones, which makes them no more of a sample."""
    return len(np.unique(table.finished["deal"]))


def _at_pace(table: AtTable) -> str:
    return f" The pace is a model: {table.pace.words}.{left_out(table)}"


def _length(game: MeasuredGame, table: AtTable) -> Iterator[Finding]:
    minutes, rounds, turns = (table.distributions[one.name] for one in (MINUTES, ROUNDS, TURNS))
    if table.stopped or not turns.quantile(1):  # a game that did not end could have taken any time
        return
    average = stated(game.further[MINUTES.name], "amount", " minutes")
    evidence = (
        f"Over {played(table)}, the average is {average}, and 8 in 10 take {usual(minutes)}. "
        f"The median game has {counted(round(turns.median), 'turn')}"
        + f" and {counted(round(rounds.median), 'round')}" * table.has_rounds
        + f".{_at_pace(table)}"
    )
    claim = f"A game takes about {duration(60 * minutes.median)}"
    lines, severity = concerned.ending(table.rules), graded(REMARK, 0.45)
    yield Finding(
        claim, evidence, SECTION, True, severity, "length", MINUTES.name, lines, examples.typical(game)
    )


def _uneven_length(game: MeasuredGame, table: AtTable) -> Iterator[Finding]:
    minutes, stopped = table.distributions[MINUTES.name], sum(table.stopped.values())
    # The percentiles are moved inward by all that chance, and the games that did not end, could account for.
    doubt = -NormalDist().inv_cdf(CLAIM_ALPHA / 2) * sqrt(0.1 * 0.9 / _deals(table))
    doubt += stopped / len(table.finished)
    short, long = minutes.quantile(0.1 + doubt), minutes.quantile(0.9 - doubt)
    if long < _WILD * short or long - short < _WILD_MINUTES:
        return
    low, high = minutes.usual
    evidence = (
        f"Of {played(table)}, 1 in 10 is over within {duration(60 * low)} (surely within "
        f"{duration(60 * short)}), and 1 in 10 takes {duration(60 * high)} or more (surely "
        f"{duration(60 * long)}).{_at_pace(table)}"
    )
    experiment, row = table.example(itemgetter("time"), high * MINUTE)
    watch = Watch(f"a game that takes {duration(row['time'] / SECOND)}", experiment, int(row["game"]))
    claim, severity, lines = (
        "Its length varies wildly",
        graded(FLAW, 0.5 - short / long),
        concerned.ending(table.rules),
    )
    yield Finding(claim, evidence, SECTION, True, severity, "uneven length", "duration_sd", lines, watch)


def _sitting_out(game: MeasuredGame, table: AtTable) -> Iterator[Finding]:
    share = game.further[TIME_OUT.name]
    if (least := surely(share)[0]) <= _MUCH:
        return
    spread, minutes = table.distributions[TIME_OUT.name], float(table.finished["out"].mean()) / MINUTE
    evidence = (
        f"Over {played(table)}, the player who is out for longest sits out {stated(share, 'share')} of the "
        f"playing time, or about {duration(60 * minutes)} a game. In 8 games of 10 it is {usual(spread)}."
        f"{_at_pace(table)}"
    )
    experiment, row = table.example(share_out, spread.median if spread.median > _MUCH else spread.usual[1])
    seat, missed = side_name(game.game, [int(row["outsider"])]), percent(float(share_out(row)))
    what = f"{seat} sit out {missed} of the game"
    yield Finding(
        "A player sits out much of the game",
        evidence,
        SECTION,
        severity=_by_tedium(minutes * least / (share.value or 1), least),
        topic="sitting out",
        measure=TIME_OUT.name,
        lines=_eliminations(table.rules) or concerned.turn_order(table.rules),
        watch=Watch(what, experiment, int(row["game"])),
    )


def _by_tedium(minutes: float, size: float) -> float:
    return graded(GRAVE_FLAW if minutes > _VERY_TEDIOUS else FLAW if minutes > _TEDIOUS else REMARK, size)


def _eliminations(rules: t.Rules) -> list[Position]:
    nodes = (node for node in t.walk(rules) if isinstance(node, t.SetCell) and is_out_cell(node.cell))
    places = (node.position for node in nodes if isinstance(node.value, t.Number) and node.value.value)
    return list(dict.fromkeys(place._replace(also=()) for place in places))


def _waiting(game: MeasuredGame, table: AtTable) -> Iterator[Finding]:
    wait = game.further[LONGEST_WAIT.name]
    if (minutes := surely(wait)[0] / 60) <= _TEDIOUS:
        return
    spread = table.distributions[LONGEST_WAIT.name]
    evidence = (
        f"Over {played(table)}, the longest that a player who is still in goes without a turn averages "
        f"{stated(wait, 'amount', ' seconds')}. In 8 games of 10 it is {usual(spread)}.{_at_pace(table)}"
    )
    experiment, row = table.example(itemgetter("wait"), spread.median * SECOND)
    what = f"{side_name(game.game, [int(row['waiter'])])} wait {duration(row['wait'] / SECOND)} for a turn"
    yield Finding(
        "A player waits a long time for a turn",
        evidence,
        SECTION,
        severity=_by_tedium(minutes, 1 - _TEDIOUS / minutes),
        topic="waiting",
        measure=LONGEST_WAIT.name,
        lines=concerned.turn_order(table.rules),
        watch=Watch(what, experiment, int(row["game"])),
    )


def _runaway(game: MeasuredGame, table: AtTable) -> Iterator[Finding]:
    if sum(run.wins.count for run in table.runaways.values()) < FEWEST_GAMES:
        return
    steady = steady_race(len(game.sides))
    if (excess := (surely(game.further[LEADER_WINS.name])[0] - steady) / (1 - steady)) <= _RUNAWAY:
        return
    settled = table.distributions[LEAD_SETTLED.name].median
    when = f"after {percent(settled)} of it" if settled else "from the start"
    experiment, run = next(iter(table.runaways.items()))
    yield Finding(
        "The leader runs away with the game",
        f"{half_time(game, table)} In the median game the lead is settled {when}.",
        SECTION,
        severity=_by_tedium(table.distributions[MINUTES.name].median / 2, excess),
        topic="runaway leader",
        measure=LEADER_WINS.name,
        lines=concerned.scoring(table.rules),
        watch=Watch("an early leader stay ahead", experiment, run.clearest.game or 0),
    )


def _rare_endings(game: MeasuredGame, table: AtTable) -> Iterator[Finding]:
    rare = [one for one in table.endings if one.rule.is_written and surely(one.share)[1] < _RARE]
    if not rare:
        return
    heard, bundle, shown = sum(one.games for one in table.endings), table.rules.bundle, table.endings[0]
    lines = [one.rule.position for one in rare if one.rule.position]
    evidence = " ".join(
        f"The ending {one.rule.text}, on {bundle.line_of(line)}, comes in {one.games:,} of {heard:,} "
        f"games of {PLAYERS[table.players]}, or {stated(one.share, 'share')}."
        for one, line in zip(rare[:3], lines, strict=False)
    )
    shown = rare[0] if rare[0].games else shown
    experiment, row = table.example(lambda rows: (rows["ending"] == shown.number) * rows["is_heard"], 1)
    yield Finding(
        "One of its endings hardly ever happens"
        if len(rare) == 1
        else f"{len(rare)} of its endings hardly ever happen",
        f"{evidence} That is fine for a mere safeguard.",
        SECTION,
        severity=graded(REMARK, 0.6),
        topic="rare ending",
        measure=MAIN_ENDING.name,
        lines=lines,
        watch=Watch(
            "a game end that way" if rare[0].games else "a game end the usual way",
            experiment,
            int(row["game"]),
        ),
    )
