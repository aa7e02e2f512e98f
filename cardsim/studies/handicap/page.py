"""The page and the table of a handicap study."""

from __future__ import annotations

from pathlib import Path

from cardsim.report.canvas import BLUE, WINNER, Canvas, Picture, house_style
from cardsim.report.files import Report, headed
from cardsim.report.page import about, templates
from cardsim.report.scales import Scale, round_numbers
from cardsim.report.words import fixed, percent
from cardsim.runs.outcome import Tally
from cardsim.studies.handicap.result import Handicap, odds
from cardsim.studies.handicap.study import reopen

TABLE = "handicap.csv"


def _page(found: Handicap, folder: Path) -> str:
    plan = found.outcomes[0].plan
    with house_style():
        figure = _figure(found)
    template = templates("cardsim.studies.handicap").get_template("handicap.html")
    return template.render(
        about(plan.game, varied=[found.terms.name]),
        found=found,
        terms=found.terms,
        plan=plan,
        tally=sum((outcome.tally for outcome in found.outcomes), Tally()),
        figure=figure,
        odds=odds,
        table=TABLE,
    )


def _figure(found: Handicap) -> Picture:
    first, last = found.trials[0].value, found.trials[-1].value
    marked = {tick: fixed(tick, 0) for tick in round_numbers(first, last, whole=True)}
    margin, canvas = 0.04 * (last - first or 1), Canvas(png=False)
    canvas.axes(
        Scale(first - margin, last + margin, "Value of the setting", marked),
        Scale(-0.02, 1.02, "Stronger player's wins", {tick / 4: percent(tick / 4) for tick in range(5)}),
    )
    canvas.reference(found.terms.target, "target")
    for trials, colour, size in (found.trials, BLUE, 3), ([found.confirmation], WINNER, 6):
        if drawn := [trial for trial in trials if trial and trial.finished]:
            x, y = [trial.value for trial in drawn], [trial.win_share for trial in drawn]
            spans = [[(trial.value, trial.low), (trial.value, trial.high)] for trial in drawn]
            canvas.lines([list(zip(x, y, strict=True)), *spans], color=colour, linewidth=1.2)
            canvas.dots(x, y, color=colour, markersize=size)
    return canvas.finish()


REPORT = Report[Handicap](tables={TABLE: lambda found: headed(found.rows)}, page=_page, reopen=reopen)
