"""A playout counts options without listing them, and must still meet every stop that a listing would."""

import random

import pytest
from support.fast_paths import DISCARD, TABLE, assert_engines_agree, small_game, uses_in_playout
from support.thorough import IS_THOROUGH

from cardsim.compiler import exclusion, headroom
from cardsim.compiler.lower.choices import forks, offers, products
from cardsim.errors import Cause

LAY, DRAW = f"(pick (my-hand) {TABLE})", "(deal 1 (stock) (my-hand))"
NEARLY_FULL = "(all player 'P (set (total 'P) 2147483640))"
LONG_LOOP = "(all (my-hand) 'X (all (stock) 'Y (all (stock) 'Z (set (game sto N) 1))))"


def choice(*statements):
    return f"(choice ({' '.join(statements)}))"


def products_in(rules):
    return uses_in_playout(rules, products.Product, "count")


@pytest.mark.parametrize(
    ("statement", "settings", "ends"),
    [
        (f"(do ({LAY} {LAY} {LAY}))", {"hand": 4}, {Cause.NONE}),  # the hand runs out among the picks
        (
            f"(do ({LAY} (any (A, B) 'N (set (game str S) 'N)) (deal 2 (stock) (my-hand))))",
            {},
            {Cause.NO_CARD},
        ),
        (
            f"(do ({LAY} {LAY}))",
            {"limits": "options=6", "before": "(deal 1 (stock) (hand (2 player)))"},
            {Cause.OPTIONS},
        ),
        (
            f"(any (my-hand) 'C (do ((move 'C (top {TABLE})) {LAY} {LONG_LOOP})))",
            {"limits": "steps=600", "hand": 4, "packs": 2},
            {Cause.STEPS},
        ),
        (
            "(any (range 1 .. 4) 'N (do ((inc (total (me)) 'N) (inc (total (me))))))",
            {"before": NEARLY_FULL},
            {Cause.OVERFLOW},
        ),
        (
            "(any (1, 2, 3, 4, 5) 'R ((has (my-hand) RANK 'R) "
            "(any (other player) 'P (do ((cycle next 'P) (set (game str S) 'R))))))",
            {},
            {Cause.NONE},
        ),
        (
            f"(any (hand (next player)) 'C (do ((move 'C (top (my-hand))) {DRAW})))",
            {"packs": 5},
            {Cause.NONE},
        ),
    ],
    ids=["nested", "no-card", "options", "steps", "overflow", "sieve", "unseen"],
)
def test_a_product_of_forks(statement, settings, ends):
    rules = small_game(choice("(turn pass)", statement), **settings)
    assert products_in(rules) == 1
    assert ends <= assert_engines_agree(rules)


@pytest.mark.parametrize(
    "statement",
    [
        f"(any (my-hand) 'C (do ((move 'C (top {TABLE})) (pick (having (my-hand) SUIT RED) {DISCARD}))))",
        f"(any (my-hand) 'C (do ((move 'C (top {TABLE})) (if (== (suit 'C) RED) {DRAW}))))",
        "(any player 'P (deal 1 (hand 'P) (stock)))",
        f"(any (A, B) 'N (do ((deal 1 (stock) (game vloc 'N)) (deal 1 (game vloc A) {TABLE}))))",
        "(any (range 0 .. 2) 'N (set (total (me)) (// 6 'N)))",
        "(any (range 1 .. 3) 'N (repeat 9 (inc (total (me)) (* 'N 100000000))))",
        f"(any (my-hand) 'C (do ({LAY} (move 'C (top {DISCARD})) {LAY})))",
        f"(any player 'P (move-all (hand 'P) {TABLE}))",
    ],
)
def test_members_that_can_make_a_difference_are_all_tried(statement):
    assert products_in(small_game(choice(statement))) == 0


def test_a_fork_in_a_short_repeat_needs_no_odometer():
    count = "(inc (total (me)) (value RANK 'C))"
    again = f"(any (my-hand) 'C (if (== (suit 'C) RED) (move 'C (top {TABLE})) {count}))"
    rules = small_game(choice("(turn pass)", f"(repeat 2 {again})"))
    assert uses_in_playout(rules, forks, "try_every_path") == 0
    assert_engines_agree(rules, stepped=True)


def test_small_numbers_spare_a_trial_and_large_ones_do_not():
    double = "(do ((inc (total (me)) (total (me))) (inc (total (me)) (+ (total (me)) 1)) (dec (total (me)))))"
    rules = small_game(choice("(inc (total (me)))", double), players=1, turns=32)
    assert uses_in_playout(rules, headroom, "cells_to_watch") == 1
    assert assert_engines_agree(rules) == {Cause.NONE, Cause.OVERFLOW}


def test_picks_share_a_mask_only_if_they_exclude_each_other():
    reds = "(having (my-hand) SUIT RED)"
    rules = small_game(
        choice(
            f"((== (game sto TURNS) 1) {LAY})",
            f"((> (game sto TURNS) 1) (pick {reds} {TABLE}))",
            f"((> (game sto TURNS) 2) {LAY})",
            f"(if (has (my-hand) RANK 1) (pick {reds} {TABLE}) {LAY})",
        ),
        hand=4,
    )
    # The first two are joined, and so are the branches of the `if`, on each side of a dividing test.
    assert uses_in_playout(rules, offers, "replace") == 4
    assert_engines_agree(rules)


@pytest.mark.parametrize(
    ("one", "other", "contradict"),
    [
        (("x", "==", 1), ("x", "==", 2), True),
        (("x", "==", 1), ("y", "==", 2), False),
        (("x", "!=", 1), ("x", "!=", 2), False),
        (("x", ">", 1), ("x", "<", 2), True),
        (("x", ">", 1), ("x", "<", 3), False),
        (("x", "<=", 5), ("x", "<=", 5, False), True),
        (("x", "<", 9), ("x", "<", 2, False), False),
    ],
)
def test_which_demands_contradict(one, other, contradict):
    assert exclusion.contradict([exclusion.Demand(*one)], [exclusion.Demand(*other)]) == contradict


def random_statement(source, depth, cards=(), numbers=(), seats=()):
    """Forks, moves and sums, which often leave the members interchangeable and often just fail to."""

    def inner(**bound):
        return random_statement(
            source, depth - 1, **{"cards": cards, "numbers": numbers, "seats": seats} | bound
        )

    def pile():
        seat = source.choice(["(me)", "(me)", "(next player)", *seats])
        return source.choice([f"(hand {seat})", f"(hand {seat})", "(stock)", TABLE, DISCARD])

    def number():
        printed = [f"(value RANK {card})" for card in cards]
        return source.choice(["1", "2", f"(size {pile()})", "(total (me))", *numbers, *printed])

    name, card = f"'V{depth}", source.choice([f"(top {pile()})", *cards * 3])
    actions = [
        lambda: f"(move {card} (top {pile()}))",
        lambda: f"(move {card} (top {pile()}))",
        lambda: f"(inc (total (me)) {number()})",
        lambda: f"(set (total (me)) {number()})",
        lambda: f"(move-all {pile()} {pile()})",
        lambda: f"(deal {number()} (stock) {pile()})",
        lambda: f"(cycle next {source.choice(['(me)', *seats])})",
    ]
    compounds = [
        lambda: f"(do ({inner()} {inner()}))",
        lambda: f"(do ({inner()} {inner()}))",
        lambda: f"((> {number()} {number()}) {inner()})",
        lambda: f"(if (> {number()} 1) {inner()} {inner()})",
        lambda: f"(any {pile()} {name} {inner(cards=(*cards, name))})",
        lambda: f"(any (my-hand) {name} {inner(cards=(*cards, name))})",
        lambda: f"(any (range 1 .. 3) {name} {inner(numbers=(*numbers, name))})",
        lambda: f"(any (other player) {name} {inner(seats=(*seats, name))})",
    ]
    return source.choice(compounds if depth > source.randrange(2) else actions)()


@pytest.mark.parametrize("seed", range(200 if IS_THOROUGH else 4))
def test_random_choices(seed):
    source = random.Random(seed)
    statements = ["(turn pass)", *(random_statement(source, 3) for _ in range(3))]
    settings = source.choice(
        [{}, {}, {"before": NEARLY_FULL}, {"limits": "options=12"}, {"limits": "steps=60"}]
    )
    table = f"(deal 2 (stock) {TABLE}) (deal 2 (stock) {DISCARD}) {settings.pop('before', '')}"
    assert_engines_agree(small_game(choice(*statements), before=table, packs=2, turns=3, **settings), games=8)
