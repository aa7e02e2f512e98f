"""The report of a sweep, and of a comparison with a baseline."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from cardsim.report.files import PAGE, Report, Rows
from cardsim.report.page import about, templates
from cardsim.studies.compare import changes, strength
from cardsim.studies.compare import page as comparison
from cardsim.studies.compare.baseline import DIFFERENCE_COLUMNS, Sweep
from cardsim.studies.compare.remedies import by_topic, remedies
from cardsim.studies.compare.sweep_verdict import sweep_verdict
from cardsim.studies.compare.varied_cards import HEADINGS, varied_cards
from cardsim.studies.sweep.side_table import side_table
from cardsim.studies.sweep.study import reopen

DETAILS = "details"  # the folder of the variants' full report
MOST_DETAILED = 24  # variants; each takes about a second to draw

TABLES: dict[str, Callable[[Sweep], Rows]] = {
    "differences.csv": lambda result: [DIFFERENCE_COLUMNS, *result.difference_rows()],
    "measures.csv": comparison.REPORT.tables["measures.csv"],
}


def with_details(result: Sweep, folder: Path, *records: Path) -> dict[str, Any]:
    """Write the variants' full report from these runs, and give what a page of their differences needs."""
    detailed, found = len(result.variants) <= MOST_DETAILED, remedies(result)
    if detailed:
        by_label = {result.games[result.baseline].label: by_topic(found)}
        comparison.report_from(*records, remedies=by_label).write(result, folder / DETAILS)
    return {
        **about(result.games[result.baseline].game, varied=result.variants[0].settings),
        "outcomes": result.outcomes,
        "sweep": result,
        "cards": changes.cards(result),
        "further_cards": changes.cards(result, further=True),
        "by_variant": changes.by_variant(result),
        "remedies": found,
        "varied_cards": varied_cards(result),
        "card_headings": HEADINGS,
        "strength": strength,
        "shown_as": result.shown_as,
        "details": f"{DETAILS}/{PAGE}" if detailed else None,
    }


def detail_paths(folder: Path, labels: Sequence[str]) -> Iterator[Path]:
    return comparison.REPORT.paths(folder / DETAILS, labels)


def _page(result: Sweep, folder: Path) -> str:
    template = templates("cardsim.studies.sweep").get_template("sweep.html")
    shared = with_details(result, folder, folder)
    verdict = sweep_verdict(result, shared["remedies"])
    return template.render(shared, files=TABLES, verdict=verdict, sides=side_table(result))


REPORT = Report(
    tables=TABLES,
    page=_page,
    further_paths=detail_paths,
    reopen=reopen,
    save_figures=comparison.REPORT.save_figures,
)
