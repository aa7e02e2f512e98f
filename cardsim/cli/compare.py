"""`cardsim compare`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from cardsim.cli import options
from cardsim.cli.output import counted, figure, show, show_json, show_table
from cardsim.cli.running import conclude, playing

if TYPE_CHECKING:
    from cardsim.studies.comparison import Comparison

CONVENTION_HELP = "How the measures are computed: `blog` follows The Shape of Card Games."
OUT_HELP = (
    "The folder for the report and records; by default a new one under results/. A stored run carries on."
)


def compare(
    names: options.SeveralGames,
    games: Annotated[int, Option(metavar="N", help="Games in each experiment.")] = 1000,
    seed: options.Seed = None,
    convention: Annotated[str, Option(metavar="default|blog", help=CONVENTION_HELP)] = "default",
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

    loaded = options.load_games(names, seats, settings, limits, engine)
    with folder_for("compare", out) as folder, playing(folder) as progress:
        comparison = api.compare(
            loaded,
            games=games,
            seed=seed,
            convention=convention,
            workers=workers,
            out=folder,
            progress=progress,
        )
    report = folder / "index.html"
    if as_json:
        show_json({**comparison.to_json(), "report": str(report)})
    else:
        _show_summary(comparison)
        show(f"\nReport: {report}")
    conclude(comparison.outcomes)


def _show_summary(comparison: Comparison) -> None:
    from cardsim.measures.catalogue import MEASURES

    rows = [["game", "seats", *(measure.name.replace("_", " ") for measure in MEASURES)]]
    notes = []
    for game in comparison.games:
        values = [game.measures[measure.name] for measure in MEASURES]
        rows.append([game.label, str(game.seats), *(figure(value.value) for value in values)])
        spans = [f"{figure(v.low)}..{figure(v.high)}" if v.low is not None else "" for v in values]
        if any(spans):
            rows.append(["", "", *spans])
        reasons = dict.fromkeys(value.reason for value in values if value.value is None)
        notes += [f"n/a for {game.label}: {reason}" for reason in reasons]
    show_table(rows, labels=1)
    show(
        f"\nBelow each value is its 95% interval. {counted(comparison.count, 'game')} an experiment, "
        f"{comparison.convention.name} convention, seed {comparison.seed}."
    )
    for note in notes:
        show(note)
