"""For each kind of finding, a stored game in which that very thing happens."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from cardsim.engine.worth import side_name
from cardsim.measures.experiments import LONE, SEARCH, SKILLED, TRAINED
from cardsim.measures.footing import LEARNED, PLAYED_IN, SOLUTION
from cardsim.measures.notable import FirstGames
from cardsim.report.finding import Watch
from cardsim.studies.compare.strength import PLAYERS
from cardsim.studies.measuring.measured_game import MeasuredGame

Wanted = Callable[[FirstGames], NDArray[np.bool_]]


def side_fares(game: MeasuredGame, side: int, *, well: bool) -> Watch | None:
    """Between the players that the verdicts rest on. A sole win, or a sole last place, if there is one."""
    name, sides = side_name(game.game, game.sides[side], short=True), len(game.sides)
    wants: list[tuple[str, Wanted]] = (
        [
            ("win", lambda first: (first.ranks[:, side] == 1) & (first.winners == 1)),
            ("share the win", lambda first: (first.ranks[:, side] == 1) & (first.winners < sides)),
        ]
        if well
        else [
            ("come last", lambda first: first.ranks[:, side] == sides),
            ("lose", lambda first: first.ranks[:, side] > 1),
        ]
    )
    # The searching experts have the same networks, and they record the lead history that a replay shows.
    tables = [("experts", SEARCH)] * (game.basis == LEARNED) + [(PLAYERS[game.basis], PLAYED_IN[game.basis])]
    found = (
        _usual(game, f"{name} {verb} in a game between {players}", experiments, wanted)
        for verb, wanted in wants
        for players, experiments in tables
    )
    return next(filter(None, found), None)


def skill_tells(game: MeasuredGame, *, wins: bool) -> Watch | None:
    if len(game.sides) == 1:
        return typical(game)

    def wanted(first: FirstGames) -> NDArray[np.bool_]:
        is_first: NDArray[np.bool_] = first.ranks[first.seating == 0] == 1
        return is_first & (first.winners == first.winners.min()) if wins else ~is_first

    return _usual(game, f"a thinking player {'beat' if wins else 'lose to'} random ones", [LONE], wanted)


def shared_win(game: MeasuredGame) -> Watch | None:
    return _usual(game, "opponents tie for first", [SKILLED], lambda first: first.winners > 1)


def experts_play(game: MeasuredGame) -> Watch | None:
    what = "the solution being played" if game.basis == SOLUTION else "the experts play each other"
    what = "the experts play" if len(game.sides) == 1 and game.basis != SOLUTION else what
    return _usual(game, what, SEARCH, lambda first: first.numbers >= 0)


def same_deal(game: MeasuredGame, *, decides: bool) -> Watch | None:
    """A deal that every run of training played, and ended alike or otherwise."""
    first, *others = runs = [_first_games(game, experiment) for experiment in TRAINED]
    if first is None or not all(runs):
        return None

    def results(run: FirstGames) -> dict[int, list[int]]:
        ends = run.ranks if len(game.sides) > 1 else run.scores
        return dict(zip(run.numbers.tolist(), ends.tolist(), strict=True))

    ours, theirs = results(first), [results(run) for run in others if run]
    matches = [[run[deal] == result for run in theirs if deal in run] for deal, result in ours.items()]
    wanted = np.array([len(each) == len(others) and set(each) == {decides} for each in matches])
    what = f"a deal that ends {'the same way' if decides else 'otherwise'} each time that others play it"
    return _usual(game, what, TRAINED[:1], lambda _: wanted)


def steady_lead(game: MeasuredGame) -> Watch | None:
    """Of the games whose lead histories are drawn, that whose sole winner stood best along the way."""
    histories = game.leads.histories.values() if game.leads else ()
    standings = [
        ((one.ranks == 1).sum(), one.mean_ranks[:, one.ranks == 1].mean(), one.game) for one in histories
    ]
    if not standings:
        return None
    return Watch("a winner hold the lead", game.skilled_experiment, min(standings)[-1])


def comeback(game: MeasuredGame) -> Watch | None:
    return _notable(game, "dramatic", "a winner come from behind")


def typical(game: MeasuredGame) -> Watch | None:
    return _notable(game, "typical", "a typical game of thinking play")


def _notable(game: MeasuredGame, kind: str, what: str) -> Watch | None:
    number = game.notable[kind]
    return None if number is None else Watch(what, game.skilled_experiment, number)


def _usual(game: MeasuredGame, what: str, experiments: Sequence[str], wanted: Wanted) -> Watch | None:
    """One of the usual length. A notable game is preferred, since the report holds that one anyway."""
    for experiment in map(game.results.terms.played_as, experiments):
        if (first := _first_games(game, experiment)) and (fits := wanted(first)).any():
            notable = [
                number for kind, number in game.notable.items() if kind != "longest" and number is not None
            ]
            held = fits & np.isin(first.numbers, notable) & (experiment == game.skilled_experiment)
            return Watch(what, experiment, first.usual(held if held.any() else fits))
    return None


def _first_games(game: MeasuredGame, experiment: str) -> FirstGames | None:
    return game.sum_of(experiment, FirstGames.of)
