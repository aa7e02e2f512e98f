"""What the measures say of a game, in plain words. Nothing is claimed that chance could explain."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cardsim.measures.catalogue import MEASURES
from cardsim.measures.intervals import ALPHA, Value
from cardsim.measures.wins import win_share
from cardsim.report.standing import CLAIM_ALPHA, is_comparable, standing, surely
from cardsim.report.words import counted, ordinal, percent, stated
from cardsim.studies.profile import Profile

FEWEST_GAMES = 30  # with fewer, intervals are not to be trusted far into their tails
_OUTSTANDING = 0.85  # the share of the bundled games that a game must surely pass


class Finding(NamedTuple):
    claim: str
    evidence: str  # a number with its interval
    figure: str  # the plate that shows it
    found: bool = True  # false if the claim is only that nothing was found


def findings(game: Profile) -> list[Finding]:
    found = [seat_finding(game)] if game.seats > 1 and game.random.wins.games >= FEWEST_GAMES else []
    if game.lone and min(game.lone.wins.count, game.random.wins.games) >= FEWEST_GAMES:
        found += _skill(game) if game.seats > 1 else _solo_skill(game)
    if game.course and game.course.duration.decisions.count >= FEWEST_GAMES:
        found += [*_lead(game), *_endings(game), *_length(game), *_standings(game)]
    return found


def seat_finding(game: Profile) -> Finding:
    """It needs a finished random game."""
    # Only split wins add up to 1, so only they can be held against an even share.
    wins, even = game.random.wins, 1 / game.seats
    strict = wins.shares(split=True, among=round(game.seats * ALPHA / CLAIM_ALPHA))
    # How far each seat surely lies from an even share; negative where it may not differ at all.
    gaps = [max((share.low or 0) - even, even - (share.high or 0)) for share in strict]
    seat = gaps.index(max(gaps))
    share, name = wins.shares(split=True)[seat], ordinal(seat + 1)
    split = ", with shared wins split" * bool(wins.firsts[:, 1:].any())
    fair = percent(even, 1).replace(".0", "")
    evidence = f"wins {stated(share, 'share')} of random games{split}; fair is {fair}."
    if gaps[seat] <= 0 or wins.games < FEWEST_GAMES:
        return Finding(
            "No seat shows a clear advantage", f"The least even, the {name}, {evidence}", "seats", False
        )
    at_most = max((strict[seat].high or 0) - even, even - (strict[seat].low or 0))
    size = "a large " if gaps[seat] > even / 4 else "a slight " if at_most < even / 10 else ""
    edge = f"{size or 'an '}advantage" if (share.value or 0) > even else f"{size or 'a '}disadvantage"
    return Finding(f"The {name} seat has {edge}", f"The {name} seat {evidence}", "seats")


def _skill(game: Profile) -> Iterator[Finding]:
    gain = game.measures["skill_gain"]
    if game.lone is None or gain.value is None:
        return
    low, high = surely(gain)
    evidence = (
        f"Among random players, a thinking one takes {stated(win_share(game.lone.wins), 'share')} of the "
        f"wins; an even share is {percent(1 / game.seats)}. It climbs {stated(gain, 'share')} of the way "
        "from their average place to first."
    )
    if low > 0:
        size = " for a lot" if low > 0.5 else " for a little" if high < 0.25 else ""
        yield Finding(f"Skill counts{size}", evidence, "scores")
    else:
        yield _no_skill(high < 0, evidence)


def _solo_skill(game: Profile) -> Iterator[Finding]:
    gain = game.further["score_gain"]
    low, high = surely(gain)
    better, worse = (low > 0, high < 0) if game.game.higher_wins else (high < 0, low > 0)
    evidence = (
        f"A thinking player's average score differs from a random player's by {stated(gain, 'amount')}."
    )
    yield Finding("Skill counts", evidence, "scores") if better else _no_skill(worse, evidence)


def _no_skill(worse: bool, evidence: str) -> Finding:
    if worse:
        return Finding("This player does worse than random play", evidence, "scores")
    return Finding("Skill shows no clear effect", evidence, "scores", False)


def _lead(game: Profile) -> Iterator[Finding]:
    if (
        not game.skilled
        or game.skilled.security.count < FEWEST_GAMES
        or game.tally.ties == game.tally.finished
    ):
        return
    security = game.measures["security"]
    low, high = surely(security)
    evidence = f"The eventual winner looks set to win at {stated(security, 'share')} of the decisions."
    if low > 0.5:
        yield Finding("Winners lead for most of the game", evidence, "leads")
    elif high < 0.5:
        yield Finding("The result stays open for much of the game", evidence, "leads")


def _endings(game: Profile) -> Iterator[Finding]:
    draws, timeouts = game.further["drawishness"], game.further["timeouts"]
    if (least := surely(draws)[0]) > 0.1:
        evidence = f"Opponents tie for first in {stated(draws, 'share')} of games between thinking players."
        yield Finding(f"First place is {'usually' if least > 0.5 else 'often'} shared", evidence, "numbers")
    if timeouts.value:  # one such game proves it
        evidence = f"Of games between thinking players, {stated(timeouts, 'share')} reach a limit."
        yield Finding("Some games do not end", evidence, "played")


def _length(game: Profile) -> Iterator[Finding]:
    duration, forced = game.further["duration"], game.further["forced_share"]
    if forced.value is None:
        return
    low, high = surely(forced)
    evidence = f"A game with thinking players has {stated(duration, 'amount', ' decisions')}. " + (
        f"Of those, {stated(forced, 'share')} offer just one option." if forced.value else "None was forced."
    )
    if low > 0.5 or high < 0.5:
        yield Finding(
            f"Most decisions {'are forced' if low > 0.5 else 'offer a real choice'}", evidence, "options"
        )


def _standings(game: Profile) -> Iterator[Finding]:
    """The one measure, if any, in which it stands furthest out from the bundled games."""
    candidates: list[tuple[float, str, str, Value, int, int]] = []
    for measure in MEASURES if is_comparable(game) else ():
        value = game.measures[measure.name]
        above, below, among = standing(measure.name, value)
        for count, side in (above, "high"), (below, "low"):
            if among and count >= _OUTSTANDING * among:
                candidates.append((count / among, measure.title, side, value, count, among))
    if candidates:
        _, title, side, value, count, among = max(candidates, key=lambda candidate: candidate[0])
        evidence = f"At {stated(value)}, it is {side}er than in {count} of {counted(among, 'bundled game')}."
        yield Finding(f"Its {title} is unusually {side}", evidence, "measures")
