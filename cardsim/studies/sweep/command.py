"""`cardsim sweep`"""

from __future__ import annotations

from typing import Annotated

from typer import Option

from cardsim.studies.compare import workbench
from cardsim.terminal import options
from cardsim.terminal.output import show_study, tell
from cardsim.terminal.running import conclude, playing

VARY_HELP = (
    "A declared constant, seats or rollouts, with values such as 4,5,6 or 2..6 or 10..50:10. Repeatable."
)

Vary = Annotated[list[str], Option(metavar="NAME=VALUES", help=VARY_HELP)]
Games = Annotated[int, Option(metavar="N", help="Games in each experiment.")]


def sweep(
    game: options.OneGame,
    vary: Vary,
    games: Games = 1000,
    seed: options.Seed = None,
    convention: workbench.Convention = "default",
    player: workbench.Player = None,
    seats: options.Seats = None,
    settings: options.Settings = None,
    limits: options.Limits = None,
    workers: options.Workers = None,
    engine: options.Engine = options.EngineName.native,
    out: workbench.Out = None,
    as_json: options.Json = False,
) -> None:
    """Play a game's variants on the same deals, and say which differences are real."""
    from cardsim.records.folder import folder_for
    from cardsim.studies.sweep import api

    axes = workbench.parse_vary(vary)
    (loaded,) = options.load_games([game], seats, settings, limits, engine)
    with folder_for("sweep", out) as folder, playing(folder) as progress:
        result = api.sweep(
            loaded,
            axes,
            games=games,
            seed=seed,
            convention=convention,
            player=player,
            workers=workers,
            out=folder,
            progress=progress,
        )
    workbench.tell_new_warnings(loaded, result)
    if len(result.variants) == 1:
        tell("note: one variant has nothing to be held against; list the value that it replaces too")
    show_study(result, workbench.show_sweep, folder, as_json)
    conclude(result.outcomes)
