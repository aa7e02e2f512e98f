"""`cardsim.compare`"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal

from cardsim.engine import load
from cardsim.language.files import with_all
from cardsim.players import Player
from cardsim.studies.arguments import GameLike, one_or_more
from cardsim.studies.compare import study
from cardsim.studies.compare.baseline import against_baseline, beside
from cardsim.studies.compare.notebook import shown
from cardsim.studies.compare.study import Comparison
from cardsim.studies.measuring.own_measures import Given
from cardsim.studies.runner import running
from cardsim.studies.variants import original
from cardsim.workers.execute import Progress, Workers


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
    loaded = [
        load(game, seats, settings, engine=engine, limits=limits) for game in with_all(one_or_more(rules))
    ]
    if baseline is not None:
        base = load(baseline, seats, settings, engine=engine, limits=limits)
        variants, place = beside(original(base, convention, player), loaded)
        with running("sweep", seed, workers, out, progress) as runner:  # it is stored and reported as one
            swept = against_baseline(
                runner, variants, place, count=games, skill_trace=skill_trace, measures=measures
            )
            return runner.publish(swept)

    with running("compare", seed, workers, out, progress) as runner:
        result = study.compare(
            runner,
            loaded,
            count=games,
            convention=convention,
            player=player,
            skill_trace=skill_trace,
            measures=measures,
        )
        return shown(runner.publish(result))
