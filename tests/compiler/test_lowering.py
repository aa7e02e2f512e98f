"""Every kind of node has exactly one lowering, and one without any is an error."""

import pytest
from support.trees import KINDS_OF_NODE, game

from cardsim.compiler import legality
from cardsim.compiler.layout import Layout
from cardsim.compiler.lower.writer import LOWERINGS, Writer, lowers
from cardsim.jit.ir import Module
from cardsim.language import tree as t
from cardsim.loading import parse_rules


def test_every_form_and_check_has_a_lowering():
    forms = {one for one in KINDS_OF_NODE if issubclass(one, t.Expr | t.Stmt)}
    checks = {one for one in vars(legality).values() if isinstance(one, type) and "declare" in vars(one)}
    assert set(LOWERINGS) == forms - {t.Var} | checks  # a variable is looked up


def test_a_node_does_not_borrow_the_lowering_of_its_base_class():
    class Double(t.Number):
        pass

    function = Module(has_pdep=False).function("test", "*state", "*run", "*scratch")
    writer = Writer(function, Layout(parse_rules(game())))
    with pytest.raises(t.UnknownNode, match="the lowering is of a node Double"):
        writer.value(Double(writer.rules.position, t.Type.INT, 1))


def test_a_second_lowering_is_refused():
    with pytest.raises(TypeError, match="Pass has two lowerings"):
        lowers(t.Pass)(lambda writer, node: None)
