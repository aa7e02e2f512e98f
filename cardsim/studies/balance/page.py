"""The report of a search: the pick against the current setting, and the other settings tried."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from cardsim.report.files import Report, Rows
from cardsim.report.page import templates
from cardsim.studies.balance import trade_offs
from cardsim.studies.balance.parts import PICK, checked_parts
from cardsim.studies.balance.study import Balance, reopen
from cardsim.studies.balance.verdict import balance_verdict
from cardsim.studies.compare.figure_files import save_figures
from cardsim.studies.sweep import page as sweep


def _of_confirmation(table: str) -> Callable[[Balance], Rows]:
    return lambda result: sweep.TABLES[table](result.confirmation)


def _page(result: Balance, folder: Path) -> str:
    template = templates("cardsim.studies.balance", "cardsim.studies.sweep").get_template("balance.html")
    shared = sweep.with_details(result.confirmation, folder, folder, folder / PICK)
    return template.render(
        shared,
        verdict=balance_verdict(result, shared["remedies"]),
        files=REPORT.tables,
        balance=result,
        confirmed=trade_offs.confirmed(result),
        entries=trade_offs.entries(result),
        figures=trade_offs.figures(result),
        titles=[measure.title for measure in trade_offs.columns(result)],
    )


REPORT = Report[Balance](
    tables={"candidates.csv": Balance.candidate_rows}
    | {name: _of_confirmation(name) for name in sweep.TABLES},
    page=_page,
    further_paths=sweep.detail_paths,
    reopen=reopen,
    save_figures=lambda result, folder: save_figures(result.confirmation, folder),
    parts=checked_parts,
)
