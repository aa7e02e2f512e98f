"""`cardsim sweep`"""

from __future__ import annotations

from typing import Annotated

from typer import Option

from cardsim.terminal import options
from cardsim.terminal.output import tell
from cardsim.terminal.running import conclude
from cardsim.terminal.shared import SharedOptions, plays_games

VARY_HELP = (
    "A declared constant, seats or rollouts, with values such as 4,5,6 or 2..6 or 10..50:10. Repeatable."
)
CARDS_HELP = "Judge the cards in each variant. That is done in any case if a cell of their table is varied."

Vary = Annotated[list[str], Option(metavar="NAME=VALUES", help=VARY_HELP)]


@plays_games(out_help=options.PAGE_HELP)
def sweep(
    shared: SharedOptions,
    game: options.OneGame,
    vary: Vary,
    games: options.Games = 1000,
    convention: options.Convention = "default",
    player: options.Player = None,
    level: options.Level = None,
    training: options.Training = None,
    pace: options.Pace = None,
    skill_trace: options.SkillTrace = 0,
    cards: Annotated[bool, Option("--cards", help=CARDS_HELP)] = False,
    measures: options.Measures = None,
) -> None:
    """Play a game's variants on the same deals, and say which differences are real."""
    from cardsim.studies.compare.summary import baseline_summary
    from cardsim.studies.sweep import study

    axes, (loaded,) = options.parse_vary(vary), shared.load(game)
    with shared.reporting() as keywords:
        result = study.sweep(
            loaded,
            axes,
            games=games,
            convention=convention,
            player=player,
            level=level,
            training=training,
            pace=pace,
            skill_trace=skill_trace,
            cards=cards,
            measures=measures,
            **keywords,
        )
    options.tell_new_warnings(loaded, (variant.game for variant in result.variants))
    options.tell_of_experts(shared.engine, result.has_experts)
    if len(result.variants) == 1:
        tell("note: one variant has nothing to be held against; list the value that it replaces too")
    shared.show(result, baseline_summary)
    conclude(result.outcomes)
