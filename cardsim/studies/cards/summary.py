"""The cards for the terminal: the verdict, and a row for each card and each option."""

from __future__ import annotations

from collections.abc import Sequence

from cardsim.report.text import Summary, Table, paragraphs, plain
from cardsim.studies.card_worth import words
from cardsim.studies.card_worth.result import Appraisal, Judged
from cardsim.studies.cards.study import Cards


def summary(result: Cards) -> Summary:
    found = result.found
    yield from paragraphs([" ".join(words.verdict(found))])
    for noun, items in ("card", found.cards), ("option", found.options):
        if items:
            yield _table(found, noun, items)
            yield ""
    yield from paragraphs([" ".join([*words.method(found), f"The seed is {result.seed}."])])


def _table(found: Appraisal, noun: str, items: Sequence[Judged]) -> Table:
    columns = words.columns(items)
    rows = [[noun, "", "worth", "95% interval", *(column.title.lower() for column in columns)]]
    for one in items:
        worth = words.signed(found, found.judged(one.worth))
        rows.append([one.title, words.remark(one), *worth, *(column.cell(one) for column in columns)])
    return Table([[row[0], *map(plain, row[1:])] for row in rows], 2)
