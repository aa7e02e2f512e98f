"""What the measures say of a game, in plain words. Nothing is claimed that chance could explain."""

from __future__ import annotations

from collections.abc import Iterator

from cardsim.measures.definitions.lengths import lengths
from cardsim.measures.definitions.skill import player_wins
from cardsim.measures.experiments import LONE, RANDOM, SKILLED
from cardsim.measures.footing import EXPERT, LEARNED, MC, SOLUTION
from cardsim.measures.intervals import ALPHA, Value
from cardsim.measures.registry import MAIN_MEASURES
from cardsim.measures.wins import win_share
from cardsim.report.finding import Finding
from cardsim.report.text import counted
from cardsim.report.words import ordinal, percent, seats_named, stated
from cardsim.runs.outcome import Tally
from cardsim.studies.compare.level_table import level_row
from cardsim.studies.compare.standing import CLAIM_ALPHA, bundled_name, is_comparable, standing, surely
from cardsim.studies.compare.strength import PLAYERS, margin_unit, signed
from cardsim.studies.measuring.level_results import LevelResult
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.measuring.results import FEWEST_GAMES

_LITTLE = " for a little"
_OUTSTANDING = 0.85  # the share of the bundled games that a game must surely pass


def findings(game: MeasuredGame) -> list[Finding]:
    has_opponents, random_games = len(game.sides) > 1, game.random.side_wins.games
    found = [seat_finding(game)] if has_opponents and _can_judge(game) else []
    experts = list(_experts(game))
    found += [*_best_play(game), *experts, *_deal(game)]
    scores, duration = game.scores(game.thinking_experiment), game.sum_of(SKILLED, lengths)
    if scores and min(scores.count, random_games) >= FEWEST_GAMES:
        skill = _skill(game) if has_opponents else _skill_by_score(game)
        # That a beaten player gains little says nothing about the game.
        is_beaten = game.thinks_as_mc and any(finding.found for finding in experts)
        found += [one for one in skill if not is_beaten or (one.found and not one.claim.endswith(_LITTLE))]
    if duration and duration.histogram.count >= FEWEST_GAMES:
        found += [*_lead(game), *_endings(game), *_length(game), *_standings(game)]
    return found


def _can_judge(game: MeasuredGame) -> bool:
    sides = game.verdict and game.verdict.sides
    return bool(sides and (not sides.counted or sides.counted.games >= FEWEST_GAMES))


def seat_finding(game: MeasuredGame) -> Finding:
    """It needs a finished game at the level that the verdicts rest on."""
    level = game.verdict
    assert level and level.sides
    sides, even, has_teams = level.sides, 1 / len(game.sides), len(game.sides) < game.seats
    by_points = bool(sides.points and sides.unit) and game.level.name != RANDOM
    # Only split wins add up to 1, so only they can be held against an even share.
    strict = (sides.judged_shares if by_points else sides.shares)(
        round(len(game.sides) * ALPHA / CLAIM_ALPHA)
    )
    ends = [(share.low or 0, 1 if share.high is None else share.high) for share in strict]
    # How far each side surely lies from an even share; negative where it may not differ at all.
    gaps = [round(max(low - even, even - high), 7) for low, high in ends]
    # Two sides lie equally far from even. The one that is ahead is named, or in points the first.
    side = max(
        range(len(gaps)), key=lambda side: (gaps[side], -side if by_points else strict[side].value or 0)
    )
    name = f"{'team of the ' * (len(game.sides[side]) > 1)}{seats_named(game.sides[side])}"
    evidence = _points_of(game, level, side) if by_points else _wins_of(game, level, side)
    if gaps[side] <= 0 or not _can_judge(game):
        if sides.counted and _are_clouded(level.tally):
            return Finding("Too few games end to judge the seats", f"The {name} {evidence}", "seats", False)
        claim = f"No {'team' if has_teams else 'seat'} shows a clear advantage"
        least = name if has_teams else ordinal(side + 1)
        return Finding(claim, f"The least even, the {least}, {evidence}", "seats", False)
    at_most = max(ends[side][1] - even, even - ends[side][0])
    size = "a large " if gaps[side] > even / 4 else "a slight " if at_most < even / 10 else ""
    edge = f"{size or 'an '}advantage" if ends[side][0] > even else f"{size or 'a '}disadvantage"
    return Finding(f"The {name} has {edge}", f"The {name} {evidence}", "seats")


def _wins_of(game: MeasuredGame, level: LevelResult, side: int) -> str:
    counted_wins, fair = (
        level.sides and level.sides.counted,
        percent(1 / len(game.sides), 1).replace(".0", ""),
    )
    split = ", with shared wins split" * bool(counted_wins and counted_wins.firsts[:, 1:].any())
    games = "random games" if level.basis == RANDOM else f"games between {PLAYERS[level.basis]}"
    words = f"wins {_cell(level, side)} of {games}{split}; fair is {fair}.{_unended(level)}"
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
    return "" if level.basis == SOLUTION else _allowing_for(level.tally)


def _gap(game: MeasuredGame, experiment: str) -> str:
    return _allowing_for(game.tallies[experiment])


def _allowing_for(tally: Tally) -> str:
    if not tally.stops:
        return ""
    return f" The interval allows for the {tally.stopped:,} of {tally.games:,} that did not end."


def _are_clouded(*tallies: Tally) -> bool:
    """Whether the games that did not end leave more doubt than chance does."""
    fewest = min(tally.games for tally in tallies)
    return any((1 - tally.finished / tally.games) ** 2 * fewest > 1 for tally in tallies)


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
        yield Finding(f"Experts beat {rival}{far}", evidence, "levels")
    elif game.basis != SOLUTION:
        doubt = " That does not show that mc plays well: the training may have missed a better plan."
        yield Finding(f"Experts do not clearly beat {rival}", evidence + doubt, "levels", False)


def _best_play(game: MeasuredGame) -> Iterator[Finding]:
    """With one side, there are no seats to judge."""
    level = game.verdict
    if len(game.sides) > 1 or not game.trial or not level or not _can_judge(game):
        return
    evidence = f"The average score of {PLAYERS[level.basis]} is {_cell(level, 0, points=True)}."
    won = game.further["expert_win_rate" if level.name == EXPERT else "win_rate"]
    if won.value is None or level.name not in (EXPERT, MC):
        yield Finding(
            f"The best play found scores {level_row(level, points=True).cells[0][0]}", evidence, "levels"
        )
    else:
        yield Finding(
            f"The best play found {_how_often(won)} wins",
            f"{evidence} They win {stated(won, 'share')} of games.",
            "levels",
        )


def _how_often(won: Value) -> str:
    low, high = surely(won)
    return "usually" if low > 0.5 else "seldom" if high < 0.2 else "sometimes"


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
        yield Finding("The deal decides most of the result", evidence, "numbers")
    elif high < 0.5:
        yield Finding(
            f"The deal decides {'little' if high < 0.2 else 'less than half'} of the result",
            evidence,
            "numbers",
        )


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
    yield (
        Finding(f"Skill counts{_how_much(gain)}", evidence, "scores")
        if low > 0
        else _no_skill(game, high < 0, evidence)
    )


def _skill_by_score(game: MeasuredGame) -> Iterator[Finding]:
    points, gain = game.further["score_gain"], game.measures["skill_gain"]
    evidence = f"Thinking play's average score differs from random play's by {stated(points, 'amount')}."
    low, high = surely(points)
    better, worse = (low > 0, high < 0) if game.game.higher_wins else (high < 0, low > 0)
    if points.low is None and gain.value is not None:  # some games did not end, and could have had any score
        better, worse = surely(gain)[0] > 0, surely(gain)[1] < 0
        evidence = f"The skill gain is {stated(gain)}.{_gap(game, game.thinking_experiment)}"
    yield (
        Finding(f"Skill counts{_how_much(gain)}", evidence, "scores")
        if better
        else _no_skill(game, worse, evidence)
    )

    won = game.further.get("win_rate", Value())
    if won.value is not None and not game.trial:  # or else better players give that verdict
        evidence = (
            f"It wins {stated(won, 'share')} of games, and random play "
            f"{stated(game.further['random_win_rate'], 'share')}.{_gap(game, game.thinking_experiment)}"
        )
        if won.value or surely(won)[1] < 0.2:
            yield Finding(f"Thinking play {_how_often(won)} wins", evidence, "numbers")


def _how_much(gain: Value) -> str:
    low, high = surely(gain)
    return " for a lot" if low > 0.5 else _LITTLE if high < 0.25 else ""


def _no_skill(game: MeasuredGame, worse: bool, evidence: str) -> Finding:
    if worse:
        return Finding("This player does worse than random play", evidence, "scores")
    if _are_clouded(game.tallies[game.thinking_experiment], game.tallies[RANDOM]):
        return Finding("Too few games end to judge skill", evidence, "scores", False)
    return Finding("Skill shows no clear effect", evidence, "scores", False)


def _lead(game: MeasuredGame) -> Iterator[Finding]:
    if not game.leads or game.leads.trend.games < FEWEST_GAMES or game.tally.ties == game.tally.finished:
        return
    security, experts = game.measures["security"], game.further.get("expert_security", Value())
    evidence = f"The eventual winner looks set to win at {stated(security, 'share')} of the decisions"
    claim, figure = _lead_claim(security), "leads"
    if experts.value is not None:
        evidence += f" between thinking players, and at {stated(experts, 'share')} between experts"
        if game.basis in (LEARNED, EXPERT, SOLUTION) and _lead_claim(experts):
            claim, figure = _lead_claim(experts), "levels"
        elif claim:
            claim += " between thinking players"
    if claim:
        yield Finding(claim, f"{evidence}.", figure)


def _lead_claim(security: Value) -> str:
    low, high = surely(security)
    if low > 0.5:
        return "Winners lead for most of the game"
    return "The result stays open for much of the game" if high < 0.5 else ""


def _endings(game: MeasuredGame) -> Iterator[Finding]:
    draws, timeouts = game.further["drawishness"], game.further["timeouts"]
    if (least := surely(draws)[0]) > 0.1:
        evidence = f"Opponents tie for first in {stated(draws, 'share')} of games between thinking players."
        yield Finding(f"First place is {'usually' if least > 0.5 else 'often'} shared", evidence, "numbers")
    if timeouts.value:  # one such game proves it
        evidence = f"Of games between thinking players, {stated(timeouts, 'share')} reach a limit."
        yield Finding("Some games do not end", evidence, "played")


def _length(game: MeasuredGame) -> Iterator[Finding]:
    duration, forced = game.further["duration"], game.further["forced_share"]
    if forced.value is None:
        return
    low, high = surely(forced)
    unit = " decision" + "s" * (duration.value != 1)
    evidence = f"A game with thinking players has {stated(duration, 'amount', unit)}. " + (
        f"Of those, {stated(forced, 'share')} offer just one option." if forced.value else "None was forced."
    )
    if low > 0.5 or high < 0.5:
        yield Finding(
            f"Most decisions {'are forced' if low > 0.5 else 'offer a real choice'}", evidence, "options"
        )


def _standings(game: MeasuredGame) -> Iterator[Finding]:
    """The one measure, if any, in which it stands furthest out from the bundled games."""
    candidates: list[tuple[float, str, str, Value, int, int]] = []
    for measure in MAIN_MEASURES if is_comparable(game) else ():
        value = game.measures[measure.name]
        above, below, among = standing(bundled_name(game, measure.name), value)
        for count, side in (above, "high"), (below, "low"):
            if among and count >= _OUTSTANDING * among:
                candidates.append((count / among, measure.title, side, value, count, among))
    if candidates:
        _, title, side, value, count, among = max(candidates, key=lambda candidate: candidate[0])
        evidence = f"At {stated(value)}, it is {side}er than in {count} of {counted(among, 'bundled game')}."
        yield Finding(f"Its {title} is unusually {side}", evidence, "measures")
