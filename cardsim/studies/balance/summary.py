"""A search for the terminal: the pick, the best of the settings tried, and what else changes."""

from __future__ import annotations

from cardsim.report.text import Summary, Table, counted, paragraphs
from cardsim.studies.balance.study import Balance
from cardsim.studies.balance.trade_offs import columns, confirmed, entries
from cardsim.studies.balance.verdict import balance_verdict
from cardsim.studies.compare.remedies import remedies
from cardsim.studies.compare.summary import changes_summary

MOST_SHOWN = 10


def summary(result: Balance) -> Summary:
    tried, sweep = entries(result), result.confirmation
    yield from paragraphs(balance_verdict(result, remedies(sweep)))
    headings = [("On fresh deals", sweep.role, "pick", "95% interval", ""), ("", *sweep.labels, "", "")]
    yield Table([*headings, *confirmed(result)])
    stopped = any(entry.stopped for entry in tried if not entry.flaw)
    rows = [
        ["In the search", "", *(one.title for one in columns(result)), "games", *["did not end"] * stopped]
    ]
    for place, entry in enumerate(tried):
        if not entry.flaw and (place < MOST_SHOWN or entry.standing or entry.is_baseline):
            counts = [f"{entry.games:,}", *[f"{entry.stopped:,}"] * stopped]
            marks = ", ".join(filter(None, [entry.standing, sweep.role * entry.is_baseline]))
            rows.append([entry.label, marks, *(value for value, _ in entry.cells), *counts])
    yield ""
    yield Table(rows, labels=2)
    if flawed := [entry for entry in tried if entry.flaw]:
        yield f"{counted(len(flawed), 'setting')} ruled out, such as {flawed[0].label}: {flawed[0].flaw}"
    yield from changes_summary(result.confirmation, [one.measure for one in result.targets])
