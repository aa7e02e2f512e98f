"""The report of a comparison: one file, with the summary and each game's page, replays and rules."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from cardsim.measures.registry import MAIN_MEASURES
from cardsim.records.manifest import folder_name
from cardsim.records.outputs import remove_own
from cardsim.report import words
from cardsim.report.canvas import Canvas, house_style
from cardsim.report.files import Report
from cardsim.report.glossary import Glossary
from cardsim.report.grading import grade_of
from cardsim.report.listing import Listings
from cardsim.report.page import Script, templates
from cardsim.report.replay import player_hash, replay_player
from cardsim.studies.card_worth import words as card_words
from cardsim.studies.compare import strength
from cardsim.studies.compare.cited import NOTABLE, Replays, Runs
from cardsim.studies.compare.figure_files import figure_paths, save_figures
from cardsim.studies.compare.result import Comparison
from cardsim.studies.compare.sheet import EXPERIMENTS, SECTIONS, Sheet
from cardsim.studies.compare.standing import Strip, bundled_name, is_comparable, library, standing
from cardsim.studies.compare.stored_sweeps import reopen
from cardsim.studies.compare.tables import TABLES
from cardsim.studies.compare.verdict import Judged, verdict
from cardsim.studies.measuring.results import FEWEST_GAMES
from cardsim.studies.recipes import words as recipe_words

# A sentence to show under a finding, by the game's label and then by the finding's topic.
Remedies = Mapping[str, Mapping[str, str]]

_ID = re.compile(r' id="([^"]*)"')  # text is escaped, so only a tag can match


def report_from(*records: Path, remedies: Remedies | None = None) -> Report[Comparison]:
    """The report, with replays from the runs in these folders. By default the run is in the report's own."""
    page = partial(_page, records=records, remedies=remedies or {})
    return Report(tables=TABLES, page=page, reopen=reopen, save_figures=save_figures)


def _page(comparison: Comparison, folder: Path, records: Sequence[Path], remedies: Remedies) -> str:
    environment, runs = page_templates(), Runs(records or [folder])
    remedies = remedies or comparison.remedies
    with house_style():
        shared = _shared(comparison)
        shared.update(glossary=Glossary(), listings=Listings(), remedies=remedies)
        shared["replays"] = {sheet.stem: Replays(sheet, runs) for sheet in shared["sheets"]}
        pages = [_game_page(environment, shared, sheet) for sheet in shared["sheets"]]
    scripts = [Script.named("sort.js"), Script.named("pages.js")]
    text = environment.get_template("comparison.html").render(
        shared,
        pages=pages,
        scripts=scripts,
        player=replay_player(),
        hashes=[*(script.hash for script in scripts), player_hash()],
        files=TABLES,
    )
    remove_own(folder, _superseded(folder, [game.label for game in comparison.games]))
    return text


def _game_page(environment: jinja2.Environment, shared: dict[str, Any], sheet: Sheet) -> Markup:
    """The sections are written first, so that a finding links only to what is there."""
    context = shared | {"sheet": sheet, "game": sheet.game, "game_rules": sheet.game.game.rules}
    sections = {
        section: Markup(environment.get_template(f"{section.name}.html").render(context, content=content))
        for section in SECTIONS
        if (content := section.content(sheet.game)) is not None
    }
    anchors = {sheet.anchor(section.name) for section in sections}.union(*map(_ID.findall, sections.values()))
    return Markup(environment.get_template("game.html").render(context, sections=sections, anchors=anchors))


def _superseded(folder: Path, labels: Sequence[str]) -> Iterator[Path]:
    """What an earlier report may have left, and could now contradict this one."""
    yield from figure_paths(folder, labels)
    for number, label in enumerate(labels, 1):
        stem = folder_name(number, label)
        yield folder / f"{stem}.html"
        yield from (folder / f"replays/{stem}-{kind}.html" for kind in NOTABLE)


def notebook_cell(comparison: Comparison) -> str:
    with house_style():
        return page_templates().get_template("notebook.html").render(_shared(comparison))


def _shared(comparison: Comparison) -> dict[str, Any]:
    games, measures, canvas = comparison.games, comparison.listed, Canvas(png=False)
    sheets = [Sheet.of(number, game, measures, canvas) for number, game in enumerate(games, 1)]
    sheets = [replace(one, heading=comparison.shown_as.get(one.game.label, one.heading)) for one in sheets]
    values = [value for game in games for value in game.measures.values()]
    return {
        "comparison": comparison,
        "convention": comparison.convention,
        "games": games,
        "sheets": sheets,
        "sheet_of": {sheet.game.label: sheet for sheet in sheets},
        "verdict": verdict([Judged(sheet.game, sheet.findings) for sheet in sheets]),
        "measures": measures,
        "measure_named": {measure.name: measure for measure in measures},
        "silent": set.intersection(*({*sheet.silent} for sheet in sheets)),
        "experiments": EXPERIMENTS,
        "decimals": words.decimals_for(values),
        "library": library(),
        "comparable": is_comparable(games[0]),
        "strips": {measure.name: Strip.of(measure.name, games) for measure in MAIN_MEASURES},
        "has_experts": comparison.has_experts,
        "fewest_games": FEWEST_GAMES,
    }


def page_templates() -> jinja2.Environment:
    environment = templates(*(f"cardsim.studies.{name}" for name in ("compare", "card_worth", "recipes")))
    environment.globals.update(
        bundled_name=bundled_name,
        card_words=card_words,
        grade_of=grade_of,
        recipe_words=recipe_words,
        standing=standing,
        strength=strength,
    )
    return environment


REPORT = report_from()
