"""`cardsim tournament`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Option

from cardsim.studies.standings.terminal import _show
from cardsim.terminal import options
from cardsim.terminal.output import counted, tell
from cardsim.terminal.running import conclude, playing

PLAYERS_HELP = "The entrants, in any number: random, mc, mc:rollouts=100 or package.module:Class."
GAMES_HELP = "Games of each game, rounded up to whole rotations; with --precision, the most.  [default: 1000]"
PRECISION_HELP = "Play until no rating's 95% interval is wider than this, in Elo points."
FORMAT_HELP = "In a gauntlet the first player meets each of the others, who never meet."
OUT_HELP = "The folder for the report; by default a new one under results/."
UNTIMED_NOTE = (
    "note: moves are not timed, so a Python player that never answers would hold up the tournament; "
    "--move-timeout SECONDS makes it forfeit."
)


def tournament(
    names: options.SeveralGames,
    players: Annotated[str, Option(metavar="P,P,...", help=PLAYERS_HELP)],
    games: Annotated[int | None, Option(metavar="N", help=GAMES_HELP)] = None,
    precision: Annotated[float | None, Option(metavar="POINTS", help=PRECISION_HELP)] = None,
    format: Annotated[str, Option(metavar="round-robin|gauntlet", help=FORMAT_HELP)] = "round-robin",
    seed: options.Seed = None,
    seats: options.Seats = None,
    settings: options.Settings = None,
    limits: options.Limits = None,
    move_timeout: options.MoveTimeout = None,
    workers: options.Workers = None,
    engine: options.Engine = options.EngineName.native,
    out: Annotated[Path | None, Option(metavar="DIR", help=OUT_HELP + " A stored run carries on.")] = None,
    as_json: options.Json = False,
) -> None:
    """Find which player is best, and by how much."""
    from cardsim.players.names import parse_built_in
    from cardsim.records.folder import folder_for
    from cardsim.studies.tournament import api

    loaded = options.load_games(names, seats, settings, limits, engine)
    if move_timeout is None and any(":" in one and not parse_built_in(one) for one in players.split(",")):
        tell(UNTIMED_NOTE)
    with folder_for("tournament", out) as folder, playing(folder) as progress:
        result = api.tournament(
            loaded,
            players,
            games=games,
            precision=precision,
            format=format,
            seed=seed,
            move_timeout=move_timeout,
            workers=workers,
            out=folder,
            progress=progress,
        )
    played = (f"{counted(count, 'game')} of {name}" for name, count in result.games[["game", "games"]].values)
    _show(result, f"{', '.join(played)}; {result.format}, seed {result.seed}.", folder, as_json)
    conclude(result.outcomes)
