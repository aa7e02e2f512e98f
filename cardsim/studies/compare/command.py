"""`cardsim compare`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Option

from cardsim.studies.compare.workbench import show_sweep
from cardsim.terminal import options
from cardsim.terminal.output import counted, figure, show, show_study, show_table
from cardsim.terminal.running import conclude, playing

if TYPE_CHECKING:
    from cardsim.studies.compare.study import Comparison
    from cardsim.studies.profile import Profile

CONVENTION_HELP = "How the measures are computed: `blog` follows The Shape of Card Games."
BASELINE_HELP = "Hold the games against this one, on the same deals, and say which differences are real."
PLAYER_HELP = "The thinking player, such as mc:rollouts=100; by default the convention's."
TRACE_HELP = "Also measure the skill trace, with N games at each of its eight levels. It is slow."


def compare(
    names: options.SeveralGames,
    baseline: Annotated[str | None, Option(metavar="GAME", help=BASELINE_HELP)] = None,
    games: Annotated[int, Option(metavar="N", help="Games in each experiment.")] = 1000,
    seed: options.Seed = None,
    convention: Annotated[str, Option(metavar="default|blog", help=CONVENTION_HELP)] = "default",
    player: Annotated[str | None, Option(metavar="P", help=PLAYER_HELP)] = None,
    skill_trace: Annotated[int, Option(metavar="N", help=TRACE_HELP, show_default=False)] = 0,
    measures: options.Measures = None,
    seats: options.Seats = None,
    settings: options.Settings = None,
    limits: options.Limits = None,
    workers: options.Workers = None,
    engine: options.Engine = options.EngineName.native,
    out: options.ReportOut = None,
    as_json: options.Json = False,
) -> None:
    """Report how fair, skilful and dramatic games are. `all` means every bundled game."""
    from cardsim.language.files import with_all
    from cardsim.records.folder import folder_for
    from cardsim.studies.compare import api
    from cardsim.studies.compare.baseline import Sweep

    loaded = options.load_games(with_all(names), seats, settings, limits, engine)
    base = None if baseline is None else options.load_games([baseline], seats, settings, limits, engine)[0]
    with folder_for("compare", out) as folder, playing(folder) as progress:
        comparison = api.compare(
            loaded,
            baseline=base,
            games=games,
            seed=seed,
            convention=convention,
            player=player,
            skill_trace=skill_trace,
            measures=measures,
            workers=workers,
            out=folder,
            progress=progress,
        )
    if isinstance(comparison, Sweep):
        show_study(comparison, show_sweep, folder, as_json)
    else:
        show_study(comparison, _show_summary, folder, as_json)
    conclude(comparison.outcomes)


def _show_summary(comparison: Comparison) -> None:
    from cardsim.measures.catalogue import MEASURES
    from cardsim.report.words import decimals_for

    names = [measure.name for measure in MEASURES]
    names += ["skill_trace"] * any(game.trace for game in comparison.games) + list(comparison.own)
    form = f".{decimals_for(value for game in comparison.games for value in game.measures.values())}f"
    stopped = any(game.tally.stops for game in comparison.games)
    rows = [["game", "seats", *(name.replace("_", " ") for name in names), *["did not end"] * stopped]]
    notes = []
    for game in comparison.games:
        values = [game.value_of(name) for name in names]
        tally, cells = game.tally, [figure(value.value, form) for value in values]
        rows.append([game.label, str(game.seats), *cells, *[f"{tally.stopped:,}"] * stopped])
        spans = [
            f"{figure(v.low, form)}..{figure(v.high, form)}" if v.low is not None else "" for v in values
        ]
        if any(spans):
            rows.append(["", "", *spans, *[f"of {tally.games:,}"] * stopped])
        reasons = dict.fromkeys(value.reason for value in values if value.value is None)
        notes += [f"n/a for {game.label}: {reason}" for reason in reasons]
        if game.is_by_score and game.further["score"].value is not None:
            notes.append(_by_score(game))
    if stopped:
        notes.append("The intervals cover every way in which the games that did not end could have ended.")
    show_table(rows, labels=1)
    show(
        f"\nBelow each value is its 95% interval. {counted(comparison.count, 'game')} an experiment, "
        f"{comparison.convention.name} convention, player {comparison.convention.player}, "
        f"seed {comparison.seed}."
    )
    for note in notes:
        show(note)


def _by_score(game: Profile) -> str:
    def play(prefix: str) -> str:
        score, won = (game.further[prefix + name].value for name in ("score", "win_rate"))
        return f"scores {figure(score)}" + ("" if won is None else f" and wins {won:.1%}")

    return f"{game.label} has one side: thinking play {play('')}; random play {play('random_')}."
