"""What decides the result: skill, better skill, or the deal."""

from __future__ import annotations

from collections.abc import Iterator

from cardsim.measures.definitions.skill import player_wins
from cardsim.measures.experiments import LONE, RANDOM
from cardsim.measures.footing import EXPERT, LEARNED, MC, SOLUTION
from cardsim.measures.intervals import Value
from cardsim.measures.wins import win_share
from cardsim.report.finding import FLAW, GRAVE_FLAW, REMARK, Finding
from cardsim.report.grading import graded
from cardsim.report.words import percent, stated
from cardsim.studies.compare import concerned, examples
from cardsim.studies.compare.doubt import allowing_for, are_clouded
from cardsim.studies.compare.seat_findings import how_often
from cardsim.studies.compare.standing import surely
from cardsim.studies.compare.strength import PLAYERS, margin_unit, signed
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.measuring.results import FEWEST_GAMES

SKILL, EXPERTS, DEAL = "skill", "experts", "deal"
COUNTS, MOSTLY_DEAL = "Skill counts", "The deal decides most of the result"
NO_EFFECT = "Skill shows no clear effect"
_LITTLE = " for a little"


def skill_findings(game: MeasuredGame) -> Iterator[Finding]:
    experts = list(_experts(game))
    yield from experts
    yield from _deal(game)
    scores = game.scores(game.thinking_experiment)
    if scores and min(scores.count, game.random.side_wins.games) >= FEWEST_GAMES:
        # That a beaten player gains little says nothing about the game.
        is_beaten = game.thinks_as_mc and any(finding.found for finding in experts)
        for one in _skill(game) if len(game.sides) > 1 else _skill_by_score(game):
            if not is_beaten or (one.found and not one.claim.endswith(_LITTLE)):
                yield one


def _gap(game: MeasuredGame, experiment: str) -> str:
    return allowing_for(game.tallies[experiment])


def _experts(game: MeasuredGame) -> Iterator[Finding]:
    """How the thinking player stands, since most of the measures describe its play. Only mc was tried."""
    rival = "the thinking player" if game.thinks_as_mc else "the usual mc"
    played = [game.trial.match(kind, MC) for kind in (EXPERT, LEARNED)] if game.trial else []
    if not (matches := [match for match in played if match and match.margin.value is not None]):
        return
    best = max(matches, key=lambda match: surely(match.as_played)[0])
    (figure, bounds), (low, _) = signed(best.as_played), surely(best.as_played)
    who = "The solution has" if game.basis == SOLUTION else f"These very {PLAYERS[best.player]} have"
    evidence = f"{who} a margin over mc of {figure} ({bounds}), {margin_unit(game)}."
    if low > 0:
        far = " by far" * (low > 0.5 and game.game.payoff == "rank")
        weak = ", and the measures of thinking players describe weaker play" * game.thinks_as_mc
        evidence += f" So mc misses better moves{weak}."
        lines, watch = concerned.decisions(game.game.rules), examples.experts_play(game)
        claim, severity = f"Experts beat {rival}{far}", graded(REMARK, 0.35)
        yield Finding(claim, evidence, "levels", True, severity, EXPERTS, "", lines, watch)
    elif game.basis != SOLUTION:
        doubt = " That does not show that mc plays well: the training may have missed a better plan."
        yield Finding(
            f"Experts do not clearly beat {rival}", evidence + doubt, "levels", False, topic=EXPERTS
        )


def _deal(game: MeasuredGame) -> Iterator[Finding]:
    share = game.further.get("deal_share", Value())
    # The deal's share between players that a cheaper one beats is no verdict on the game.
    if share.value is None or game.basis not in (LEARNED, SOLUTION):
        return
    low, high = surely(share)
    evidence = (
        f"When other {PLAYERS[game.basis]} play the same deal, {stated(share, 'share')} of the variation in "
        "the result stays the same. Any other part comes of their choices."
    )
    if share.high == 0:
        evidence = f"Between {PLAYERS[game.basis]}, no deal gives a better result than another."
    if low > 0.5:
        claim, severity = MOSTLY_DEAL, graded(GRAVE_FLAW if low > 0.9 else FLAW, low - 0.5)
    elif high < 0.5:
        claim = f"The deal decides {'little' if high < 0.2 else 'less than half'} of the result"
        severity = graded(REMARK, 0.3)
    else:
        return
    lines, watch = concerned.chance(game.game.rules), examples.same_deal(game, decides=low > 0.5)
    yield Finding(claim, evidence, "numbers", True, severity, DEAL, "deal_share", lines, watch)


def _skill(game: MeasuredGame) -> Iterator[Finding]:
    gain, wins = game.measures["skill_gain"], game.sum_of(LONE, player_wins)
    if wins is None or gain.value is None:
        return
    low, high = surely(gain)
    taker = "the team with one thinking player" if len(game.sides) < game.seats else "a thinking one"
    evidence = (
        f"Among random players, {taker} takes {stated(win_share(wins), 'share')} of the "
        f"wins; an even share is {percent(1 / len(game.sides))}. It climbs {stated(gain, 'share')} of the "
        f"way from their average place to first.{_gap(game, LONE)}"
    )
    yield _skill_finding(game, evidence, better=low > 0, worse=high < 0)


def _skill_by_score(game: MeasuredGame) -> Iterator[Finding]:
    points, gain = game.further["score_gain"], game.measures["skill_gain"]
    evidence = f"Thinking play's average score differs from random play's by {stated(points, 'amount')}."
    low, high = surely(points)
    better, worse = (low > 0, high < 0) if game.game.higher_wins else (high < 0, low > 0)
    if points.low is None and gain.value is not None:  # some games did not end, and could have had any score
        better, worse = surely(gain)[0] > 0, surely(gain)[1] < 0
        evidence = f"The skill gain is {stated(gain)}.{_gap(game, game.thinking_experiment)}"
    yield _skill_finding(game, evidence, better=better, worse=worse)

    won = game.further.get("win_rate", Value())
    if won.value is not None and not game.trial:  # or else better players give that verdict
        evidence = (
            f"It wins {stated(won, 'share')} of games, and random play "
            f"{stated(game.further['random_win_rate'], 'share')}.{_gap(game, game.thinking_experiment)}"
        )
        if won.value or surely(won)[1] < 0.2:
            claim, severity = f"Thinking play {how_often(won)} wins", graded(REMARK, 0.55)
            lines, watch = concerned.scoring(game.game.rules), examples.typical(game)
            yield Finding(claim, evidence, "numbers", True, severity, "best play", "win_rate", lines, watch)


def _skill_finding(game: MeasuredGame, evidence: str, *, better: bool, worse: bool) -> Finding:
    low, high = surely(game.measures["skill_gain"])
    # Whether skill shows or not, it is a flaw only if its effect is surely small.
    is_small = high < 0.25
    severity = graded(FLAW, 0.25 - high) if is_small else graded(REMARK, 0.6 * better)
    if better:
        claim = COUNTS + (" for a lot" if low > 0.5 else _LITTLE * is_small)
    elif worse:
        claim, severity = "This player does worse than random play", graded(REMARK, 0.9)
    elif are_clouded(game.tallies[game.thinking_experiment], game.tallies[RANDOM]):
        claim, severity = "Too few games end to judge skill", REMARK
    else:
        claim = NO_EFFECT
    lines, watch = (
        concerned.decisions(game.game.rules),
        examples.skill_tells(game, wins=better and not is_small),
    )
    return Finding(claim, evidence, "scores", better or worse, severity, SKILL, "skill_gain", lines, watch)
