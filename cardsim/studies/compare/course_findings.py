"""How games between thinking players run: the lead, the ending, the choices, and what is unusual."""

from __future__ import annotations

from collections.abc import Iterator

from cardsim.measures.definitions.lengths import lengths
from cardsim.measures.experiments import SKILLED
from cardsim.measures.footing import EXPERT, LEARNED, SOLUTION
from cardsim.measures.intervals import Value
from cardsim.measures.measure import Measure
from cardsim.measures.registry import MAIN_MEASURES
from cardsim.report.finding import FLAW, GRAVE_FLAW, REMARK, Finding
from cardsim.report.grading import graded
from cardsim.report.text import counted
from cardsim.report.words import stated
from cardsim.studies.compare import concerned, examples
from cardsim.studies.compare.standing import bundled_name, is_comparable, standing, surely
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.measuring.results import FEWEST_GAMES

LEAD = "lead"
STAYS_OPEN, WINNERS_LEAD = "The result stays open for much of the game", "Winners lead for most of the game"
_OUTSTANDING = 0.85  # the share of the bundled games that a game must surely pass
_FOREGONE = 0.75  # the Security above which little is left to play for
_ONE_LOSER = 0.9  # the share of games with just one loser, above which the rules mean it so
_RULES_OF = {"fairness": concerned.turn_order, "drama": concerned.scoring, "security": concerned.scoring}


def course_findings(game: MeasuredGame) -> Iterator[Finding]:
    if (duration := game.sum_of(SKILLED, lengths)) and duration.histogram.count >= FEWEST_GAMES:
        for source in _lead, _shared_wins, _choices, _standings:
            yield from source(game)


def has_leads(game: MeasuredGame) -> bool:
    """Whether there are enough lead histories to judge."""
    is_drawn = game.tally.ties == game.tally.finished
    return bool(game.leads and game.leads.trend.games >= FEWEST_GAMES and not is_drawn)


def _lead(game: MeasuredGame) -> Iterator[Finding]:
    if not has_leads(game):
        return
    security, experts = game.measures["security"], game.further.get("expert_security", Value())
    evidence = f"The eventual winner looks set to win at {stated(security, 'share')} of the decisions"
    claim, figure, measure = _lead_claim(security), "leads", "security"
    if experts.value is not None:
        evidence += f" between thinking players, and at {stated(experts, 'share')} between experts"
        if game.basis in (LEARNED, EXPERT, SOLUTION) and _lead_claim(experts):
            claim, figure, measure, security = _lead_claim(experts), "levels", "expert_security", experts
        elif claim:
            claim += " between thinking players"
    if claim:
        low, rules = surely(security)[0], game.game.rules
        severity = graded(FLAW, low - 0.5) if low > _FOREGONE else graded(REMARK, 0.5)
        lines = [*concerned.ending(rules), *concerned.scoring(rules)]
        watch = examples.steady_lead(game) if low > 0.5 else examples.comeback(game)
        yield Finding(claim, f"{evidence}.", figure, True, severity, LEAD, measure, lines, watch)


def _lead_claim(security: Value) -> str:
    low, high = surely(security)
    return WINNERS_LEAD if low > 0.5 else STAYS_OPEN if high < 0.5 else ""


def _shared_wins(game: MeasuredGame) -> Iterator[Finding]:
    draws = game.further["drawishness"]
    if (least := surely(draws)[0]) <= 0.1:
        return
    claim = f"First place is {'usually' if least > 0.5 else 'often'} shared"
    evidence = f"Opponents tie for first in {stated(draws, 'share')} of games between thinking players."
    severity = graded(GRAVE_FLAW if least > 0.5 else FLAW, least)
    if _has_one_loser(game):
        evidence += " Nearly always all but one share it, so the game picks a loser and not a winner."
        severity = graded(REMARK, 0.55)
    lines, watch = concerned.scoring(game.game.rules), examples.shared_win(game)
    yield Finding(claim, evidence, "numbers", True, severity, "shared wins", "drawishness", lines, watch)


def _has_one_loser(game: MeasuredGame) -> bool:
    wins, winners = game.random.side_wins, len(game.sides) - 1
    return bool(winners > 1 and wins.firsts[:, winners - 1].sum() / winners > _ONE_LOSER * wins.games)


def _choices(game: MeasuredGame) -> Iterator[Finding]:
    duration, forced = game.further["duration"], game.further["forced_share"]
    if forced.value is None:
        return
    low, high = surely(forced)
    unit = " decision" + "s" * (duration.value != 1)
    evidence = f"A game with thinking players has {stated(duration, 'amount', unit)}. " + (
        f"Of those, {stated(forced, 'share')} offer just one option." if forced.value else "None was forced."
    )
    if low > 0.5 or high < 0.5:
        claim = f"Most decisions {'are forced' if low > 0.5 else 'offer a real choice'}"
        severity = graded(FLAW, low - 0.5) if low > 0.5 else graded(REMARK, 0.1)
        lines, watch = concerned.decisions(game.game.rules), examples.typical(game)
        yield Finding(claim, evidence, "options", True, severity, "choices", "forced_share", lines, watch)


def _standings(game: MeasuredGame) -> Iterator[Finding]:
    """The one measure, if any, in which it stands furthest out from the bundled games."""
    candidates: list[tuple[float, Measure, str, Value, int, int]] = []
    for measure in MAIN_MEASURES if is_comparable(game) else ():
        value = game.measures[measure.name]
        above, below, among = standing(bundled_name(game, measure.name), value)
        for count, side in (above, "high"), (below, "low"):
            if among and count >= _OUTSTANDING * among:
                candidates.append((count / among, measure, side, value, count, among))
    if candidates:
        _, measure, side, value, count, among = max(candidates, key=lambda candidate: candidate[0])
        evidence = f"At {stated(value)}, it is {side}er than in {count} of {counted(among, 'bundled game')}."
        rules = game.game.rules
        lines = _RULES_OF.get(measure.name, concerned.decisions)(rules)
        watch = (
            examples.comeback(game) if (measure.name, side) == ("drama", "high") else examples.typical(game)
        )
        claim, severity = f"Its {measure.title} is unusually {side}", graded(REMARK, 0.4)
        yield Finding(claim, evidence, "measures", True, severity, "standing", measure.name, lines, watch)
