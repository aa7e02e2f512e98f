"""`cardsim handicap`"""

from __future__ import annotations

from typing import Annotated

from typer import Option

from cardsim.errors import UsageError
from cardsim.terminal import options
from cardsim.terminal.running import conclude
from cardsim.terminal.shared import SharedOptions, plays_games

VARY_HELP = "A declared constant or a player's budget, with its values: HANDICAP=0..100, rollouts=1..100."
SEAT_HELP = "The stronger player's seat. By default 0 for a constant, and all in turn for a budget."


@plays_games()
def handicap(
    shared: SharedOptions,
    game: options.OneGame,
    vary: Annotated[list[str], Option(metavar="NAME=LOW..HIGH", help=VARY_HELP)],
    players: Annotated[str, Option(metavar="STRONGER,WEAKER", help="The two players.")] = "mc,random",
    ratio: Annotated[str, Option(metavar="A:B", help="The stronger player's wins to the weaker's.")] = "2:1",
    seat: Annotated[str | None, Option(metavar="K|all", help=SEAT_HELP)] = None,
    games: Annotated[int, Option(metavar="N", help="Games at each value that is tried.")] = 1000,
    move_timeout: options.MoveTimeout = None,
) -> None:
    """Find the setting at which the stronger player wins at a given ratio."""
    from cardsim.studies.handicap import study
    from cardsim.studies.handicap.summary import summary

    name, _, values = vary[0].partition("=")
    if len(vary) > 1 or not values:
        raise UsageError("a handicap takes one --vary NAME=LOW..HIGH, as in HANDICAP=0..100")
    (loaded,) = shared.load(game)
    with shared.reporting() as keywords:
        found = study.handicap(
            loaded,
            players,
            vary={name: values},
            ratio=ratio,
            seat=seat,
            games=games,
            move_timeout=move_timeout,
            **keywords,
        )
    shared.show(found, summary)
    conclude(found.outcomes)
