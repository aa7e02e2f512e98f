"""The matchups in words, alike for pages and for the terminal."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cardsim.analysis.options import statements_of
from cardsim.language.suggestions import listed
from cardsim.language.tree import Rules
from cardsim.measures.intervals import Value
from cardsim.report.text import counted
from cardsim.report.words import NOTHING, measured, percent, stated
from cardsim.studies.experts import MORE_TRAINING
from cardsim.studies.recipes.result import (
    AS_GOOD,
    BEATEN,
    BETTER,
    NEARLY,
    NO_SKILL,
    UNCLEAR,
    Entrant,
    Matchups,
)

CLAIMS = {
    BETTER: "A simple recipe beats the experts",
    AS_GOOD: "A simple recipe does as well as thinking",
    NEARLY: "A simple recipe does nearly as well as thinking",
    BEATEN: "Thinking beats every simple recipe that was tried",
    UNCLEAR: "It is unclear whether a simple recipe does as well as thinking",
    NO_SKILL: "The experts show no clear gain over random play, so no recipe can stand out",
}


def cell(found: Matchups, value: Value) -> tuple[str, str]:
    return (NOTHING, "") if value.value is None else measured(value, _form(found))


def share(part: float | None) -> str:
    return NOTHING if part is None else percent(part)


def unit(found: Matchups) -> str:
    if found.sides == 1:
        return "Its mean score, turned so that more is better."
    result = "its points ahead of the average" if found.by_points else "its share of the wins"
    even = "0" if found.by_points else percent(1 / found.sides)
    return f"Each row takes every side in turn at a table of the column. A cell is {result}; even is {even}."


def evidence(found: Matchups) -> Iterator[str]:
    """On the best recipe."""
    if not (best := found.best_recipe):
        return
    own, random = (
        stated(value, _form(found)) if value.value is not None else NOTHING
        for value in (best.results[-1], found.random)
    )
    recipe = f"{best.name}, a list of {counted(best.rules, 'rule')},"
    if found.sides == 1:
        experts = cell(found, found.entrants[-1].results[0])[0]
        others = f"{experts} for the {found.experts.words} and {random} for random play"
        yield f"{recipe} scores {own}, against {others}."
    else:
        result = f"ends {own} points from the average" if found.by_points else f"wins {own} of games"
        yield f"Among {found.experts.words}, {recipe} {result}, where random play gets {random}."
    if best.gain.value is not None:
        yield f"That is {stated(best.gain, 'share')} of what they gain over random play."
    if best.rules == 1:
        yield f"Its one rule is {best.text.splitlines()[-1].strip().removesuffix(')')}."
    if found.searched.value is not None:
        where = " at a table of that recipe" * (found.sides > 1)
        yield f"The expert that also searches gets {stated(found.searched, _form(found))}{where}."
    if not found.experts.is_sound:
        yield "These networks lost to an untrained player, so they are no standard." + MORE_TRAINING


def claim(found: Matchups) -> str:
    if not found.verdict:
        return "No recipe could be tried, as no finished game had a choice in it"
    if not found.experts.is_sound:
        return "No recipe can be held against good play"
    return CLAIMS.get(found.verdict, CLAIMS[UNCLEAR])


def circle(found: Matchups) -> str:
    beaten = [*found.cycle[1:], *found.cycle[:1]]
    return listed(f"{one} beats {other}" for one, other in zip(found.cycle, beaten, strict=True))


def verdict(found: Matchups) -> Iterator[str]:
    """A few sentences on whether there is a dominant strategy."""
    yield claim(found) + "."
    yield from evidence(found)
    if found.sides == 1 or not found.recipes:
        return
    yield _mix(
        "On these figures, the mix that no entrant beats is", {one: one.share for one in found.entrants}
    )
    if found.cycle:
        yield f"No strategy dominates, as the wins run in a circle: {circle(found)}."
    elif len(found.entrants) > 2:
        yield "The wins do not clearly run in a circle."


def _mix(words: str, shares: dict[Entrant, float | None]) -> str:
    parts = [f"{percent(part)} {one.name}" for one, part in shares.items() if part and part >= 0.005]
    return f"{words} {listed(parts)}."


def _form(found: Matchups) -> str:
    return "amount" if found.by_points else "share"


def unlabelled(rules: Rules, recipe: Entrant) -> str:
    """Where the options stand that a recipe can name only by number."""
    names = set(re.findall(r"\w+", recipe.text))
    return " ".join(
        f"{one.names[0]} is the option on {rules.bundle.line_of(one.node.position)}."
        for one in statements_of(rules)
        if not one.is_labelled and one.names[0] in names
    )
