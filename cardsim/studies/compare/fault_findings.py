"""Signs that the rules are broken: games that do not end, that nobody wins, or that nobody plays."""

from __future__ import annotations

from collections.abc import Iterator

from cardsim.errors import Cause
from cardsim.measures.experiments import RANDOM
from cardsim.report.finding import BROKEN, GRAVE_FLAW, Finding, Watch
from cardsim.report.grading import graded
from cardsim.report.text import counted
from cardsim.report.words import why_stopped
from cardsim.studies.compare import concerned, examples
from cardsim.studies.measuring.measured_game import MeasuredGame

_MOST_STOPS = 3


def fault_findings(game: MeasuredGame) -> Iterator[Finding]:
    """One such game proves it, so these need no interval."""
    tally, rules = game.tally, game.game.rules
    yield from _stopped(game, at_limit=False)
    yield from _stopped(game, at_limit=True)
    played = counted(tally.finished, "finished game")
    if any(game.game.sides) and tally.finished > 1 and tally.ties == tally.finished:
        evidence = f"All {played} ended with all players tied, so the measures say little. Check the scoring."
        lines, watch = concerned.scoring(rules), examples.shared_win(game)
        yield Finding(
            "Nobody ever wins", evidence, "played", True, BROKEN, "ties", "drawishness", lines, watch
        )
    elif tally.finished and tally.without_decisions == tally.finished:
        claim, evidence = "Nobody ever has a decision to make", f"The result of {played} was pure chance."
        lines, watch = concerned.decisions(rules) or concerned.chance(rules), examples.typical(game)
        yield Finding(claim, evidence, "played", True, GRAVE_FLAW, "no decisions", "duration", lines, watch)


def _stopped(game: MeasuredGame, *, at_limit: bool) -> Iterator[Finding]:
    tally, rules = game.tally, game.game.rules
    stops = [stop for stop in tally.stops if stop.cause.is_of_rules and stop.cause.is_limit == at_limit]
    if not stops:
        return
    stops.sort(key=lambda stop: -stop.count)
    count, chief = sum(stop.count for stop in stops), stops[0]
    how_many = "No game ends" if count == tally.games else ""
    claim = how_many or ("Some games do not end" if at_limit else "Some games stop at a fault in the rules")
    evidence = (
        f"Of {counted(tally.games, 'game')}, {count:,} {'reached a limit' if at_limit else 'met a fault'}"
        f"{', most often' * (len(stops) > 1)} at {rules.bundle.line_of(chief.position)}: "
        f"{why_stopped(chief.cause, rules.limits)}."
    )
    lines = [stop.position for stop in stops[:_MOST_STOPS]] + concerned.ending(rules) * at_limit
    severity = graded(GRAVE_FLAW if at_limit and not how_many else BROKEN, count / tally.games)
    # A game that passed a limit is slow to tell, unless it merely went on and its players kept estimates.
    watches = (
        Watch("a game that does not end" if at_limit else "a game run into the fault", name, stop.game)
        for name, each in game.tallies.items()
        for stop in each.stops
        if (stop.cause, stop.position) == (chief.cause, chief.position)
        and (not at_limit or (stop.cause is Cause.DECISIONS and name != RANDOM))
    )
    topic, measure = ("time-outs", "timeouts") if at_limit else ("faults", "completion")
    yield Finding(claim, evidence, "played", True, severity, topic, measure, lines, next(watches, None))
