"""Mistakes in named rules and around decisions, and the limits on writing rules out."""

from itertools import pairwise

import pytest
from support.trees import errors, game, meaning

from cardsim import Game, GameStopped
from cardsim.loading import parse_rules

S = "(game vloc S)"
ASK = "(ask (next player) ((turn pass)))"
NAMES = [f"rule-{first}{second}" for first in "abcdefgh" for second in "abcdefghijklmnopqrstuvwxyz"]


@pytest.mark.parametrize(
    ("declare", "actions", "words"),
    [
        ("(define (f) (g)) (define (g) (f))", "(f)", "f uses g uses f"),
        ("(define (f 'A) (turn pass))", "(f 1 2)", "takes 1 value, not 2; write (f 'A)"),
        ("(define (f) (shuffle 'X))", f"(let {S} 'X (f))", "and its parameters"),
        ("(define (size 'A) 1)", "(turn pass)", "a word of the language"),
        ("(define (f) 1) (define (f) 2)", "(turn pass)", "already defined on line 1"),
        ("(define (f 'A 'A) 1)", "(turn pass)", "the same name"),
        ("(define (deal2) 1)", "(turn pass)", "no digits"),
        ("(define f 1)", "(turn pass)", "(define (NAME 'A 'B) BODY)"),
        ("(define (take-trick) (turn pass))", "(take-trik)", "did you mean take-trick?"),
        ("(define (f) (turn pass) (turn pass))", "(repeat (f) (turn pass))", "a value is needed"),
        ("(define (f 'N) (inc 'N))", "(f 3)", "needs a cell"),
        ("", "(define (f) 1)", "before (setup"),
        ("", "(case 1 (else (turn pass)) (1 (turn pass)))", "the last branch"),
        ("", "(case (size player) (RED (turn pass)))", "two of a kind"),
        ("", "(repeat (case 1 (1 2)) (turn pass))", "(else VALUE)"),
        ("", "(repeat (if (> 1 2) 1 (next player)) (turn pass))", "this if needs a number"),
        ("", "(ask 1 ((turn pass)))", "(NUMBER player)"),
        ("", "(ask (next player) (turn pass))", "write (ask PLAYER (ACTION ...))"),
        ("", f"(together {S} ((turn pass)))", "needs players"),
        ("", f"(choice ((do ({ASK} (any {S} 'C (turn pass))))))", "of its own"),
        (
            "",
            f"(all (filter (partition SUIT {S}) 'G (> (size 'G) 1)) 'G (do ({ASK} (shuffle {S}))))",
            "groups cannot be kept",
        ),
    ],
)
def test_a_mistake(declare, actions, words):
    assert words in errors(game(actions, declare=declare))[0].message


def test_an_error_in_a_rule_shows_each_place():
    [error] = errors(game("(f 3)", declare="(define (f 'A)\n (g 'A))\n (define (g 'B)\n (shuffle 'B))"))
    assert [one.position.line for one in (error, *error.notes)] == [4, 2, 6]
    assert "6:7: note: f is used here" in str(error)


def test_a_fault_in_a_rule_shows_each_place():
    text = game("(f)", declare=f"(define (f)\n (move (top (game vloc T)) (top {S})))")
    with pytest.raises(GameStopped, match=r"(?s)2:2: error: there is no card.*4:7: note: f is used here"):
        Game(parse_rules(text), engine="interpreter").new_state(1)


def test_an_unused_rule_is_pointed_out():
    found = parse_rules(game(declare="(define (idle) (turn pass))")).warnings
    assert any("idle is never used" in one.message for one in found)


def test_a_games_own_name_wins_over_a_later_form():
    text = game(
        "((show 2) (ask 3))", declare="(define (show 'N) (> 'N 1)) (define (ask 'N) (inc (game sto A) 'N))"
    )
    assert meaning(parse_rules(text)) == meaning(parse_rules(game("((> 2 1) (inc (game sto A) 3))")))


def test_a_rule_is_the_same_tree_as_its_body_written_out():
    play = "(any (filter {0} 'C (== (cardatt SUIT 'C) {1})) 'C (move 'C (top {2})))"
    given = "((current player) iloc HAND)", "RED", S
    declare = "(define (play 'HAND 'SUIT 'TO) " + play.format("'HAND", "'SUIT", "'TO") + ")"
    named = game(declare=declare, blocks=f"(choice ((play {' '.join(given)})))")
    assert meaning(parse_rules(named)) == meaning(
        parse_rules(game(blocks=f"(choice ({play.format(*given)}))"))
    )


@pytest.mark.parametrize(
    ("count", "body", "limit"),
    [(40, "({0}) ({0})", "file_size"), (200, "({0})", "nesting"), (60, "(do (({0})))", "nesting")],
)
def test_rules_that_multiply_are_refused_before_they_are_written_out(count, body, limit):
    chain = [f"(define ({name}) {body.format(used)})" for name, used in pairwise(NAMES[:count])]
    text = game(f"({NAMES[0]})", declare=" ".join([*chain, f"(define ({NAMES[count - 1]}) (turn pass))"]))
    assert f"--limit {limit}=N" in errors(text)[0].message


@pytest.mark.parametrize(
    "opening", ["(all (other player) 'P (do ((ask 'P ((turn pass))) ", "(ask (next player) ("]
)
def test_decisions_can_be_nested_deeply(opening):
    text = game(
        opening * 18 + "(turn pass)" + ")" * (opening.count("(") - opening.count(")")) * 18, players="2"
    )
    state = Game(parse_rules(text), engine="interpreter").new_state(1)
    state.playout(1)
    assert state.snapshot.decisions == 18


def test_constants_can_be_chosen():
    declare = "(declare 3 'N) (declare (case 'N (2 7) ((3, 4) (least 5 9)) (else 1)) 'A)"
    declare += " (declare (if (< 'N 3) (X) (Y, Z)) 'B)"
    assert parse_rules(game(declare=declare)).constants == {"N": 3, "A": 5, "B": ("Y", "Z")}
