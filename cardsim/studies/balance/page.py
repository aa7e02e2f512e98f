"""The page and the CSV files of `balance`."""

from __future__ import annotations

from pathlib import Path

from cardsim.report.frame import _publish
from cardsim.studies.balance import study as balance
from cardsim.studies.balance import trade_offs
from cardsim.studies.compare.baseline_page import _differences
from cardsim.studies.quantities import QUANTITIES


def write_balance(result: balance.Balance, folder: Path) -> Path:
    return _publish(
        ["cardsim.studies.balance", "cardsim.studies.compare"],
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


def rebuild_balance(folder: Path) -> Path:
    return write_balance(balance.reopen(folder), folder)
