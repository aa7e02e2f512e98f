"""What the measures say of a game, in plain words. Nothing is claimed that chance could explain."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cardsim.measures.definitions.lengths import lengths
from cardsim.measures.definitions.skill import player_wins
from cardsim.measures.experiments import LONE, RANDOM, SKILLED
from cardsim.measures.intervals import ALPHA, Value
from cardsim.measures.registry import MAIN_MEASURES
from cardsim.measures.wins import win_share
from cardsim.report.text import counted
from cardsim.report.words import ordinal, percent, seats_named, stated
from cardsim.studies.compare.standing import CLAIM_ALPHA, is_comparable, standing, surely
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.measuring.results import FEWEST_GAMES

_OUTSTANDING = 0.85  # the share of the bundled games that a game must surely pass


class Finding(NamedTuple):
    claim: str
    evidence: str  # a number with its interval
    figure: str  # the figure that shows it
    found: bool = True  # false if the claim is only that nothing was found


def findings(game: MeasuredGame) -> list[Finding]:
    has_opponents, random_games = len(game.sides) > 1, game.random.side_wins.games
    found = [seat_finding(game)] if has_opponents and random_games >= FEWEST_GAMES else []
    scores, duration = game.scores(game.thinking_experiment), game.sum_of(SKILLED, lengths)
    if scores and min(scores.count, random_games) >= FEWEST_GAMES:
        found += _skill(game) if has_opponents else _skill_by_score(game)
    if duration and duration.histogram.count >= FEWEST_GAMES:
        found += [*_lead(game), *_endings(game), *_length(game), *_standings(game)]
    return found


def seat_finding(game: MeasuredGame) -> Finding:
    """It needs a finished random game."""
    # Only split wins add up to 1, so only they can be held against an even share.
    wins, even, has_teams = game.random.side_wins, 1 / len(game.sides), len(game.sides) < game.seats
    strict = wins.shares(split=True, among=round(len(game.sides) * ALPHA / CLAIM_ALPHA))
    # How far each side surely lies from an even share; negative where it may not differ at all.
    gaps = [max((share.low or 0) - even, even - (share.high or 0)) for share in strict]
    # Two sides lie equally far from even, and then the one that is ahead is named.
    side = max(range(len(gaps)), key=lambda side: (round(gaps[side], 7), strict[side].value or 0))
    share, seats = wins.shares(split=True)[side], game.sides[side]
    name = f"{'team of the ' * (len(seats) > 1)}{seats_named(seats)}"
    split = ", with shared wins split" * bool(wins.firsts[:, 1:].any())
    fair = percent(even, 1).replace(".0", "")
    evidence = f"wins {stated(share, 'share')} of random games{split}; fair is {fair}.{_gap(game, RANDOM)}"
    if gaps[side] <= 0 or wins.games < FEWEST_GAMES:
        if _is_clouded(game, RANDOM):
            return Finding("Too few games end to judge the seats", f"The {name} {evidence}", "seats", False)
        claim = f"No {'team' if has_teams else 'seat'} shows a clear advantage"
        least = name if has_teams else ordinal(side + 1)
        return Finding(claim, f"The least even, the {least}, {evidence}", "seats", False)
    at_most = max((strict[side].high or 0) - even, even - (strict[side].low or 0))
    size = "a large " if gaps[side] > even / 4 else "a slight " if at_most < even / 10 else ""
    edge = f"{size or 'an '}advantage" if (share.value or 0) > even else f"{size or 'a '}disadvantage"
    return Finding(f"The {name} has {edge}", f"The {name} {evidence}", "seats")


def _gap(game: MeasuredGame, experiment: str) -> str:
    tally = game.tallies[experiment]
    if not tally.stops:
        return ""
    return f" The interval allows for the {tally.stopped:,} of {tally.games:,} that did not end."


def _is_clouded(game: MeasuredGame, *experiments: str) -> bool:
    """Whether the games that did not end leave more doubt than chance does."""
    tallies = [game.tallies[name] for name in experiments]
    fewest = min(tally.games for tally in tallies)
    return any((1 - tally.finished / tally.games) ** 2 * fewest > 1 for tally in tallies)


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
    if won.value is not None:
        low, high = surely(won)
        often = "usually" if low > 0.5 else "seldom" if high < 0.2 else "sometimes"
        evidence = (
            f"It wins {stated(won, 'share')} of games, and random play "
            f"{stated(game.further['random_win_rate'], 'share')}.{_gap(game, game.thinking_experiment)}"
        )
        if won.value or high < 0.2:
            yield Finding(f"Thinking play {often} wins", evidence, "numbers")


def _how_much(gain: Value) -> str:
    low, high = surely(gain)
    return " for a lot" if low > 0.5 else " for a little" if high < 0.25 else ""


def _no_skill(game: MeasuredGame, worse: bool, evidence: str) -> Finding:
    if worse:
        return Finding("This player does worse than random play", evidence, "scores")
    if _is_clouded(game, game.thinking_experiment, RANDOM):
        return Finding("Too few games end to judge skill", evidence, "scores", False)
    return Finding("Skill shows no clear effect", evidence, "scores", False)


def _lead(game: MeasuredGame) -> Iterator[Finding]:
    if not game.leads or game.leads.trend.games < FEWEST_GAMES or game.tally.ties == game.tally.finished:
        return
    security = game.measures["security"]
    low, high = surely(security)
    evidence = f"The eventual winner looks set to win at {stated(security, 'share')} of the decisions."
    if low > 0.5:
        yield Finding("Winners lead for most of the game", evidence, "leads")
    elif high < 0.5:
        yield Finding("The result stays open for much of the game", evidence, "leads")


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
        above, below, among = standing(measure.name, value)
        for count, side in (above, "high"), (below, "low"):
            if among and count >= _OUTSTANDING * among:
                candidates.append((count / among, measure.title, side, value, count, among))
    if candidates:
        _, title, side, value, count, among = max(candidates, key=lambda candidate: candidate[0])
        evidence = f"At {stated(value)}, it is {side}er than in {count} of {counted(among, 'bundled game')}."
        yield Finding(f"Its {title} is unusually {side}", evidence, "measures")
