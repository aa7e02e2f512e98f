"""The checks of a new action follow from its facts. Where they cannot, it gets a trial, or is an error."""

import pytest
from support.trees import game

from cardsim.analysis import analyse
from cardsim.compiler.hazards import Hazards
from cardsim.compiler.legality import NeedCard, as_checks
from cardsim.errors import Cause
from cardsim.language import tree as t
from cardsim.loading import parse_rules

RULES = parse_rules(game("(move (top (game vloc S)) (top (game hloc AWAY)))"))
CARD = RULES.blocks[1].body[0].card
MISSING = {Cause.NO_CARD: t.Missing(CARD)}


def checks_of(faults, *, base=t.Action, acts=True):
    @t.node
    class Flip(base):
        card: t.Expr
        always_acts = acts

        def declare(self):
            return t.Facts(faults=faults)

    checks = as_checks([Flip(CARD.position, CARD)], analyse(RULES), Hazards(RULES), acted=False)
    return checks and [type(check) for check in checks]


def test_the_facts_give_the_checks():
    assert checks_of({}) == [t.Pass]
    assert checks_of(MISSING) == [t.Pass, NeedCard]


def test_an_action_is_tried_if_its_facts_leave_its_outcome_open():
    assert checks_of({**MISSING, Cause.OVERFLOW: t.always}) is None
    assert checks_of({Cause.NO_CARD: t.always}) is None
    assert checks_of(MISSING, acts=False) is None


def test_a_statement_that_is_no_action_is_an_error():
    with pytest.raises(t.UnknownNode, match="checks are of a node Flip"):
        checks_of({}, base=t.Stmt)
