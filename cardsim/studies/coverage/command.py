"""`cardsim coverage`"""

from __future__ import annotations

from typing import Annotated

from typer import Option

from cardsim.terminal import options
from cardsim.terminal.running import conclude
from cardsim.terminal.shared import SharedOptions, plays_games

WATCH_HELP = "How many of them, and how many random games, to replay rule by rule. This is the slow part."


@plays_games(out_help=options.PAGE_HELP)
def coverage(
    shared: SharedOptions,
    game: options.OneGame,
    games: Annotated[int, Option(metavar="N", help="Games between thinking players.")] = 1000,
    watch: Annotated[int, Option(metavar="N", help=WATCH_HELP)] = 200,
    player: options.Player = None,
) -> None:
    """Show which of a game's rules come into play, and which cards go with winning."""
    from cardsim.studies.coverage import study
    from cardsim.studies.coverage.summary import summary

    (loaded,) = shared.load(game)
    with shared.reporting() as keywords:
        result = study.coverage(loaded, games=games, watch=watch, player=player, **keywords)
    shared.show(result, summary)
    conclude(result.outcomes)
