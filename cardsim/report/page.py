"""Filling the HTML templates."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath

import jinja2

from cardsim._version import __version__
from cardsim.measures.catalogue import MEASURES
from cardsim.measures.wins import win_share
from cardsim.report import words
from cardsim.report.figures import easel
from cardsim.report.panels import panels
from cardsim.report.preface import Preface, preface
from cardsim.studies.comparison import Comparison
from cardsim.studies.experiments import LONE, RANDOM, SKILLED
from cardsim.studies.profile import Profile

_EXPERIMENTS = {RANDOM: "All random", LONE: "One thinking player", SKILLED: "All thinking players"}


def comparison_page(comparison: Comparison, files: Sequence[str]) -> str:
    """One page that needs nothing else. `files` are the tables beside it."""
    with easel() as board:
        figures = [panels(game, board) for game in comparison.games]
    values = [value for game in comparison.games for value in game.measures.values()]
    return (
        _templates()
        .get_template("comparison.html")
        .render(
            comparison=comparison,
            convention=comparison.convention,
            measures=MEASURES,
            decimals=words.decimals_for(values),
            experiments=_EXPERIMENTS,
            figures=figures,
            facts=[_facts(game) for game in comparison.games],
            reasons=list(dict.fromkeys(value.reason for value in values if value.reason)),
            files=files,
            version=__version__,
        )
    )


def _preface(game: Profile) -> Preface:
    return preface(game.name, game.game.rules.source.text)


def _heading(game: Profile) -> str:
    """The game's label, with its name as the rules spell it."""
    return game.label.replace(game.name, _preface(game).title, 1)


def _extremes(games: Sequence[Profile], measure: str) -> list[tuple[str, Profile]]:
    """The games, if any, whose intervals lie wholly above or below all the others."""
    spans = [
        (value.low, value.high, game)
        for game in games
        if (value := game.measures[measure]).low is not None and value.high is not None
    ]
    found: list[tuple[str, Profile]] = []
    for low, high, game in spans:
        others = [span for span in spans if span[2] is not game]
        if others and all(low > other_high for _, other_high, _ in others):
            found.insert(0, ("Highest", game))
        elif others and all(high < other_low for other_low, _, _ in others):
            found.append(("Lowest", game))
    return found


def _facts(game: Profile) -> list[tuple[str, str]]:
    """A few figures that give a game's size and feel, each with what it counts."""
    random, lone, games = game.random, game.lone, game.random.wins.games
    facts = []
    if games:
        facts.append(
            (words.fixed(random.decisions / games, 1).removesuffix(".0"), "decisions in a random game")
        )
    if random.decisions:
        facts.append((words.fixed(random.offered / random.decisions, 1), "options in an average decision"))
    if lone and games and lone.wins.count and game.seats == 1:
        score = lone.score.estimate("")
        facts.append((words.fixed(random.score / games), "average score in random play"))
        facts.append((words.fixed(lone.score.value), f"for a thinking player ({words.interval(score)})"))
    elif lone and lone.wins.count:
        share = win_share(lone.wins)
        bounds = ""
        if share.low is not None and share.high is not None:
            bounds = f" ({100 * share.low:.0f}–\N{WORD JOINER}{words.percent(share.high)})"
        facts.append((words.percent(lone.wins.value), f"of wins go to a lone thinking player{bounds}"))
        shared = 1 - random.wins.firsts[:, 0].sum() / max(games, 1)
        facts.append((words.percent(shared), "of random games end in a shared win"))
    return facts


def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cardsim.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        counted=words.counted,
        heading=_heading,
        preface=_preface,
        extremes=_extremes,
        file_name=lambda path: PurePath(path).name,
        fixed=words.fixed,
        interval=words.interval,
        ordinal=words.ordinal,
        setting=words.setting,
        why_stopped=words.why_stopped,
        # A place along a bar that runs from 0 to 1.
        along=lambda number: round(100 * min(max(number, 0), 1), 1),
    )
    return environment
