"""`cardsim strategies`"""

from __future__ import annotations

from typing import Annotated

from typer import Option

from cardsim.terminal import options
from cardsim.terminal.running import conclude
from cardsim.terminal.shared import SharedOptions, plays_games

EFFORT_HELP = "The size of the search. With 0, only the strategies that the rules state take part."


@plays_games(out_help=options.PAGE_HELP)
def strategies(
    shared: SharedOptions,
    game: options.OneGame,
    length: Annotated[int, Option(metavar="N", help="The most rules in a list.")] = 8,
    effort: Annotated[int, Option(metavar="N", help=EFFORT_HELP)] = 10,
    games: Annotated[int, Option(metavar="N", help="Games in each matchup.")] = 3000,
    training: options.Training = None,
) -> None:
    """Search for simple recipes, and see whether one dominates the game."""
    from cardsim.studies.strategies import study
    from cardsim.studies.strategies.summary import summary

    (loaded,) = shared.load(game)
    with shared.reporting() as keywords:
        result = study.strategies(
            loaded, length=length, effort=effort, games=games, training=training, **keywords
        )
    options.tell_of_experts(shared.engine, were_trained=True)
    shared.show(result, summary)
    conclude(result.outcomes)
