"""Every kind of node has exactly one lowering, and one without any is an error."""

import pytest
from support.trees import KINDS_OF_NODE, game

from cardsim.compiler import legality
from cardsim.compiler.layout import Layout
from cardsim.compiler.lower.assembly import Lowering
from cardsim.compiler.lower.dispatch import lowers
from cardsim.jit.ir import Module
from cardsim.language import tree as t
from cardsim.loading import parse_rules


@pytest.fixture
def lowering():
    function = Module(has_pdep=False).function("test", "*state", "*run", "*scratch")
    return Lowering(function, Layout(parse_rules(game())))


def test_every_form_and_check_has_a_lowering(lowering):
    forms = {one for one in KINDS_OF_NODE if issubclass(one, t.Expr | t.Stmt)}
    checks = {one for one in vars(legality).values() if isinstance(one, type) and "declare" in vars(one)}
    assert set(lowering.dispatcher.methods) == forms - {t.Var} | checks  # a variable is looked up


def test_a_node_does_not_borrow_the_lowering_of_its_base_class(lowering):
    class Double(t.Number):
        pass

    position = lowering.context.layout.rules.position
    with pytest.raises(t.UnknownNode, match="the lowering is of a node Double"):
        lowering.expressions.value(Double(position, t.Type.INT, 1))


def test_a_second_lowering_is_refused(lowering):
    class Rival:
        @lowers(t.Pass)
        def nothing(self, node):
            pass

    with pytest.raises(TypeError, match="Pass has two lowerings"):
        lowering.dispatcher.register(Rival())
