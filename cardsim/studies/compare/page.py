"""The pages of a comparison: a summary, and one for each game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from cardsim.measures.experiments import LONE, RANDOM, SEARCH, SKILLED, TRAINED, TREE
from cardsim.measures.footing import SOLUTION
from cardsim.measures.registry import MAIN_MEASURES
from cardsim.records.manifest import folder_name
from cardsim.records.outputs import write_file
from cardsim.report import words
from cardsim.report.canvas import Canvas, house_style
from cardsim.report.files import Report
from cardsim.report.finding import Finding
from cardsim.report.page import templates
from cardsim.report.preface import Preface, preface
from cardsim.runs.outcome import Tally
from cardsim.studies.compare import strength
from cardsim.studies.compare.figures import FIGURES, Figure, figures
from cardsim.studies.compare.findings import findings
from cardsim.studies.compare.level_table import level_tables
from cardsim.studies.compare.notable import TITLES, notable_games
from cardsim.studies.compare.result import Comparison, reopen
from cardsim.studies.compare.standing import Strip, bundled_name, is_comparable, library, standing
from cardsim.studies.compare.tables import TABLES
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.measuring.results import FEWEST_GAMES, NOT_PLAYED

_EXPERIMENTS = {
    RANDOM: "All random",
    LONE: "One thinking player",
    SKILLED: "All thinking players",
    **dict.fromkeys(TRAINED, "All trained networks"),
    **dict.fromkeys(SEARCH, "All searching experts"),
    TREE: "All ismcts",
}
_CHIEF = ("leads", "trend", "seats", "options")  # the figures that the summary shows too


class Sheet(NamedTuple):
    """All that the pages say of one game."""

    game: MeasuredGame
    stem: str  # of its files' names, safe on every file system
    heading: str
    about: Preface
    findings: list[Finding]
    figures: list[Figure]

    @classmethod
    def of(cls, number: int, game: MeasuredGame, board: Canvas) -> Sheet:
        about = preface(game.name, game.game.rules.source.text)
        return cls(
            game, folder_name(number, game.label), heading(game), about, findings(game), figures(game, board)
        )

    @property
    def page(self) -> str:
        return f"{self.stem}.html"

    @property
    def drawn(self) -> dict[str, Figure]:
        return {figure.name: figure for figure in self.figures if figure.picture}

    @property
    def chief(self) -> list[Figure]:
        return [figure for name in _CHIEF for figure in self.figures if figure.name == name]

    @property
    def played(self) -> dict[str, Tally]:
        """By the experiment's title, with the runs of training together, and likewise the skill trace."""
        tallies: dict[str, Tally] = {}
        for name, tally in self.game.tallies.items():
            title = _EXPERIMENTS.get(name, "Skill trace")
            if name in TRAINED and self.game.basis == SOLUTION:
                title = "All playing the solution"
            tallies[title] = tallies.get(title, Tally()) + tally
        return tallies


def report_from(*records: Path) -> Report[Comparison]:
    """The report, with replays from the runs in these folders. By default the run is in the report's own."""
    return Report(tables=TABLES, page=partial(_page, records=records), further_paths=_paths, reopen=reopen)


def _page(comparison: Comparison, folder: Path, records: Sequence[Path]) -> str:
    """Write each game's page, figures and replays, and give the summary. Each page stands alone."""
    shared, environment = _shared(comparison, png=True), _templates()
    replays = shared["replays"] = {}
    for sheet in shared["sheets"]:
        replays[sheet.stem] = list(notable_games(comparison, sheet.game, sheet.stem, records or [folder]))
        for replay in replays[sheet.stem]:
            if replay.page:
                write_file(folder / replay.path, replay.page)
        for figure in sheet.drawn.values():
            write_file(folder / f"figures/{sheet.stem}-{figure.name}.svg", figure.picture.svg)
            write_file(folder / f"figures/{sheet.stem}-{figure.name}.png", figure.picture.png)
        page = environment.get_template("game.html").render(shared, sheet=sheet, game=sheet.game)
        write_file(folder / sheet.page, page)
    return environment.get_template("comparison.html").render(shared, files=TABLES)


def _paths(folder: Path, labels: Sequence[str]) -> Iterator[Path]:
    for number, label in enumerate(labels, 1):
        stem = folder_name(number, label)
        yield folder / f"{stem}.html"
        yield from (folder / f"replays/{stem}-{kind}.html" for kind in TITLES)
        yield from (folder / f"figures/{stem}-{name}.{end}" for name in FIGURES for end in ("svg", "png"))


def notebook_cell(comparison: Comparison) -> str:
    return _templates().get_template("notebook.html").render(_shared(comparison, png=False))


def _shared(comparison: Comparison, *, png: bool) -> dict[str, Any]:
    games = comparison.games
    with house_style():
        board = Canvas(png)
        sheets = [Sheet.of(number, game, board) for number, game in enumerate(games, 1)]
    values = [value for game in games for value in game.measures.values()]
    return {
        "comparison": comparison,
        "convention": comparison.convention,
        "games": games,
        "sheets": sheets,
        "measures": MAIN_MEASURES,
        "further": comparison.further,
        "experiments": _EXPERIMENTS,
        "decimals": words.decimals_for(values),
        "reasons": list(dict.fromkeys(value.reason for value in values if value.reason)),
        "library": library(),
        "comparable": is_comparable(games[0]),
        "strips": {measure.name: Strip.of(measure.name, games) for measure in MAIN_MEASURES},
        "standing": standing,
        "bundled_name": bundled_name,
        "strength": strength,
        "level_tables": level_tables,
        "has_experts": comparison.has_experts,
        "fewest_games": FEWEST_GAMES,
        "no_trace": NOT_PLAYED,
    }


def heading(game: MeasuredGame) -> str:
    """The game's label, with its name as the rules spell it."""
    return game.label.replace(game.name, preface(game.name, game.game.rules.source.text).title, 1)


def _templates() -> jinja2.Environment:
    environment = templates("cardsim.studies.compare")
    environment.filters["heading"] = heading
    return environment


REPORT = report_from()
