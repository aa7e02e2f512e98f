"""The scoring, with its tie-breaks and its winning score."""

from __future__ import annotations

from typing import NamedTuple

from cardsim.language import tree
from cardsim.language.checker.core import Checker
from cardsim.language.syntax import Form, head_of
from cardsim.language.tree import Type

_ENDS, _ADDITIONS = ("max", "min"), ("then", "win")


class Scoring(NamedTuple):
    higher_wins: bool
    score: tree.Expr
    tie_breaks: tuple[tree.TieBreak, ...]
    winning_score: int | None


def check_scoring(checker: Checker, form: Form) -> Scoring | None:
    error = checker.findings.error
    additions = [part for part in form.items[3:] if isinstance(part, Form) and part.head in _ADDITIONS]
    first = head_of(form.items[2]) if form.items[2:] else ""
    lacks_score = first in _ADDITIONS and not checker.definitions.find(first, None)
    if form.word(1) not in _ENDS or len(form.items) != 3 + len(additions) or lacks_score:
        usage = "write (scoring max NUMBER) if the highest score wins, or (scoring min NUMBER)"
        error(form.position, usage + "; a tie-break follows as (then max NUMBER)" * (len(form.items) > 3))
        return None
    score = checker.expect(form.items[2], Type.INT, "scoring")
    tie_breaks, wins = [], []
    for part in additions:
        if part.head == "win":
            wins.append(_winning_score(checker, part))
            if wins[1:]:
                error(part.position, "the scoring already says what wins; remove one (win NUMBER)")
        elif part.word(1) in _ENDS and len(part.items) == 3:
            value = checker.expect(part.items[2], Type.INT, "a tie-break")
            tie_breaks.append(tree.TieBreak(part.position, part.word(1) == "max", value))
        else:
            usage = "write (then max NUMBER) if the highest number wins a tie, or (then min NUMBER)"
            error(part.position, f"{usage}; several tie-breaks stand one after another")
    return Scoring(form.word(1) == "max", score, tuple(tie_breaks), wins[0] if wins else None)


def _winning_score(checker: Checker, form: Form) -> int | None:
    score = checker.expect(form.items[1], Type.INT, "win") if len(form.items) == 2 else None
    if isinstance(score, tree.Number):
        return score.value
    checker.findings.error(form.position, "write (win NUMBER), with a plain number or a declared constant")
    return None
