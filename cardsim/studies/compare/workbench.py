"""What `sweep`, `balance`, `coverage` and `compare --baseline` share."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from cardsim.errors import UsageError
from cardsim.terminal.output import counted, show, show_table, tell

if TYPE_CHECKING:
    from cardsim.engine import Game
    from cardsim.studies.compare.baseline import Sweep

OUT_HELP = (
    "The folder for the page and records; by default a new one under results/. A stored run carries on."
)

Convention = Annotated[str, Option(metavar="default|blog", help="How the measures are computed.")]
Player = Annotated[str | None, Option(metavar="P", help="The thinking player, such as mc:rollouts=100.")]
Out = Annotated[Path | None, Option(metavar="DIR", help=OUT_HELP)]


def parse_vary(assignments: Sequence[str]) -> dict[str, str]:
    axes = {}
    for assignment in assignments:
        name, _, values = map(str.strip, assignment.partition("="))
        if not name or not values:
            raise UsageError(f"--vary takes NAME=VALUES, as in LIMIT=4,5,6 or seats=2..6, not {assignment!r}")
        if name in axes:
            raise UsageError(f"{name} is varied twice")
        axes[name] = values
    return axes


def tell_new_warnings(game: Game, result: Sweep) -> None:
    """Those that only some variants have."""
    warnings = (warning for variant in result.variants for warning in variant.game.warnings)
    for warning in dict.fromkeys(warnings):
        if warning.severity == "warning" and warning not in game.warnings:
            tell(warning)


def show_sweep(result: Sweep) -> None:
    from cardsim.studies.compare.changes import cards

    marks = {"real": "*", "baseline": ""}
    rows = [["", *(variant.label for variant in result.variants)]]
    for quantity, cells in cards(result):
        rows.append([quantity.title, *(cell.value + marks.get(cell.verdict, "").ljust(1) for cell in cells)])
    if any(game.tally.stops for game in result.games):
        tallies = [game.tally for game in result.games]
        rows.append(["Did not end", *(f"{one.stopped:,} of {one.games:,} " for one in tallies)])
    show_table(rows, labels=1)
    show(f"\n* A real change from the baseline, {result.variants[result.baseline].label}.")
    show_changes(result)


def show_changes(result: Sweep) -> None:
    from cardsim.studies.compare.changes import by_variant

    for label, real, others, summary in by_variant(result):
        show(f"\n{label}" if real else f"\n{label}: {summary}")
        for row in real:
            change = f"{row.change}; {row.interval}" if row.interval else f"{row.change} in every game"
            way = "up" if row.rises else "down"
            show(f"  {row.title} {way} from {row.before} to {row.value} ({change})")
        for words, titles in others.items():
            show(f"  {words}: {', '.join(titles)}")
    held = f"The 95% intervals hold for {counted(result.comparisons, 'comparison')} at once. "
    show(
        f"\n{held if result.comparisons else ''}{counted(result.count, 'game')} an experiment, "
        f"{result.convention.name} convention, seed {result.seed}."
    )
