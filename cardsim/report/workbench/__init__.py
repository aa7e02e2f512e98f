"""The pages and CSV files of `sweep`, `balance` and `coverage`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from cardsim._version import __version__
from cardsim.report import write_comparison
from cardsim.report.files import headed, write_csv, write_file
from cardsim.report.preface import preface
from cardsim.report.tables import comparison_tables
from cardsim.report.words import percent
from cardsim.report.workbench import changes, source, trade_offs
from cardsim.runs.outcome import Outcome
from cardsim.runs.writer import settings_of
from cardsim.studies import balance, coverage, sweep
from cardsim.studies.quantities import QUANTITIES

DETAILS = "details"  # the folder of the variants' full report
MOST_DETAILED = 24  # variants; each takes about a second to draw

Tables = Mapping[str, Iterable[Sequence[object]]]


def write_sweep(result: sweep.Sweep, folder: Path) -> Path:
    return _publish(folder, "sweep.html", result.outcomes, **_differences(result, folder, folder, {}))


def write_balance(result: balance.Balance, folder: Path) -> Path:
    return _publish(
        folder,
        "balance.html",
        result.confirmation.outcomes,
        **_differences(
            result.confirmation, folder, folder / balance.PICK, {"candidates.csv": result.candidate_rows()}
        ),
        balance=result,
        confirmed=trade_offs.confirmed(result),
        entries=trade_offs.entries(result),
        figures=trade_offs.figures(result),
        titles=[QUANTITIES[name].title for name in result.shown],
    )


def write_coverage(result: coverage.Coverage, folder: Path) -> Path:
    return _publish(
        folder,
        "coverage.html",
        result.outcomes,
        {
            "sites.csv": headed([site.to_json() for site in result.sites]),
            "cards.csv": headed(result.card_rows()),
        },
        coverage=result,
        lines=source.lines(result),
        left_open=source.left_open(result),
        findings=[note for note in source.notes(result) if note.is_finding],
        holdings=[
            (when, source.HOLDINGS[when], source.telling(effects), source.no_effect(effects))
            for when, effects in result.holdings.items()
        ],
    )


def rebuild_sweep(folder: Path) -> Path:
    return write_sweep(sweep.reopen(folder), folder)


def rebuild_balance(folder: Path) -> Path:
    return write_balance(balance.reopen(folder), folder)


def rebuild_coverage(folder: Path) -> Path:
    return write_coverage(coverage.reopen(folder), folder)


def _differences(result: sweep.Sweep, folder: Path, records: Path, more: Tables) -> dict[str, Any]:
    detailed = len(result.variants) <= MOST_DETAILED
    if detailed:
        write_comparison(result, folder / DETAILS, folder, records)
    tables: Tables = {
        **more,
        "differences.csv": [sweep.DIFFERENCE_COLUMNS, *result.difference_rows()],
        "measures.csv": comparison_tables(result)["measures.csv"],
    }
    return {
        "tables": tables,
        "sweep": result,
        "cards": changes.cards(result),
        "by_variant": changes.by_variant(result),
        "details": f"{DETAILS}/index.html" if detailed else None,
    }


def _publish(
    folder: Path, template: str, outcomes: Sequence[Outcome[Any]], tables: Tables, **context: Any
) -> Path:
    from cardsim.report.page import templates

    for name, rows in tables.items():
        write_csv(folder / name, rows)
    game = (
        context["sweep"].games[context["sweep"].baseline].game
        if "sweep" in context
        else outcomes[0].plan.game
    )
    varied = context["sweep"].variants[0].settings if "sweep" in context else {}
    page = templates().get_template(f"workbench/{template}")
    text = page.render(
        context,
        name=preface(game.name, game.rules.source.text).title,
        settings={name: value for name, value in settings_of(game).items() if name not in varied},
        seats=None if "seats" in varied else game.seats,
        outcomes=outcomes,
        stopped=[outcome for outcome in outcomes if outcome.tally.stops],
        files=list(tables),
        percent=percent,
        version=__version__,
    )
    return write_file(folder / "index.html", text)
