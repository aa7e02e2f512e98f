"""The Python calls. Each joins a study to its folder and its report."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from cardsim.engine import Game, load
from cardsim.players import Player
from cardsim.runs.execute import Progress, Workers
from cardsim.runs.plan import Plan
from cardsim.runs.store import choose_seed
from cardsim.studies import simulation

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.studies.club import ClubRatings
    from cardsim.studies.comparison import Comparison
    from cardsim.studies.handicap import Handicap
    from cardsim.studies.own_measures import Given
    from cardsim.studies.tournament import Tournament

GameLike = str | PathLike[str] | Game


def simulate(
    game: GameLike,
    players: str | Player | Iterable[str | Player] = "random",
    *,
    games: int = 1000,
    seed: int | None = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    keep_decisions: int = simulation.KEPT_DECISIONS,
    move_timeout: float | None = None,
    progress: Progress | None = None,
) -> simulation.Simulation:
    """Play a game many times. The last of `players` fills the remaining seats.

    The first `keep_decisions` games also record their decisions. With `out`, games are stored there as they
    finish, and the same call carries on from those already stored.

    >>> run = simulate("hearts", ["mc", "random"], games=10, seed=1)
    >>> len(run.games), len(run.decisions)
    (10, 520)
    """
    loaded = load(game, seats, settings, engine=engine, limits=limits)
    plan = Plan(
        loaded.name,
        loaded,
        simulation.seated(loaded, players),
        games,
        choose_seed(seed, out),
        keep_decisions=keep_decisions,
        move_timeout=move_timeout,
    )
    return simulation.simulate(plan, workers=workers, out=out, progress=progress)


def compare(
    rules: GameLike | Iterable[GameLike],
    /,
    *,
    baseline: GameLike | None = None,
    games: int = 1000,
    seed: int | None = None,
    convention: str = "default",
    player: str | Player | None = None,
    skill_trace: int = 0,
    measures: Given = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Measure each game in three experiments of `games` games.

    `player` replaces the convention's skilled player. `skill_trace` plays that many games at each of the
    skill trace's eight levels. `measures` are functions of your own, each giving a number for each game.
    With a `baseline`, the result is that of `sweep`: it has each game's `differences` from that one.

    With `out`, the records and the report (`index.html`) are written there, and the same call carries on
    from the games already stored. Without it nothing is written.

    >>> list(compare(["hearts", "agram"], games=10, seed=1).table.index)
    ['hearts', 'agram']
    """
    from cardsim.report.notebook import shown
    from cardsim.studies import comparison

    several = [rules] if isinstance(rules, str | PathLike) or not isinstance(rules, Iterable) else rules
    loaded = [load(game, seats, settings, engine=engine, limits=limits) for game in several]
    if baseline is not None:
        from cardsim.workbench import compare_with

        base = load(baseline, seats, settings, engine=engine, limits=limits)
        running = {"count": games, "seed": seed, "workers": workers, "out": out, "progress": progress}
        return compare_with(base, loaded, convention, player, bool(skill_trace or measures), **running)

    def study() -> Comparison:
        return comparison.compare(
            loaded,
            count=games,
            seed=choose_seed(seed, out),
            convention=convention,
            player=player,
            skill_trace=skill_trace,
            measures=measures,
            workers=workers,
            out=out,
            progress=progress,
        )

    if out is None:
        return shown(study())

    from cardsim.records.folder import claimed

    with claimed(out) as folder:
        result = study()
        from cardsim.report import write_comparison

        write_comparison(result, folder)
    return shown(result)


def tournament(
    rules: GameLike | Iterable[GameLike],
    /,
    players: str | Iterable[str | Player],
    *,
    games: int | None = None,
    precision: float | None = None,
    format: str = "round-robin",
    seed: int | None = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    move_timeout: float | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Tournament:
    """Rate any number of players by duplicate play: `games` games (1,000) of each game, in whole rotations.

    With `precision`, play goes on until no rating's interval is wider than that, and `games` is the most.
    With `out`, the records and the report are written there, and the same call carries on a stored run.

    >>> list(tournament("hearts", ["random", "mc"], games=100, seed=1).standings.player)
    ['mc', 'random']
    """
    from contextlib import nullcontext

    from cardsim.records.folder import claimed
    from cardsim.studies.tournament import tournament as play

    several = [rules] if isinstance(rules, str | PathLike) or not isinstance(rules, Iterable) else rules
    loaded = [load(game, seats, settings, engine=engine, limits=limits) for game in several]
    with nullcontext() if out is None else claimed(out) as folder:
        result = play(
            loaded,
            players,
            count=games,
            precision=precision,
            format=format,
            seed=choose_seed(seed, out),
            move_timeout=move_timeout,
            workers=workers,
            out=folder,
            progress=progress,
        )
        if folder:
            from cardsim.report.ratings import write_tournament

            write_tournament(result, folder)
    return result


def rate(
    results: str | PathLike[str] | pd.DataFrame,
    /,
    *,
    lower_wins: bool = False,
    dates: str | None = None,
    out: str | PathLike[str] | None = None,
) -> ClubRatings:
    """Rate a club's players from a CSV file or a DataFrame of its results. With `out`, write the report.

    `dates` is "dmy", "mdy" or "ymd", for a file that leaves their order open.

    >>> import pandas as pd
    >>> list(rate(pd.DataFrame({"winner": ["Bo", "Bo"], "loser": ["Al", "Al"]})).standings.player)
    ['Bo', 'Al']
    """
    from cardsim.studies import club

    ratings = club.rate(results, lower_wins=lower_wins, dates=dates)
    if out is not None:
        from cardsim.report.ratings import write_club

        write_club(ratings, out)
    return ratings


def handicap(
    game: GameLike,
    players: str | Iterable[str | Player] = ("mc", "random"),
    *,
    vary: Mapping[str, str | Iterable[int]],
    ratio: float | str = 2,
    seat: int | str | None = None,
    games: int = 1000,
    seed: int | None = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    move_timeout: float | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Handicap:
    """Find the value of one setting at which the first player wins `ratio` games to the second's one.

    The setting is a declared constant or a player's budget. The first player sits in `seat`: by default 0
    for a constant, and "all" in turn for a budget. With `out`, the records and the report are written there,
    and the same call carries on from the games already stored.

    >>> handicap("garbage", vary={"HANDICAP": "0..5"}, games=100, seed=1).verdict
    'out_of_reach'
    """
    from contextlib import nullcontext

    from cardsim.records.folder import claimed
    from cardsim.studies import handicap as study

    loaded = load(game, seats, settings, engine=engine, limits=limits)
    match = study.Match(loaded, players, vary, ratio, seat, move_timeout)
    with nullcontext() if out is None else claimed(out) as folder:
        seed = choose_seed(seed, out)
        found = study.handicap(match, games=games, seed=seed, workers=workers, out=out, progress=progress)
        if folder:
            from cardsim.report.handicap import write_handicap

            write_handicap(found, folder)
    return found
