"""A search for the terminal: the pick, the best of the settings tried, and what else changes."""

from __future__ import annotations

from cardsim.report.text import Summary, Table, counted
from cardsim.studies.balance.study import Balance
from cardsim.studies.balance.trade_offs import confirmed, entries
from cardsim.studies.compare.summary import changes_summary

MOST_SHOWN = 10


def summary(result: Balance) -> Summary:
    tried = entries(result)
    yield f"Pick: {tried[0].label}, of {counted(len(tried), 'setting')} tried among {result.space:,}\n"
    yield Table([("On fresh deals", "as it stands", "pick", "95% interval", ""), *confirmed(result)])
    stopped = any(entry.stopped for entry in tried if not entry.flaw)
    rows = [["In the search", "", *result.shown, "games", *["did not end"] * stopped]]
    for place, entry in enumerate(tried):
        if not entry.flaw and (place < MOST_SHOWN or entry.standing):
            counts = [f"{entry.games:,}", *[f"{entry.stopped:,}"] * stopped]
            rows.append([entry.label, entry.standing, *(value for value, _ in entry.cells), *counts])
    yield ""
    yield Table(rows, labels=2)
    if flawed := [entry for entry in tried if entry.flaw]:
        yield f"{counted(len(flawed), 'setting')} ruled out, such as {flawed[0].label}: {flawed[0].flaw}"
    yield from changes_summary(result.confirmation)
