"""The measures' names, and what they mean in plain words."""

from __future__ import annotations

from typing import Literal, NamedTuple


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
        "0 is no better than an even share of the wins, and 1 is winning every game outright. Partners win "
        "as one side. A game with one side is held against how often random play wins it.",
    ),
    Measure(
        "skill_gain",
        "Skill gain",
        "Does skill place higher?",
        "How far that thinking player climbs from a random player's average place toward first.",
        "0 is no better than random play, and 1 is always first. It says more than Order where games "
        "have ties or a single loser. With one side, 1 is always outscoring random play.",
    ),
    Measure(
        "fairness",
        "Fairness",
        "Are the seats equal?",
        "How close the seats, or teams, come to an even share of the wins when everyone plays at random.",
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
        "It rises with the number of sides.",
    ),
    Measure(
        "security",
        "Security",
        "Does a lead hold?",
        "The share of the game during which the eventual winner already looked like the winner.",
        "Near 1 the result is plain from the start; near 0 it stays open until the last moves.",
    ),
)


class Further(NamedTuple):
    name: str
    title: str
    meaning: str
    form: Literal["number", "share", "amount"] = "number"  # an amount is in decisions, options or points


FURTHER = (
    Further("lead_change", "Lead change", "The share of decisions at which the lead changes hands.", "share"),
    Further(
        "decisiveness",
        "Decisiveness",
        "The share of the game still to play when a winner first stands higher than any loser ever does.",
        "share",
    ),
    Further("decisive_level", "Decisive level", "The highest that any loser ever stands, from 0 to 1."),
    Further("stability", "Stability", "The variance of a player's standing over a game. High is unsteady."),
    Further(
        "clarity_narrowness",
        "Clarity: narrowness",
        "The share of options that stand out near the best. Low means that few do, or none.",
        "share",
    ),
    Further("clarity_variance", "Clarity: variance", "The variance of the values of a decision's options."),
    Further(
        "decision_spread",
        "Decision spread",
        "The gap in expected score between the best and worst option, against the largest gap seen.",
    ),
    Further("completion", "Completion", "Games that reach their end, and are not drawn.", "share"),
    Further("drawishness", "Drawishness", "Games that end with first place shared by opponents.", "share"),
    Further("timeouts", "Time-outs", "Games that reach a limit before their end.", "share"),
    Further("duration", "Duration", "Decisions in a game, forced ones included.", "amount"),
    Further("duration_sd", "Duration: variation", "The standard deviation of that number.", "amount"),
    Further(
        "unforced_duration", "Real choices", "Decisions in a game that offer two options or more.", "amount"
    ),
    Further(
        "unforced_duration_sd", "Real choices: variation", "The standard deviation of that number.", "amount"
    ),
    Further("forced_share", "Forced decisions", "Decisions that offer just one option.", "share"),
    Further("random_duration", "Duration in random play", "Decisions in a game of random players.", "amount"),
    Further("branching", "Branching", "Options in an average decision of random play.", "amount"),
    Further(
        "score_gain",
        "Score gain",
        "A lone thinking player's average score, less a random player's in the same seats.",
        "amount",
    ),
    Further("win_gain", "First-place gain", "Its rate of first places, less that random player's.", "share"),
    Further(
        "skill_trace",
        "Skill trace",
        "Whether twice the thought keeps paying as everyone thinks harder, from 0 (never) to 1.",
    ),
)

FROM_ESTIMATES = (
    *("spread", "drama", "security", "lead_change", "decisiveness", "decisive_level", "stability"),
    *("clarity_narrowness", "clarity_variance", "decision_spread"),
)

# Only a game with one side has these.
BY_SCORE = (
    Further("score", "Score", "The average score when every seat thinks.", "amount"),
    Further("score_sd", "Score: variation", "The standard deviation of that score.", "amount"),
    Further(
        "random_score", "Score in random play", "The average score when every seat plays at random.", "amount"
    ),
    Further("win_rate", "Games won", "Games that are won when every seat thinks.", "share"),
    Further("random_win_rate", "Games won in random play", "Games that random players win.", "share"),
)
