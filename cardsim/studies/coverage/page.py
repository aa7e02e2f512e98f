"""The page and the CSV files of `coverage`."""

from __future__ import annotations

from pathlib import Path

from cardsim.report.files import headed
from cardsim.report.frame import _publish
from cardsim.studies.coverage import source
from cardsim.studies.coverage import study as coverage


def write_coverage(result: coverage.Coverage, folder: Path) -> Path:
    return _publish(
        ["cardsim.studies.coverage"],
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


def rebuild_coverage(folder: Path) -> Path:
    return write_coverage(coverage.reopen(folder), folder)
