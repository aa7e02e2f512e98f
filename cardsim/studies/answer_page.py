"""The page of a study that answers one question about one game. It is laid out as a comparison's are."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cardsim.engine import Game
from cardsim.report.finding import Finding
from cardsim.report.glossary import Glossary
from cardsim.report.listing import Listings
from cardsim.report.page import Script, about
from cardsim.report.replay import player_hash, replay_player
from cardsim.runs.outcome import Outcome, Tally
from cardsim.studies.compare.cited import Held
from cardsim.studies.compare.page import page_templates
from cardsim.studies.compare.sheet import Findings


def answer_page(
    game: Game,
    question: str,
    *,
    verdict: Iterable[str],
    findings: Iterable[Finding],
    section: tuple[str, str, object],
    facts: Mapping[str, object],
    outcomes: Sequence[Outcome[Any]],
    files: Iterable[str],
) -> str:
    """`section` has the name of a template, its title, and its `content`."""
    (name, title, content), told, script = section, about(game), Script.named("pages.js")
    sheet = Findings("start", told["name"], sorted(findings, key=lambda finding: -finding.severity))
    return (
        page_templates()
        .get_template("answer.html")
        .render(
            question=question,
            verdict=" ".join(verdict),
            sheet=sheet,
            held=Held(sheet),
            section_name=name,
            section_title=title,
            content=content,
            anchors={sheet.anchor(name)},
            game_rules=game.rules,
            facts={**facts, "Players": game.seats, **told["settings"]},
            tally=sum((outcome.tally for outcome in outcomes), Tally()),
            glossary=Glossary(),
            listings=Listings(),
            measure_named={},
            script=script,
            player=replay_player(),
            hashes=[script.hash, player_hash()],
            files=files,
        )
    )
