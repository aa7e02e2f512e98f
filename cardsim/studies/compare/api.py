"""`cardsim.compare`"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from cardsim.engine import load
from cardsim.errors import UsageError
from cardsim.language.files import with_all
from cardsim.players import Player
from cardsim.runs.writer import choose_seed
from cardsim.studies.arguments import GameLike, one_or_more, writing_to
from cardsim.studies.compare.against import compare_with
from cardsim.workers.execute import Progress, Workers

if TYPE_CHECKING:
    from cardsim.studies.compare.study import Comparison
    from cardsim.studies.own_measures import Given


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
    """Measure each game in three experiments of `games` games. The name `all` means every bundled game.

    `player` replaces the convention's skilled player. `skill_trace` plays that many games at each of the
    skill trace's eight levels. `measures` are functions of your own, each giving a number for each game.
    With a `baseline`, the result is that of `sweep`: it has each game's `differences` from that one.

    With `out`, the records and the report (`index.html`) are written there, and the same call carries on
    from the games already stored. Without it nothing is written.

    >>> list(compare(["hearts", "agram"], games=10, seed=1).table.index)
    ['hearts', 'agram']
    """
    from cardsim.studies.compare import study as comparison
    from cardsim.studies.compare.notebook import shown

    named = with_all(one_or_more(rules))
    loaded = [load(game, seats, settings, engine=engine, limits=limits) for game in named]
    if baseline is not None:
        base = load(baseline, seats, settings, engine=engine, limits=limits)
        if skill_trace or measures:
            raise UsageError(
                "the skill trace and your own measures are not held against a baseline; leave one out"
            )
        running = {"count": games, "seed": seed, "workers": workers, "out": out, "progress": progress}
        return compare_with(base, loaded, convention, player, **running)

    with writing_to(out) as folder:
        result = comparison.compare(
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
        if folder:
            from cardsim.studies.compare.page import write_comparison

            write_comparison(result, folder)
    return shown(result)
