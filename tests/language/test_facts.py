"""A new kind of node is analysed by the facts that it declares, and is an error where it declares none."""

from collections import Counter
from dataclasses import replace

import pytest
from support.trees import KINDS_OF_NODE, game

from cardsim.analysis import analyse
from cardsim.analysis.inference import inferences_of
from cardsim.analysis.visibility import Visibility
from cardsim.compiler.hazards import Hazards
from cardsim.compiler.layout import Layout
from cardsim.errors import Cause
from cardsim.language import tree as t
from cardsim.language.findings import Findings
from cardsim.lints import find_lints
from cardsim.lints.secrets import revealing_options
from cardsim.loading import parse_rules
from cardsim.spaces.actions import literal_actions
from cardsim.studies.coverage import sites

MOVE = "(move (top (game vloc S)) (top (game hloc AWAY)))"


def kind(name, base, facts=None, **fields):
    members = {"__annotations__": fields} | ({"declare": facts} if facts else {})
    return t.node(type(name, (base,), members))


def with_option(text, change):
    """A game with one choice, whose only statement is changed."""
    rules = parse_rules(game(blocks=f"(choice ({text}))"))
    *blocks, choice = rules.blocks
    statement = change(*choice.statements)
    return replace(rules, blocks=(*blocks, replace(choice, statements=(statement,)))), statement


def test_every_kind_of_node_has_its_own_declaration():
    assert [one for one in KINDS_OF_NODE - {t.Rules} if "declare" not in vars(one)] == []


def test_an_action_without_facts_is_an_error():
    rules, _ = with_option(MOVE, lambda move: kind("Burn", t.Action, card=t.Expr)(move.position, move.card))
    with pytest.raises(t.UnknownNode, match="facts are of a node Burn"):
        analyse(rules)


def test_the_analyses_follow_the_facts_of_a_new_action():
    def facts(self):
        return t.Facts(
            writes=[t.Homes(self.card), self.pile],
            shows=[t.Handling("move", self.card, self.pile)],
            faults={Cause.NO_CARD: t.Missing(self.card)},
            targets=[self.pile],
        )

    burn = kind("Burn", t.Action, facts, card=t.Expr, pile=t.Expr)
    rules, action = with_option(MOVE, lambda move: burn(move.position, move.card, move.to.cards))
    analysis, findings = analyse(rules), Findings(rules.bundle)
    assert {place.name for place in analysis.effects.reads(action)} == {"S"}
    assert {place.name for place in analysis.effects.writes(action)} == {"S", "AWAY"}
    assert [transfer.cards for transfer in Visibility(rules).transfers(action)] == [action.card]
    assert Hazards(rules).can_stop(action) and not Hazards(rules).can_stop(action, {action.card})
    find_lints(rules, analysis, findings)
    assert not any("nothing ever puts a card" in found.message for found in findings.in_order())


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("(repeat 1 (turn pass))", "span"),
        ("(all (range 1 .. 2) 'N (turn pass))", "size"),
        ("(any (top 1 (game vloc S)) 'C (turn pass))", "lineage"),
        ("(let A 'N (shuffle (game vloc 'N)))", "lineage"),
    ],
)
def test_a_value_must_declare_what_its_type_calls_for(text, question):
    def change(statement):
        field, old = t.field_names(type(statement))[0], next(t.children(statement))
        return replace(statement, **{field: kind("Odd", t.Expr, lambda _: t.Facts())(old.position, old.type)})

    with pytest.raises(t.UnknownNode, match=f"{question} is of a node Odd"):
        analyse(with_option(text, change)[0])


def test_a_new_way_to_store_a_name_is_an_error():
    rename = kind("Rename", t.Action, lambda self: t.Facts(writes=[self.cell]), cell=t.Cell)
    with pytest.raises(t.UnknownNode, match="stored names"):
        analyse(with_option("(set (game str N) A)", lambda old: rename(old.position, old.cell))[0])


def test_a_new_action_that_may_find_nothing_can_give_away_a_secret():
    burn = kind("Burn", t.Action, lambda self: t.Facts(writes=[t.Homes(self.cards)]), cards=t.Expr)
    burn.always_acts = False
    text = "(let (filter (game hloc AWAY) 'C (== (cardatt RANK 'C) A)) 'V (turn pass))"
    rules, action = with_option(text, lambda let: burn(let.position, let.value))
    assert [lint.node for lint in revealing_options(rules, analyse(rules))] == [action.cards]


@pytest.mark.parametrize(
    "part", ["provenance", "forks", "steps", "inference", "lints", "layout", "actions", "sites"]
)
def test_each_analysis_of_the_flow_refuses_a_new_form_of_control(part, monkeypatch):
    text = "((any (game hloc AWAY) 'C (== 1 1)) (any player 'P (turn pass)))"
    rules, guard = with_option(text, lambda same: same)
    analysis, switches = analyse(rules), sites.Switches(rules)
    monkeypatch.setattr(sites, "Switches", lambda _: switches)  # it would be the first to refuse
    monkeypatch.setattr(sites, "IDLE", ())  # so that what no game has reached is looked into
    object.__setattr__(guard, "__class__", kind("While", t.Stmt, t.Guard.declare, test=t.Expr, body=t.Stmt))
    run = {
        "provenance": lambda: type(analysis.provenance)(rules, analysis.places),
        "forks": lambda: type(analysis.forks)(rules, analysis.places, analysis.provenance),
        "steps": lambda: type(analysis.steps)(rules, analysis.bounds, analysis.forks),
        "inference": lambda: inferences_of(rules),
        "lints": lambda: find_lints(rules, analysis, Findings(rules.bundle)),
        "layout": lambda: Layout(rules),
        "actions": lambda: literal_actions(rules),
        "sites": lambda: sites.sites(rules, Counter(), Counter()),
    }
    with pytest.raises(t.UnknownNode, match="of a node While"):
        run[part]()
