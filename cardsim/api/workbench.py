"""The calls for changing a game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from cardsim.api.arguments import GameLike, writing_to
from cardsim.engine import Game, load
from cardsim.players import Player
from cardsim.runs.execute import Progress, Workers
from cardsim.runs.writer import choose_seed
from cardsim.studies.variants import Vary, original

if TYPE_CHECKING:
    from cardsim.studies.balance import Balance
    from cardsim.studies.coverage import Coverage
    from cardsim.studies.sweep import Sweep

Result = TypeVar("Result")

FAIREST = "fairness=max"


def sweep(
    game: GameLike,
    vary: Vary,
    *,
    games: int = 1000,
    seed: int | None = None,
    convention: str = "default",
    player: str | Player | None = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Measure every combination of the values in `vary` on the same deals, against a baseline.

    `vary` names declared constants, `seats` or `rollouts`. The baseline has the game's own value of each
    where that is listed, and else the first. With `out`, the records and the page are written there.

    >>> list(sweep("agram", {"HAND_SIZE": [5, 6]}, games=10, seed=1).table.index)
    ['HAND_SIZE=5', 'HAND_SIZE=6']
    """
    from cardsim.report.workbench import write_sweep
    from cardsim.studies.sweep import grid, sweep

    base = original(load(game, seats, settings, engine=engine, limits=limits), convention, player)
    study = partial(sweep, *grid(base, vary), count=games, workers=workers, progress=progress)
    return _published(study, write_sweep, out, seed=seed)


def compare_with(
    baseline: Game,
    games: Sequence[Game],
    convention: str,
    player: str | Player | None,
    **running: Any,
) -> Sweep:
    """`compare` with a baseline."""
    from cardsim.report.workbench import write_sweep
    from cardsim.studies.sweep import beside, sweep

    study = partial(sweep, *beside(original(baseline, convention, player), games))
    return _published(study, write_sweep, **running)


def balance(
    game: GameLike,
    vary: Vary,
    targets: str | Iterable[str] = FAIREST,
    *,
    tries: int = 40,
    games: int = 1000,
    seed: int | None = None,
    convention: str = "default",
    player: str | Player | None = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Balance:
    """Try at most `tries` combinations of the values in `vary`, and pick the one that best meets the targets.

    The pick then plays experiments of `games` games on fresh deals.

    >>> balance("agram", {"HAND_SIZE": "4..6"}, ["decisions=18..22"], games=20, seed=1).settings
    {'HAND_SIZE': 5}
    """
    from cardsim.report.workbench import write_balance
    from cardsim.studies.balance import balance

    base = original(load(game, seats, settings, engine=engine, limits=limits), convention, player)
    study = partial(
        balance, base, vary, targets, tries=tries, count=games, workers=workers, progress=progress
    )
    return _published(study, write_balance, out, seed=seed)


def coverage(
    game: GameLike,
    *,
    games: int = 1000,
    watch: int = 200,
    seed: int | None = None,
    player: str | Player | None = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Coverage:
    """Count what the rules do, and which cards go with winning, in `games` games between thinking players.

    The first `watch` of them, and as many random games, are replayed rule by rule.

    >>> coverage("agram", games=5, seed=1).table.query("kind == 'choice'")["decisions"].sum().item()
    240
    """
    from cardsim.report.workbench import write_coverage
    from cardsim.studies.coverage import coverage

    base = original(load(game, seats, settings, engine=engine, limits=limits), "default", player)
    study = partial(
        coverage, base.game, player=base.player or base.convention.player, count=games, watch=watch
    )
    return _published(study, write_coverage, out, seed=seed, workers=workers, progress=progress)


def _published(
    study: Callable[..., Result],
    write: Callable[[Result, Path], Path],
    out: str | PathLike[str] | None,
    *,
    seed: int | None,
    **details: Any,
) -> Result:
    with writing_to(out) as folder:
        result = study(seed=choose_seed(seed, folder), out=folder, **details)
        if folder:
            write(result, folder)
    return result
