"""The Python calls. Each joins a study to its folder and its report."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from cardsim.engine import Game, load
from cardsim.players import Player
from cardsim.runs.execute import Progress
from cardsim.runs.plan import Plan
from cardsim.runs.store import choose_seed
from cardsim.studies import simulation

if TYPE_CHECKING:
    from cardsim.studies.comparison import Comparison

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
    workers: int | None = None,
    out: str | PathLike[str] | None = None,
    keep_decisions: int = simulation.KEPT_DECISIONS,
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
    )
    return simulation.simulate(plan, workers=workers, out=out, progress=progress)


def compare(
    rules: GameLike | Iterable[GameLike],
    /,
    *,
    games: int = 1000,
    seed: int | None = None,
    convention: str = "default",
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: int | None = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Measure each game in three experiments of `games` games.

    With `out`, the records and the report (`index.html`) are written there, and the same call carries on
    from the games already stored. Without it nothing is written.

    >>> list(compare(["hearts", "agram"], games=10, seed=1).table.index)
    ['hearts', 'agram']
    """
    from cardsim.studies import comparison

    several = [rules] if isinstance(rules, str | PathLike) or not isinstance(rules, Iterable) else rules
    loaded = [load(game, seats, settings, engine=engine, limits=limits) for game in several]

    def study() -> Comparison:
        return comparison.compare(
            loaded,
            count=games,
            seed=choose_seed(seed, out),
            convention=convention,
            workers=workers,
            out=out,
            progress=progress,
        )

    if out is None:
        return study()

    from cardsim.records.folder import claimed

    with claimed(out) as folder:
        result = study()
        from cardsim.report import write_comparison

        write_comparison(result, folder)
    return result
