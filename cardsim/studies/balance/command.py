"""`cardsim balance`"""

from __future__ import annotations

from typing import Annotated

from typer import Option

from cardsim.terminal import options
from cardsim.terminal.running import conclude
from cardsim.terminal.shared import SharedOptions, plays_games

VARY_HELP = "A declared constant or seats, with values such as 4,5,6 or 2..6 or 10..50:10. Repeatable."
TARGET_HELP = "Such as fairness=0.95.., decisions=30..40 or drama=max. Repeatable.  [default: fairness=max]"


@plays_games(out_help=options.PAGE_HELP)
def balance(
    shared: SharedOptions,
    game: options.OneGame,
    vary: Annotated[list[str], Option(metavar="NAME=VALUES", help=VARY_HELP)],
    targets: Annotated[list[str] | None, Option("--target", metavar="MEASURE=GOAL", help=TARGET_HELP)] = None,
    tries: Annotated[int, Option(metavar="N", help="The most settings to try.")] = 40,
    games: Annotated[
        int, Option(metavar="N", help="Games in each experiment that confirms the pick.")
    ] = 1000,
    convention: options.Convention = "default",
    player: options.Player = None,
    level: options.Level = None,
    training: options.Training = None,
    pace: options.Pace = None,
    measures: options.Measures = None,
) -> None:
    """Search a game's settings for those that meet your targets."""
    from cardsim.studies.balance import study
    from cardsim.studies.balance.summary import summary

    axes, (loaded,) = options.parse_vary(vary), shared.load(game)
    with shared.reporting() as keywords:
        result = study.balance(
            loaded,
            axes,
            targets or study.FAIREST,
            tries=tries,
            games=games,
            convention=convention,
            player=player,
            level=level,
            training=training,
            pace=pace,
            measures=measures,
            **keywords,
        )
    confirmation = result.confirmation
    options.tell_new_warnings(loaded, (variant.game for variant in confirmation.variants))
    options.tell_of_experts(shared.engine, confirmation.has_experts)
    shared.show(result, summary)
    # The game as it stands may be at fault without the pick being so.
    pick = confirmation.variants[1]
    conclude([one for one in confirmation.outcomes if one.plan.name.startswith(f"{pick.label}/")])
