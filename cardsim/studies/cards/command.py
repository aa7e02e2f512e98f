"""`cardsim cards`"""

from __future__ import annotations

from typing import Annotated

from typer import Option

from cardsim.terminal import options
from cardsim.terminal.running import conclude
from cardsim.terminal.shared import SharedOptions, plays_games

BY_HELP = "Group the cards by this attribute, such as RANK. By default by NAME, or else by the whole face."


@plays_games(out_help=options.PAGE_HELP)
def cards(
    shared: SharedOptions,
    game: options.OneGame,
    by: Annotated[str | None, Option(metavar="ATTRIBUTE", help=BY_HELP)] = None,
    games: Annotated[int, Option(metavar="N", help="Pairs of games for each card.")] = 1500,
    training: options.Training = None,
) -> None:
    """Find by experiment which cards are too strong, and which are dead."""
    from cardsim.studies.cards import study
    from cardsim.studies.cards.summary import summary

    (loaded,) = shared.load(game)
    with shared.reporting() as keywords:
        result = study.cards(loaded, by=by, games=games, training=training, **keywords)
    options.tell_of_experts(shared.engine, were_trained=True)
    shared.show(result, summary)
    conclude(result.outcomes)
