"""The page and the table of a handicap study."""

from __future__ import annotations

from base64 import b64encode
from os import PathLike
from pathlib import Path

import numpy as np
from matplotlib.ticker import MaxNLocator

from cardsim._version import __version__
from cardsim.report import _write
from cardsim.report.figures import BLUE, WINNER, Easel, easel
from cardsim.report.page import _templates
from cardsim.report.preface import preface
from cardsim.report.tables import csv_text
from cardsim.report.words import fixed, percent
from cardsim.runs.outcome import Tally
from cardsim.runs.store import settings_of
from cardsim.studies.handicap import Handicap, reopen
from cardsim.studies.handicap.result import odds

TABLE = "handicap.csv"


def write_handicap(found: Handicap, folder: str | PathLike[str]) -> Path:
    rows, plan = found.rows, found.outcomes[0].plan
    _write(Path(folder, TABLE), csv_text([list(rows[0]), *(list(row.values()) for row in rows)]))
    with easel():
        svg = _Easel().trials(found) if found.confirmation else ""
    page = (
        _templates()
        .get_template("handicap.html")
        .render(
            found=found,
            terms=found.terms,
            plan=plan,
            name=preface(plan.game.name, plan.game.rules.source.text).title,
            settings={
                name: value for name, value in settings_of(plan.game).items() if name != found.terms.name
            },
            tally=sum((outcome.tally for outcome in found.outcomes), Tally()),
            figure=b64encode(svg.encode()).decode(),
            odds=odds,
            percent=percent,
            table=TABLE,
            version=__version__,
        )
    )
    return _write(Path(folder, "index.html"), page)


def rebuild(folder: Path) -> Path:
    return write_handicap(reopen(folder), folder)


class _Easel(Easel):
    def trials(self, found: Handicap) -> str:
        rows = [row for row in found.rows if row["finished"]]
        for stage, colour, style in ("search", BLUE, ".-"), ("fresh", WINNER, "D"):
            points = [
                [row[key] for key in ("value", "win_share", "low", "high")]
                for row in rows
                if row["stage"] == stage
            ]
            x, share, low, high = np.array(points, float).reshape(-1, 4).T
            self._axes.vlines(x, low, high, color=colour, linewidth=1.2)
            self._axes.plot(x, share, style, color=colour, linewidth=1.2, markersize=5)
        self._reference(found.terms.target, "target")
        first, last = found.trials[0].value, found.trials[-1].value
        ticks = MaxNLocator(6, steps=[1, 2, 5, 10], integer=True).tick_values(first, last + (first == last))
        margin = 0.04 * (last - first or 1)
        marked = {tick: fixed(tick, 0) for tick in ticks if first <= tick <= last}
        self._x(first - margin, last + margin, "Value of the setting", marked)
        self._y(-0.02, 1.02, "Stronger player's wins", {tick / 4: percent(tick / 4) for tick in range(5)})
        return self._finish()
