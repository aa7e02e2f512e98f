"""Tracked numbers, the names of stages, and the payoff."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast, get_args

from cardsim.language import tree
from cardsim.language.building import first_draw
from cardsim.language.checker.core import Checker, is_gap
from cardsim.language.findings import Mistake
from cardsim.language.suggestions import did_you_mean
from cardsim.language.syntax import Form, Item
from cardsim.language.templates import statement_form
from cardsim.language.tree import Expr, Stmt, Type

MOST_NAMES = 100


@statement_form("(track NAME NUMBER)")
def track(checker: Checker, form: Form, name: Expr, amount: Expr) -> Stmt:
    if draw := first_draw(amount):
        raise Mistake(
            draw.position,
            "this draws a random number, and track must not change how the game goes; "
            "use scoremax or scoremin for a card's points, or else draw it outside with let",
        )
    return tree.Track(form.position, _fixed(name, "a tracked number", "BLUFFS"), amount, False)


def pass_counts(checker: Checker, parts: Sequence[Item]) -> tuple[list[tree.Track], list[Item]]:
    """The count that an `(each NAME)` among a stage's parts asks for, if there is one, and the others."""
    named = [part for part in parts[:2] if isinstance(part, Form) and part.head == "each"][:1]
    if named and named[0] is not parts[0] and checker.definitions.find("each", None):
        named = []  # a rule of the game's own
    counts = []
    for form in named:
        with checker.recovering():
            if form is not parts[0]:
                raise Mistake(form.position, "the name of a stage comes before its (end TEST); move it up")
            if len(form.items) != 2:
                raise Mistake(form.position, "write (each NAME), such as (each ROUND)")
            name = _fixed(checker.expect(form.items[1], Type.STR, "each"), "a stage", "ROUND")
            counts.append(tree.Track(form.position, name, tree.Number(form.position, Type.INT, 1), True))
    return counts, [part for part in parts if not any(part is form for form in named)]


def tracked_names(checker: Checker, blocks: Sequence[tree.Block]) -> tuple[str, ...]:
    """In the order in which they are first written."""
    firsts: dict[str, tree.Track] = {}
    for one in (node for block in blocks for node in tree.walk(block) if isinstance(node, tree.Track)):
        first = firsts.setdefault(one.name, one)
        if first.is_pass != one.is_pass:
            line = checker.findings.bundle.line_of(first.position)
            what = "the name of the stage" if first.is_pass else "tracked"
            message = f"{one.name} is already {what} on {line}, and a stage counts its own passes"
            checker.findings.error(one.position, f"{message}; rename one of them")
        elif len(firsts) > MOST_NAMES:
            message = f"a game can track at most {MOST_NAMES} numbers, and {one.name} is one more; drop some"
            checker.findings.error(one.position, message)
            break
    return tuple(firsts)


def declared_payoff(checker: Checker, forms: Sequence[Form]) -> tree.Payoff | None:
    found, payoffs = None, get_args(tree.Payoff)
    for form in forms:
        word = form.word(1)
        if word not in payoffs or len(form.items) != 2:
            usage = "write (payoff rank) if the players are after the win, or (payoff score) for the points"
            remedy = "" if word in payoffs else did_you_mean(word.lower(), payoffs)
            checker.findings.error(form.position, usage + remedy)
        elif found:
            line = checker.findings.bundle.line_of(forms[0].position)
            checker.findings.error(form.position, f"the payoff is already declared on {line}; remove one")
        else:
            found = cast(tree.Payoff, word)
    return found


def _fixed(name: Expr, user: str, example: str) -> str:
    if isinstance(name, tree.Name):
        return name.value
    if is_gap(name):
        raise Mistake(name.position)
    raise Mistake(name.position, f"{user} needs a fixed name, such as {example}, and not one found in play")
