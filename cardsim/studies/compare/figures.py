"""A game's figures, each with its title and caption, or the reason why there is none."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cardsim.engine.worth import side_name
from cardsim.measures.definitions.decision_spread import SCORE_UNIT, score_gaps
from cardsim.measures.estimate import ONE_SIDE
from cardsim.measures.experiments import RANDOM, SKILLED
from cardsim.measures.options import OptionCurve
from cardsim.measures.registry import MAIN_MEASURES
from cardsim.report.canvas import Canvas, Picture
from cardsim.report.text import counted
from cardsim.report.words import fixed, percent, stated
from cardsim.studies.compare import charts
from cardsim.studies.compare.flow_chart import MOST_PILES, flow_chart, shown_piles
from cardsim.studies.compare.place_scale import PlaceScale, merged_places
from cardsim.studies.compare.seat_findings import seat_finding
from cardsim.studies.compare.standing import bundled_name, bundled_values, is_comparable
from cardsim.studies.compare.strength import rests_on
from cardsim.studies.measuring.measured_game import MeasuredGame

_RARE = 20  # a curve stops where fewer than one game in so many is still going
_MOST_POINTS = 1000  # and at this many decisions


class Drawn(NamedTuple):
    picture: Picture
    finding: str  # what this game's figure shows
    key: str  # how to read any such figure


class Figure(NamedTuple):
    name: str
    title: str
    picture: Picture | None
    finding: str  # or why it is missing
    key: str = ""


def figures(game: MeasuredGame, canvas: Canvas) -> list[Figure]:
    found = []
    for name, (title, draw) in FIGURES.items():
        if name != "skill-trace" or game.trace:
            result = "Points" if _is_judged_by_points(game) else "Win share"
            title, drawn = title.format(result=result, unit=_unit(game, "seat")), draw(game, canvas)
            found.append(
                Figure(name, title, None, drawn) if isinstance(drawn, str) else Figure(name, title, *drawn)
            )
    return found


def _unit(game: MeasuredGame, alone: str = "player") -> str:
    return "team" if 1 < len(game.sides) < game.seats else alone


def _measures(game: MeasuredGame, canvas: Canvas) -> Drawn | str:
    if all(value.value is None for value in game.measures.values()):
        return game.measures["convergence"].reason or game.why_no_games
    others = {
        measure.name: [
            each.value
            for each in bundled_values(bundled_name(game, measure.name)).values()
            if each.value is not None
        ]
        for measure in MAIN_MEASURES
    }
    unlike = " They were measured with another player or convention, so take them as a rough guide."
    return Drawn(
        charts.main_measures(canvas, game.measures, others),
        "Where this game falls among the bundled ones.",
        "The dot is this game, on its 95% interval. Each grey tick is one of cardsim's bundled games."
        + unlike * (not is_comparable(game)),
    )


def _lead_histories(game: MeasuredGame, canvas: Canvas) -> Drawn | str:
    security = game.measures["security"]
    if not game.leads or not game.leads.histories or security.value is None:
        return security.reason or "none of the first games finished"
    scale = PlaceScale.of(game.leads)
    return Drawn(
        charts.lead_histories(
            canvas, [history for _, history in sorted(game.leads.histories.items())], scale
        ),
        f"{_lead_in(game, SKILLED, 'winners')} spend {percent(1 - security.value)} of the game below the "
        "threshold.",
        f"Each line is one {_unit(game)}'s expected place in a sample game between thinking players: winners "
        "in orange, one of them in bold, the rest in grey. Below the dashed line, midway between first and "
        f"second place, a {_unit(game)} counts as behind.{scale.key}",
    )


def _trend(game: MeasuredGame, canvas: Canvas) -> Drawn | str:
    if not game.leads or not game.leads.trend.games:
        return game.measures["security"].reason or game.why_no_games
    (places, labels), scale = merged_places(game.leads.trend.places()), PlaceScale.of(game.leads)
    shared = " Places that are always shared have one line, marked with =." * (len(labels) < scale.sides)
    halfway = np.interp(0.5, np.linspace(0, 1, len(places)), places[:, 0])
    return Drawn(
        charts.trend(canvas, places, labels, scale),
        f"{_lead_in(game, SKILLED, 'the winner')} is expected to take place {fixed(places[0, 0])} at the "
        f"start and {fixed(halfway)} by halfway, where {fixed(scale.even)} is even.",
        f"The lead histories of {counted(game.leads.trend.games, 'game')}, averaged by where each "
        f"{_unit(game)} finished. The sooner the lines part, the sooner the game is decided."
        f"{shared}{scale.key}",
    )


def _win_shares(game: MeasuredGame, canvas: Canvas) -> Drawn | str:
    wins = game.random.side_wins
    if len(game.sides) == 1 or not wins.games:
        return ONE_SIDE if len(game.sides) == 1 else game.why_no_games
    if game.level.name != RANDOM:
        return _sides_by_level(game, canvas)
    if not game.verdict or not game.verdict.sides:
        return game.why_no_games
    gap = f", however the {wins.unknown:,} games that did not end would have ended" * bool(wins.unknown)
    shared = "A shared win is split." if game.convention.split_wins else "A shared win counts whole for each."
    return Drawn(
        charts.win_shares(canvas, game.win_shares, _side_names(game)),
        f"{seat_finding(game).claim}.",
        f"Wins in {counted(wins.games, 'game')} of random play. {shared} The upright marks are 95% intervals "
        f"that hold for all {_unit(game, 'seat')}s at once{gap}.",
    )


def _sides_by_level(game: MeasuredGame, canvas: Canvas) -> Drawn | str:
    if not game.verdict or not game.verdict.sides:
        return game.why_no_games
    by_points = _is_judged_by_points(game)
    levels = {name: one.leads if by_points else one.shares for name, one in game.levels.items() if one.sides}
    return Drawn(
        charts.sides_by_level(canvas, levels, game.verdict.name, _side_names(game), by_points),
        f"{seat_finding(game).claim}.",
        f"{'Points ahead of the average' if by_points else 'Wins'} at each level of play. The verdict rests "
        f"on the orange bars, which are those of {rests_on(game)}. The upright marks are 95% intervals that "
        f"hold for all {_unit(game, 'seat')}s at once.",
    )


def _side_names(game: MeasuredGame) -> list[str]:
    return [side_name(game.game, seats, short=True) for seats in game.sides]


def _is_judged_by_points(game: MeasuredGame) -> bool:
    return game.level.name != RANDOM and game.results.terms.footing.by_points


def _options(game: MeasuredGame, canvas: Canvas) -> Drawn | str:
    curve = game.random.options.curve()
    if not len(curve.games):
        return "the game has no decisions" if game.random.side_wins.games else game.why_no_games
    length, cut = _usual_length(curve.games)
    forced = game.random.options.forced_share()
    return Drawn(
        charts.options(canvas, OptionCurve(*(column[:length] for column in curve))),  # type: ignore[arg-type]
        f"In random play, {percent(forced)} of decisions offer just one option."
        if forced
        else "Every decision offers a choice.",
        f"The branching factor: the options at each decision in {counted(curve.games[0], 'game')} of random "
        f"play. The band holds the middle 80% of games.{cut}",
    )


def _decision_spread(game: MeasuredGame, canvas: Canvas) -> Drawn | str:
    value = game.further["decision_spread"]
    gaps = game.sum_of(SKILLED, score_gaps)
    if not game.skilled or not gaps or value.value is None:
        return value.reason or game.why_no_games
    curve, largest = game.skilled.gaps, gaps.largest / SCORE_UNIT
    length, cut = _usual_length(curve.games)
    lines = [line / gaps.largest for _, line in sorted(curve.lines.items())]
    return Drawn(
        charts.decision_spread(canvas, curve.means[:length] / gaps.largest, lines),
        f"{_lead_in(game, game.skilled_experiment, 'the best option')} beats the worst by "
        f"{fixed(value.value * largest)} points on average.",
        "How much each decision matters: that gap in the mover's expected score, as a share of the largest "
        f"seen, which was {fixed(largest, 1)}. Thin lines are single games.{cut}",
    )


def _scores(game: MeasuredGame, canvas: Canvas) -> Drawn | str:
    gain = game.further["score_gain"]
    skilled, random, tested = game.scores(game.thinking_experiment), game.scores(RANDOM), ""
    if not skilled or not random or gain.value is None:
        return gain.reason or game.why_no_games
    if test := game.score_test:
        p = "p < 0.001" if test.is_beyond_doubt else f"p = {test.p:.3f}"
        tested = f" Welch's test of the difference gives t = {fixed(test.t, 1)}, {p}."
    return Drawn(
        charts.scores(canvas, skilled, random),
        f"{_lead_in(game, game.thinking_experiment, 'thinking play')} averages {fixed(skilled.mean)}, and "
        f"random play {fixed(random.mean)}.",
        f"Final scores{' against random players, in the same seats' * (len(game.sides) > 1)}. "
        f"{'Higher' if game.game.higher_wins else 'Lower'} is better.{tested}",
    )


def _flow(game: MeasuredGame, canvas: Canvas) -> Drawn | str:
    if not game.random.side_wins.games:
        return game.why_no_games
    flow = game.flow
    if not flow.cards:
        return "no card was moved"
    kinds = {edge.kind for edge in flow.cards}
    seen = {
        "taken": "Cards that all have seen go out of view",
        "shared": "Private cards pass between players",
    }
    left_out = {pile for edge in flow.cards for pile in edge[:2]} - set(shown_piles(flow))
    return Drawn(
        flow_chart(canvas, flow),
        " ".join(f"{words}." for kind, words in seen.items() if kind in kinds)
        or "No card went from public view into hiding, or from one hand to another.",
        f"Where cards went in {'part of ' * (not flow.whole)}{counted(flow.games, 'game')} of random play, "
        "so a rare move may be missing. All players' piles of one name are drawn once."
        + f" Only the {MOST_PILES} busiest piles are shown."
        * bool(left_out),
    )


def _skill_trace(game: MeasuredGame, canvas: Canvas) -> Drawn | str:
    value = game.further["skill_trace"]
    if value.value is None:
        return value.reason or game.why_no_games
    return Drawn(
        charts.skill_trace(canvas, [level.estimate(game.why_no_games) for level in game.trace]),
        f"The skill trace is {stated(value)}.",
        "At each level one player searches twice as much as the others. Its edge runs from −1, always last, "
        "to 1, always first. A deep game keeps an edge on the right, where the fitted line leads.",
    )


def _lead_in(game: MeasuredGame, experiment: str, subject: str) -> str:
    """A sentence's subject, which says so if the figure lacks some games."""
    tally = game.tallies[experiment]
    if tally.stops:
        return f"In the {tally.finished:,} of {tally.games:,} games that ended, {subject}"
    return subject.capitalize()


def _usual_length(games: np.ndarray) -> tuple[int, str]:
    """The few longest games would stretch the axis and fill it with noise."""
    length = int(np.count_nonzero(games * _RARE >= games[0]))
    if length > _MOST_POINTS:
        return _MOST_POINTS, f" The figure stops at {_MOST_POINTS:,} decisions."
    return length, " The figure stops where fewer than one game in twenty is still going." * (
        length < len(games)
    )


# By the name in its files and its anchor, in the order of the page.
FIGURES = {
    "measures": ("The main measures", _measures),
    "seats": ("{result} by {unit}", _win_shares),
    "leads": ("Lead histories", _lead_histories),
    "trend": ("Average trend by final place", _trend),
    "options": ("Options over time", _options),
    "decision-spread": ("Decision spread", _decision_spread),
    "scores": ("Score distribution", _scores),
    "flow": ("Information flow", _flow),
    "skill-trace": ("Skill trace", _skill_trace),
}
