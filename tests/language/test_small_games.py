"""Small games in the newer forms, each with the cells that it must end with."""

import pytest
from support.trees import errors

import cardsim
from cardsim.analysis import analyse
from cardsim.loading import parse_rules

MINE, N, M = "((current player) sto X)", "(game sto N)", "(game sto M)"
ROW, DOWN = "(game vloc ROW)", "(game hloc DOWN)"
TAKE = f"(do ((inc {MINE} (value RANK 'C)) (move 'C (top (game vloc TAKEN)))))"
ASK = "(ask (1 player) ((turn pass)))"
RED = f"(== (cardatt RANK (top {DOWN})) 1)"


def game(blocks, declare="", setup=""):
    decks = (
        f"(create deck {DOWN} (deck (RANK (1, 2, 3, 4)))) (repeat 2 (create deck {ROW} (deck (RANK (1, 2)))))"
    )
    setup = f"(setup (create players 3) {decks} {setup})"
    return f"(game (dialect 2025) {declare} {setup} {blocks} (scoring max {MINE}))"


def scores(text, choices=()):
    state = cardsim.Game(parse_rules(text), engine="interpreter").new_state(1)
    for choice in choices:
        state.apply(choice)
    while not state.is_over:
        state.apply(0)
    return state.scores


@pytest.mark.parametrize(
    ("blocks", "choices", "expected"),
    [
        (f"(together player ((any {DOWN} 'C {TAKE})))", (0, 1, 2), [1, 2, 3]),
        (f"(together player ((any {DOWN} 'C {TAKE})))", (1, 1, 3), [2, 0, 4]),
        (f"(together player ((any (distinct {ROW}) 'C {TAKE})))", (0, 0, 0), [1, 1, 0]),
        (f"(together player ((if (== {N} 0) (do ((inc {N}) (inc {MINE}))) (inc {MINE} 10))))", (), [1, 1, 1]),
        (
            f"(set {M} 3) (together player ((any (range 1 .. {M}) 'K (do ((dec {M}) (inc {MINE} 'K))))))",
            (2, 2, 2),
            [3, 3, 3],
        ),
        (
            f"(stage player (end (> {M} 1)) (inc {M}) (all player 'Q (restore 'Q))"
            f" (stage player (end (== 1 2)) (eliminate (current player)) (inc {MINE})))",
            (),
            [2, 2, 2],
        ),
        (f"(together player (((> (size {ROW}) 2) (let (top {ROW}) 'C {TAKE}))))", (), [2, 1, 0]),
        (f"(together player ((any (top 4 {ROW}) 'C {TAKE})))", (0, 1, 2), [1, 2, 1]),
        (f"(all (partition RANK {ROW}) 'G (ask (1 player) ((any 'G 'C {TAKE}))))", (), [0, 3, 0]),
        (
            f"(repeat (size (filter {DOWN} 'C (> (value RANK 'C) 2))) (choice ((any {ROW} 'C {TAKE}))))",
            (),
            [3, 0, 0],
        ),
        (
            f"(set {M} -1) (set {MINE} (+ (if (in {M} (0, -1)) 1 0) (case {M} ((-1, 2) 10) (else 0))))",
            (),
            [11, 0, 0],
        ),
        (f"(inc (if (== {N} 0) ((1 player) sto X) ((2 player) sto Y)) 4)", (), [0, 4, 0]),
        (f"(set (game str Q) (if (== {N} 0) 2 3)) ((== (game str Q) 2) (inc {MINE}))", (), [1, 0, 0]),
    ],
)
def test_blocks(blocks, choices, expected):
    assert scores(game(blocks), choices) == expected


@pytest.mark.parametrize(
    ("declare", "blocks", "expected"),
    [
        (
            f"(define (count 'R) (size (filter {ROW} 'C (== (cardatt RANK 'C) 'R))))",
            f"(set {MINE} (count 2))",
            2,
        ),
        ("(define (cell 'A) (('A player) sto (if (== 'A 0) X Y)))", f"(inc (cell (* {M} 2)) 3)", 3),
        (f"(define (shout 'T 'O) (say 'T) (inc {MINE} (size ('O vloc ROW))))", '(shout "hi" game)', 4),
    ],
)
def test_arguments(declare, blocks, expected):
    assert scores(game(blocks, declare))[0] == expected


def test_a_rule_that_asks_still_sees_the_hand_of_the_player_it_is_given():
    declare = (
        "(define (act 'P) (any ('P iloc HAND) 'C (do ((move 'C (top ('P vloc T))) (ask 'P ((turn pass)))))))"
    )
    text = game(f"(swap {DOWN} ((0 player) iloc HAND)) (choice ((act (current player))))", declare)
    assert not analyse(parse_rules(text)).forks.blind


def test_a_rule_can_make_a_deck():
    text = game(
        f"(set {MINE} (size {ROW}))",
        "(define (extra 'P) (create deck 'P (deck (RANK (9)))))",
        f"(extra {ROW})",
    )
    assert scores(text)[0] == 5


def test_a_name_from_an_include_wins_over_a_later_form(tmp_path):
    (tmp_path / "more.rcy").write_text(f"(define (offer 'A 'B) (inc {MINE} 'A))")
    (tmp_path / "game.rcy").write_text(game("(offer 2 A)", '(include "more.rcy")'))
    assert cardsim.load(tmp_path / "game.rcy", engine="interpreter").new_state(1).scores == [2, 0, 0]


@pytest.mark.parametrize(
    "branches",
    [
        f"(if {RED} {ASK} (do ({ASK} (inc {N}))))",
        f"(case (cardatt RANK (top {DOWN})) (1 {ASK}) (2 {ASK}))",
        f"({RED} {ASK}) ((not {RED}) {ASK})",
        f'(if {RED} (do ((say "guess") {ASK})) (do ((say "guess") {ASK})))',
        f"(let (top {DOWN}) 'C (if (== (value RANK 'C) 1) {ASK} {ASK}))",
    ],
)
def test_a_question_may_not_give_a_hidden_test_away(branches):
    assert "which branch" in errors(game(branches))[0].message


def test_branches_that_are_told_apart_give_nothing_away():
    told = f'(if {RED} {ASK} (do ((say "no") {ASK})))'
    turned = f"(let (top {DOWN}) 'C (do ((move 'C (top {ROW})) (if (== (value RANK 'C) 1) {ASK} {ASK}))))"
    assert scores(game(f"{told} {turned}")) == [0, 0, 0]


@pytest.mark.parametrize(
    ("blocks", "words"),
    [
        (f"(if (== (random 1) 0) {ASK} {ASK})", "drawn unseen"),
        (f"(together player ((do ((any {DOWN} 'C {TAKE}) (inc {N})))))", "by their place"),
    ],
)
def test_a_warning(blocks, words):
    assert any(words in one.message for one in parse_rules(game(blocks)).warnings)


def test_the_options_do_not_tell_how_a_hidden_if_comes_out():
    view = cardsim.Game(parse_rules(game(f"(choice ((if {RED} (inc {N}) (inc {M}))))")), engine="interpreter")
    assert "M" not in str(view.new_state(1).options[0])


def test_a_draw_that_is_kept_is_pointed_out_unless_it_is_told():
    def is_warned(first):
        rules = parse_rules(game(f"(let (random 7) 'K (do ({first} (ask (1 player) ((inc {N} 'K))))))"))
        return any("known to all" in one.message for one in rules.warnings)

    assert (is_warned(""), is_warned('(say "{}" \'K)')) == (True, False)


def test_a_chain_of_numbers_is_kept_rather_than_worked_out_again():
    lets = "".join(f"(let (+ 'V{n} 'V{n}) 'V{n + 1} (do ((choice ((turn pass))) " for n in range(20))
    assert scores(game(f"(set {M} 1) (let {M} 'V0 {lets}(set {MINE} 'V20){')))' * 20})"))[0] == 2**20


def test_a_wide_sum_is_kept_whole():
    total = f"(+ {' '.join([M] * 300)})"
    assert scores(game(f"(set {M} 1) (let {total} 'V (choice ((set {MINE} 'V))))"))[0] == 300


@pytest.mark.parametrize("seats", [4, 12])
def test_neighbours_pass_over_those_who_are_out(seats):
    out = "(all player 'P ((not (in (pid 'P) (0, 2))) (eliminate 'P)))"
    marks = "(inc ((after (2 player)) sto X)) (inc ((previous player) sto X) 10)"
    assert scores(game(f"{out} {marks}").replace("players 3", f"players {seats}"))[:3] == [1, 0, 10]
