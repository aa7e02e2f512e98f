"""The page of games that are held against a baseline."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from cardsim.report.frame import Tables, _publish
from cardsim.studies.compare import baseline as sweep
from cardsim.studies.compare import changes
from cardsim.studies.compare.page import write_comparison
from cardsim.studies.compare.tables import comparison_tables

DETAILS = "details"  # the folder of the variants' full report
MOST_DETAILED = 24  # variants; each takes about a second to draw


def write_sweep(result: sweep.Sweep, folder: Path) -> Path:
    return _publish(
        ["cardsim.studies.compare"],
        folder,
        "sweep.html",
        result.outcomes,
        **_differences(result, folder, folder, {}),
    )


def rebuild_sweep(folder: Path) -> Path:
    return write_sweep(sweep.reopen(folder), folder)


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
