"""The measures' names, and what they mean in plain words."""

from __future__ import annotations

from typing import NamedTuple


class Measure(NamedTuple):
    name: str
    title: str
    question: str
    meaning: str
    reading: str


MEASURES = (
    Measure(
        "order",
        "Order",
        "Does skill win?",
        "How much more often one thinking player wins against random players than luck would give.",
        "0 is no better than an even share of the wins, and 1 is winning every game alone. "
        "Where first place is always shared, even perfect play stays well under 1.",
    ),
    Measure(
        "skill_gain",
        "Skill gain",
        "Does skill place higher?",
        "How far that thinking player climbs from a random player's average place toward first.",
        "0 is no better than random play, and 1 is always first. Trust it over Order when games "
        "have partners, ties or a single loser.",
    ),
    Measure(
        "fairness",
        "Fairness",
        "Are the seats equal?",
        "How close the seats come to an even share of the wins when everyone plays at random.",
        "1 is even, and 0 means that a seat never wins or always does. Chance can only pull a fair game "
        "down, so an interval that reaches 1 shows no sign of bias.",
    ),
    Measure(
        "convergence",
        "Convergence",
        "Do the choices narrow?",
        "Whether the number of options shrinks or grows as the game goes on.",
        "0.5 is steady. Above it the options dwindle toward the end, and below it they open up. "
        "Long games crowd toward 0.5, so small differences count.",
    ),
    Measure(
        "spread",
        "Spread",
        "Does a move matter?",
        "How much better a thinking player's best option looks than its worst, in an average decision.",
        "0 means that all options look alike, and 1 that each decision separates first place from last. "
        "Part of it is noise in the estimates, so compare only studies that used the same player.",
    ),
    Measure(
        "drama",
        "Drama",
        "Do winners come from behind?",
        "How far behind the eventual winner seemed to be, at the moments when they were behind.",
        "0 means that the winner never trailed; higher values mean deeper comebacks. "
        "It rises with the number of players.",
    ),
    Measure(
        "security",
        "Security",
        "Does a lead hold?",
        "The share of the game during which the eventual winner already looked like the winner.",
        "Near 1 the result is plain from the start; near 0 it stays open until the last moves.",
    ),
)
