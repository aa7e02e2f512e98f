"""A convenient form is one function, and its mistakes are told as the user wrote them."""

import pytest
from support.trees import action, errors, game, shown

import cardsim
from cardsim.errors import Position, Source
from cardsim.language import templates
from cardsim.language.bundle import SourceBundle
from cardsim.language.expansion import expander
from cardsim.language.expansion.expander import meaning, shorthand
from cardsim.language.limits import Limits
from cardsim.language.syntax import nest, tokenise
from cardsim.loading import check_bundle, parse_rules

X = "(game sto X)"


@pytest.fixture(autouse=True)
def made_up_forms():
    @shorthand("statement", "(either TEST ACTION ACTION)")
    def either(findings, form, test, yes, no):
        return meaning(form, "(let TEST 'T (do (('T YES) ((not 'T) NO))))", TEST=test, YES=yes, NO=no)

    @shorthand("statement", "(unless TEST ACTION ...)")
    def unless(findings, form, test, *actions):
        return meaning(form, "((not TEST) (do (ACTIONS)))", TEST=test, ACTIONS=actions)

    @shorthand("value", "(share NUMBER)")
    def share(findings, form, number):
        return meaning(form, "(// 60 NUMBER)", NUMBER=number)

    @shorthand("statement", "(elsewhere)")
    def elsewhere(findings, form):
        return nest(tokenise(findings.bundle.files[1].text, file=1))[0]

    yield
    for word in "either", "unless", "share", "elsewhere":
        for table in expander.SHORTHANDS, templates.STATEMENTS, templates.EXPRESSIONS:
            table.pop(word, None)


def test_shorthands_become_core_forms_at_any_depth():
    short = action(
        f"(unless (> (share {X}) 1) (inc {X}) (unless (== 1 2) (do ((dec {X}) (turn pass) (turn pass)))))"
    )
    inner = f"((not (== 1 2)) (do ((do ((dec {X} 1) (turn pass) (turn pass))))))"
    assert shown(short) == shown(action(f"((not (> (// 60 {X}) 1)) (do ((inc {X} 1) {inner})))"))


def test_nested_shorthands_do_not_go_through_their_operands_again(monkeypatch):
    seen = []
    monkeypatch.setattr(expander, "RESPELLINGS", [lambda findings, form: seen.append(form.word(2))])
    action(f"(set {X} {'(random ' * 9}(game sto DEEP){')' * 9})")
    assert seen.count("DEEP") == 1


def test_a_shorthands_variable_does_not_hide_the_users():
    outer = action(f"(let 7 'T (either (== 1 1) (set {X} 'T) (turn pass)))")
    assert outer.body.body.body[0].body.value.binding is outer.binding


@pytest.mark.parametrize(
    ("text", "culprit", "message"),
    [
        ("(either 3 (turn pass) (turn pass))", "3", "either needs a test, but 3 is a number; compare it"),
        ("(either (== 1 1) (turn pass))", "(either", "write (either TEST ACTION ACTION)"),
        ("(eihter (== 1 1))", "eihter", "did you mean either?"),
        ("(either (== 1 1) (cycle next 'T) (turn pass))", "'T", "a variable is made by declare"),
        (f"(set {X} (unless (== 1 1) (turn pass)))", "(unless", "(unless ...) is an action, but a value"),
        ("(share 2)", "(share", "(share 2) is a value, but an action"),
        ("(shuffle (share 2))", "(share", "shuffle needs a pile, but (share 2) gives a number"),
        ("(do (unless (== 1 1) (turn pass)))", "(do (unless", "needs parentheses round its list"),
        ("((unless (== 1 1) (turn pass)))", "((unless (== 1 1) (turn pass))))", "remove the outer pair"),
        ("(put points 3 ())", "3", "a variable such as 'X is needed here, not 3"),
    ],
)
def test_a_mistake_is_shown_as_it_was_written(text, culprit, message):
    (error,) = errors(game(text))
    assert game(text).split("\n")[2][error.position.column - 1 :].startswith(culprit)
    assert message in error.message


def test_a_fault_inside_a_shorthand_points_at_the_shorthand():
    with pytest.raises(cardsim.GameStopped) as stopped:
        cardsim.Game(parse_rules(game(f"(set {X}\n (share {X}))")), engine="interpreter").new_state(1)
    assert stopped.value.diagnostic.position == (4, 2)


def test_a_word_cannot_be_short_for_both_a_statement_and_a_value():
    with pytest.raises(ValueError, match="both"):
        shorthand("value", "(unless NUMBER)")(meaning)


def with_second_file(text):
    bundle = SourceBundle(Source("main.rcy", game("(elsewhere)")), (Source("more.rcy", text),))
    return check_bundle(bundle, None, None, Limits())


def test_a_mistake_in_a_further_file_names_that_file():
    with pytest.raises(cardsim.RulesError, match=r"more.rcy:2:4: error: unknown action oops.*\n +\(oops"):
        with_second_file("(do (\n  (oops)))")


@pytest.mark.parametrize("engine", ["native", "interpreter"])
def test_a_fault_in_a_further_file_names_that_file(engine):
    faulty = cardsim.Game(with_second_file(f"\n(set {X} (// 1 {X}))"), engine=engine)
    with pytest.raises(cardsim.GameStopped, match=r"^more.rcy:2:19: error: division by zero"):
        faulty.new_state(1)
    run = cardsim.simulate(faulty, games=1, seed=1, workers=1)
    assert Position.unpacked(run.games["line"][0], run.games["column"][0]) == Position(2, 19, file=1)
    assert any("more.rcy:2:19" in str(finding) for finding in run.findings)
