"""`cardsim compare`"""

from __future__ import annotations

from typing import Annotated

from typer import Option

from cardsim.terminal import options
from cardsim.terminal.running import conclude
from cardsim.terminal.shared import SharedOptions, plays_games

CONVENTION_HELP = "How the measures are computed: `blog` follows The Shape of Card Games."
BASELINE_HELP = "Hold the games against this one, on the same deals, and say which differences are real."
PLAYER_HELP = "The thinking player, such as mc:rollouts=100; by default the convention's."


@plays_games()
def compare(
    shared: SharedOptions,
    names: options.SeveralGames,
    baseline: Annotated[str | None, Option(metavar="GAME", help=BASELINE_HELP)] = None,
    sweeps: options.Sweeps = None,
    games: options.Games = 1000,
    convention: Annotated[str, Option(metavar="default|blog", help=CONVENTION_HELP)] = "default",
    player: Annotated[str | None, Option(metavar="P", help=PLAYER_HELP)] = None,
    level: options.Level = None,
    training: options.Training = None,
    pace: options.Pace = None,
    skill_trace: options.SkillTrace = 0,
    measures: options.Measures = None,
    figures: options.Figures = False,
) -> None:
    """Report how fair, skilful and dramatic games are. `all` means every bundled game."""
    from cardsim.language.files import with_all
    from cardsim.studies.compare import study
    from cardsim.studies.compare.baseline import Sweep
    from cardsim.studies.compare.summary import baseline_summary, summary

    loaded = shared.load(*with_all(names))
    base = None if baseline is None else shared.load(baseline)[0]
    with shared.reporting() as keywords:
        result = study.compare(
            loaded,
            baseline=base,
            sweeps=sweeps,
            games=games,
            convention=convention,
            player=player,
            level=level,
            training=training,
            pace=pace,
            skill_trace=skill_trace,
            measures=measures,
            figures=figures,
            **keywords,
        )
    options.tell_of_experts(shared.engine, result.has_experts)
    if isinstance(result, Sweep):
        shared.show(result, baseline_summary)
    else:
        shared.show(result, summary)
    conclude(result.outcomes)
