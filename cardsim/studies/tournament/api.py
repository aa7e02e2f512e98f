"""`cardsim.tournament`"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from cardsim.engine import load
from cardsim.players import Player
from cardsim.runs.writer import choose_seed
from cardsim.studies.arguments import GameLike, one_or_more, writing_to
from cardsim.workers.execute import Progress, Workers

if TYPE_CHECKING:
    from cardsim.studies.tournament.study import Tournament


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
    from cardsim.studies.tournament.study import tournament as play

    loaded = [load(game, seats, settings, engine=engine, limits=limits) for game in one_or_more(rules)]
    with writing_to(out) as folder:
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
            from cardsim.studies.tournament.page import write_tournament

            write_tournament(result, folder)
    return result
