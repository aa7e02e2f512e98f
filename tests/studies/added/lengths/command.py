from typing import Annotated

from typer import Option

from cardsim.terminal import options
from cardsim.terminal.running import conclude
from cardsim.terminal.shared import SharedOptions, plays_games


@plays_games()
def lengths(
    shared: SharedOptions,
    game: options.OneGame,
    games: Annotated[int, Option(metavar="N", help="How many games to play.")] = 1000,
):
    """Count the decisions in random games."""
    from cardsim.studies.lengths import study
    from cardsim.studies.lengths.summary import summary

    (loaded,) = shared.load(game)
    with shared.reporting() as keywords:
        result = study.lengths(loaded, games=games, **keywords)
    shared.show(result, summary)
    conclude([result.outcome])
