"""A solution for the terminal: the values, what they mean, and the play in the most usual situations."""

from __future__ import annotations

from typing import Any

from cardsim.engine.worth import team_of
from cardsim.report.text import Summary, Table, counted, figure
from cardsim.studies.solve.strategy import Situation
from cardsim.studies.solve.study import Solved

_RARE = 0.0005  # a chance that would be printed as 0.0%
_MOST_CLASSES = 3
_MEANINGS = {
    "best": "No play does better than this.",
    "value": "This is the value of the game: each side can make sure of its part, whatever the other does.",
    "equilibrium": (
        "This is one equilibrium: no seat gains by changing its play alone. There may be others with other "
        "values,\nand seats that change their play together may gain."
    ),
}
_UNFINISHED = (
    "The work ran out before the exploitability was low enough, so the values are only approximate.\n"
    "Raising --positions allows more work."
)


def summary(result: Solved) -> Summary:
    found = result.to_json()
    effort = f" in {counted(found['iterations'], 'iteration')}" * bool(found["iterations"])
    yield f"{result.game.name}: {counted(result.game.seats, 'seat')}, played for {found['payoff']}"
    states = counted(result.information_states, "information state")
    yield f"Solved by {found['method']}{effort}, over {states}"
    yield ""
    has_wins = result.win_share[0] is not None
    has_teams = 0 < max(result.game.sides) < result.game.seats - 1
    rows = [["seat", *["team"] * has_teams, "expected score", *["win share"] * has_wins]]
    for seat, (score, share) in enumerate(zip(result.score, result.win_share, strict=True)):
        team = [str(team_of(result.game, seat))] * has_teams
        rows.append([str(seat), *team, figure(score, ".6f"), *[figure(share, ".2%")] * has_wins])
    yield Table(rows, labels=1 + has_teams)
    yield f"\nExploitability: {result.exploitability:.2g}"
    yield _MEANINGS[result.meaning] if found["converged"] else _UNFINISHED
    yield from _strategy(result, found)


def _strategy(result: Solved, found: dict[str, Any]) -> Summary:
    if not result.strategy:
        return
    if alike := found["alike"]:
        classes = "; ".join(map(" = ".join, alike[:_MOST_CLASSES])) + "; and so on" * (
            len(alike) > _MOST_CLASSES
        )
        yield f"\nCards that play alike stand for one another: {classes}."
    seat = None
    for situation in result.strategy:
        if situation.seat != seat:
            yield f"\nSeat {(seat := situation.seat)}"
        yield from _lines(situation)
    if more := found["choices"] - len(result.strategy):
        yield f"\nLeft out: {counted(more, 'rarer situation')}. Use --situations N to see more."


def _lines(situation: Situation) -> Summary:
    yield "  " + ("; ".join(situation.sees) or "No card is in sight.")
    if situation.moves:
        yield "    after " + "; ".join(situation.moves)
    usual = [(option, chance) for option, chance in situation.play if chance >= _RARE] or situation.play
    for option, chance in usual:
        yield f"    {'always' if len(usual) == 1 else format(chance, '6.1%')}  {option}"
