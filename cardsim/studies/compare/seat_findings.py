"""Whether the seats are equal or, with one side, how well the best play does."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cardsim.engine.worth import side_name
from cardsim.measures.experiments import RANDOM
from cardsim.measures.footing import EXPERT, MC, SOLUTION
from cardsim.measures.intervals import ALPHA, Value
from cardsim.report.finding import FLAW, GRAVE_FLAW, REMARK, Finding
from cardsim.report.grading import graded
from cardsim.report.words import percent, stated
from cardsim.studies.compare import concerned, examples
from cardsim.studies.compare.doubt import allowing_for, are_clouded
from cardsim.studies.compare.level_table import level_row
from cardsim.studies.compare.standing import CLAIM_ALPHA, surely
from cardsim.studies.compare.strength import PLAYERS
from cardsim.studies.measuring.level_results import LevelResult
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.measuring.results import FEWEST_GAMES

SEATS = "seats"


class Uneven(NamedTuple):
    """The side that lies furthest from an even share of the wins."""

    side: int
    gap: float  # how far it surely lies; negative if it may not differ at all
    at_most: float
    is_ahead: bool
    by_points: bool


def seat_findings(game: MeasuredGame) -> Iterator[Finding]:
    if _can_judge(game):
        yield from [seat_finding(game)] if len(game.sides) > 1 else _best_play(game)


def _can_judge(game: MeasuredGame) -> bool:
    sides = game.verdict and game.verdict.sides
    return bool(sides and (not sides.counted or sides.counted.games >= FEWEST_GAMES))


def least_even(level: LevelResult, asked: str) -> Uneven:
    """`asked` is the level of play that the study asked for."""
    assert level.sides
    sides, count = level.sides, len(level.seats)
    even, by_points = 1 / count, bool(sides.points and sides.unit) and asked != RANDOM
    # Only split wins add up to 1, so only they can be held against an even share.
    strict = (sides.judged_shares if by_points else sides.shares)(round(count * ALPHA / CLAIM_ALPHA))
    ends = [(share.low or 0, 1 if share.high is None else share.high) for share in strict]
    gaps = [round(max(low - even, even - high), 7) for low, high in ends]
    # Two sides lie equally far from even. The one that is ahead is named, or in points the first.
    side = max(range(count), key=lambda side: (gaps[side], -side if by_points else strict[side].value or 0))
    low, high = ends[side]
    return Uneven(side, gaps[side], max(high - even, even - low), (strict[side].value or 0) > even, by_points)


def seat_finding(game: MeasuredGame) -> Finding:
    """It needs a finished game at the level that the verdicts rest on."""
    level, even = game.verdict, 1 / len(game.sides)
    assert level and level.sides
    side, gap, at_most, is_ahead, by_points = least_even(level, game.level.name)
    name, short = (side_name(game.game, game.sides[side], short=short) for short in (False, True))
    evidence = _points_of(game, level, side) if by_points else _wins_of(game, level, side)
    lines = concerned.turn_order(game.game.rules)
    finding = Finding("", f"{name.capitalize()} {evidence}", SEATS, False, REMARK, SEATS, "fairness", lines)
    if gap <= 0 or not _can_judge(game):
        if level.sides.counted and are_clouded(level.tally):
            return finding._replace(claim="Too few games end to judge the seats")
        claim = f"No {'team' if len(game.sides) < game.seats else 'seat'} shows a clear advantage"
        return finding._replace(claim=claim, evidence=f"The least even, {name}, {evidence}")
    size = "a large " if gap > even / 4 else "a slight " if at_most < even / 10 else ""
    grade = GRAVE_FLAW if gap > even / 4 else REMARK if size else FLAW
    edge = f"{size or 'an '}advantage" if is_ahead else f"{size or 'a '}disadvantage"
    return finding._replace(
        claim=f"{short.capitalize()} {'have' if short.startswith('seats') else 'has'} {edge}",
        found=True,
        # Uneven seats are a flaw whatever game is wanted, so they come early within their grade.
        severity=graded(grade, 0.5 + gap / 2),
        watch=examples.side_fares(game, side, well=is_ahead),
    )


def in_brief(game: MeasuredGame) -> str:
    """The figure behind `seat_finding`, as a clause."""
    level = game.verdict
    assert level
    uneven = least_even(level, game.level.name)
    figure = level_row(level, points=uneven.by_points).cells[uneven.side][0]
    if uneven.by_points:
        return f"it ends {figure} points a game from the average"
    return f"it wins {figure} of games, where {_fair(game)} is fair"


def _fair(game: MeasuredGame) -> str:
    return percent(1 / len(game.sides), 1).replace(".0", "")


def _wins_of(game: MeasuredGame, level: LevelResult, side: int) -> str:
    counted_wins = level.sides and level.sides.counted
    split = ", with shared wins split" * bool(counted_wins and counted_wins.firsts[:, 1:].any())
    games = "random games" if level.basis == RANDOM else f"games between {PLAYERS[level.basis]}"
    words = f"wins {_cell(level, side)} of {games}{split}; fair is {_fair(game)}.{_unended(level)}"
    if level.basis != RANDOM and (share := game.levels[RANDOM].shares[side].value) is not None:
        words += f" In random play it wins {percent(share, 1)}."
    return words


def _points_of(game: MeasuredGame, level: LevelResult, side: int) -> str:
    words = (
        f"ends {_cell(level, side, points=True)} points a game from the average between "
        f"{PLAYERS[level.basis]}, where more is better. It wins {_cell(level, side)} of the games, but "
        "points are what it plays for."
    )
    if level.basis != RANDOM:
        words += f" In random play it ends {_cell(game.levels[RANDOM], side, points=True)}."
    return words + _unended(level)


def _cell(level: LevelResult, side: int, *, points: bool = False) -> str:
    figure, bounds = level_row(level, points=points).cells[side]
    return f"{figure} ({bounds})" if bounds else figure


def _unended(level: LevelResult) -> str:
    return "" if level.basis == SOLUTION else allowing_for(level.tally)


def _best_play(game: MeasuredGame) -> Iterator[Finding]:
    """With one side, there are no seats to judge."""
    if not game.trial or not (level := game.verdict):
        return
    evidence = f"The average score of {PLAYERS[level.basis]} is {_cell(level, 0, points=True)}."
    claim = f"The best play found scores {level_row(level, points=True).cells[0][0]}"
    measure = "expert_" * (level.name == EXPERT) + "score"
    won = game.further[rate := measure.replace("score", "win_rate")]
    if won.value is not None and level.name in (EXPERT, MC):
        claim, measure = f"The best play found {how_often(won)} wins", rate
        evidence += f" They win {stated(won, 'share')} of games."
    lines, watch = concerned.scoring(game.game.rules), examples.experts_play(game)
    yield Finding(claim, evidence, "levels", True, graded(REMARK, 0.9), "best play", measure, lines, watch)


def how_often(won: Value) -> str:
    low, high = surely(won)
    return "usually" if low > 0.5 else "seldom" if high < 0.2 else "sometimes"
