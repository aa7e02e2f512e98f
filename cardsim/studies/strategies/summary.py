"""The strategies for the terminal: the verdict, the matchups, and each recipe."""

from __future__ import annotations

from cardsim.report.text import Summary, Table, counted, paragraphs, plain
from cardsim.studies.recipes import words
from cardsim.studies.strategies.study import Strategies
from cardsim.terminal.findings import quoted


def summary(result: Strategies) -> Summary:
    found = result.found
    yield from paragraphs([" ".join(words.verdict(found))])
    has_sides = found.sides > 1
    rows = [["", *(one.name for one in found.entrants), "mix"] if has_sides else ["", "score"]]
    for one in found.entrants:
        figures, bounds = zip(*(words.cell(found, value) for value in one.results), strict=True)
        rows += [
            [one.name, *figures, *[words.share(one.share)] * has_sides],
            ["", *bounds, *[""] * has_sides],
        ]
    yield Table([list(map(plain, row)) for row in rows])
    yield ""
    sizes = f"Each has {counted(found.games, 'game')}, with seed {result.seed}."
    yield from paragraphs([f"{words.unit(found)} {sizes} The experts are {found.experts.words}."])
    for one in found.recipes:
        yield one.text
        yield from filter(None, [words.unlabelled(result.game.rules, one)])
        yield f"To seat it: --players {quoted([one.player])}\n"
