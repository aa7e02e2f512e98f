"""`cardsim compare`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from cardsim.cli import options
from cardsim.cli.output import counted, figure, show, show_json, show_table
from cardsim.cli.running import conclude, playing
from cardsim.cli.sweep import show_sweep

if TYPE_CHECKING:
    from cardsim.studies.comparison import Comparison

CONVENTION_HELP = "How the measures are computed: `blog` follows The Shape of Card Games."
BASELINE_HELP = "Hold the games against this one, on the same deals, and say which differences are real."
PLAYER_HELP = "The thinking player, such as mc:rollouts=100; by default the convention's."
TRACE_HELP = "Also measure the skill trace, with N games at each of its eight levels. It is slow."
MEASURE_HELP = "A measure of your own: a function of the records. Repeatable."
OUT_HELP = (
    "The folder for the report and records; by default a new one under results/. A stored run carries on."
)

Measures = Annotated[list[str] | None, Option("--measure", metavar="MODULE:FUNCTION", help=MEASURE_HELP)]


def compare(
    names: options.SeveralGames,
    baseline: Annotated[str | None, Option(metavar="GAME", help=BASELINE_HELP)] = None,
    games: Annotated[int, Option(metavar="N", help="Games in each experiment.")] = 1000,
    seed: options.Seed = None,
    convention: Annotated[str, Option(metavar="default|blog", help=CONVENTION_HELP)] = "default",
    player: Annotated[str | None, Option(metavar="P", help=PLAYER_HELP)] = None,
    skill_trace: Annotated[int, Option(metavar="N", help=TRACE_HELP, show_default=False)] = 0,
    measures: Measures = None,
    seats: options.Seats = None,
    settings: options.Settings = None,
    limits: options.Limits = None,
    workers: options.Workers = None,
    engine: options.Engine = options.EngineName.native,
    out: Annotated[Path | None, Option(metavar="DIR", help=OUT_HELP)] = None,
    as_json: options.Json = False,
) -> None:
    """Report how fair, skilful and dramatic games are."""
    from cardsim import api
    from cardsim.records.folder import folder_for
    from cardsim.studies.sweep import Sweep

    options.allow_local_players()
    loaded = options.load_games(names, seats, settings, limits, engine)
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
    report = folder / "index.html"
    if as_json:
        show_json({**comparison.to_json(), "report": str(report)})
    else:
        if isinstance(comparison, Sweep):
            show_sweep(comparison)
        else:
            _show_summary(comparison)
        show(f"\nReport: {report}")
    conclude(comparison.outcomes)


def _show_summary(comparison: Comparison) -> None:
    from cardsim.measures.catalogue import MEASURES
    from cardsim.report.words import decimals_for

    names = [measure.name for measure in MEASURES]
    names += ["skill_trace"] * any(game.trace for game in comparison.games) + list(comparison.own)
    form = f".{decimals_for(value for game in comparison.games for value in game.measures.values())}f"
    rows = [["game", "seats", *(name.replace("_", " ") for name in names)]]
    notes = []
    for game in comparison.games:
        values = [game.value_of(name) for name in names]
        rows.append([game.label, str(game.seats), *(figure(value.value, form) for value in values)])
        spans = [
            f"{figure(v.low, form)}..{figure(v.high, form)}" if v.low is not None else "" for v in values
        ]
        if any(spans):
            rows.append(["", "", *spans])
        reasons = dict.fromkeys(value.reason for value in values if value.value is None)
        notes += [f"n/a for {game.label}: {reason}" for reason in reasons]
    show_table(rows, labels=1)
    show(
        f"\nBelow each value is its 95% interval. {counted(comparison.count, 'game')} an experiment, "
        f"{comparison.convention.name} convention, player {comparison.convention.player}, "
        f"seed {comparison.seed}."
    )
    for note in notes:
        show(note)
