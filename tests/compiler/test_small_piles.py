"""A pile needs no links if it is proved never to hold two cards."""

import random

import pytest
from support.agreement import play, run_check
from support.fast_paths import DISCARD, assert_engines_agree, small_game
from support.thorough import IS_THOROUGH

from cardsim.compiler.layout import Layout
from cardsim.errors import Cause

MINE = "((me) hloc SPOT)"
LAY = f"(choice ((pick (my-hand) {MINE})))"
FULL = "(all player 'P (== (size ('P hloc SPOT)) 1))"
CLEAR = f"(all player 'P (move (top ('P hloc SPOT)) (top {DISCARD})))"
TAKE_BACK = f"(move (top {MINE}) (top (my-hand)))"


def is_single(rules):
    return any(family.places[0].name == "SPOT" for family in Layout(rules).singles)


@pytest.mark.parametrize(
    ("turn", "proved"),
    [
        (f"{LAY} {TAKE_BACK}", True),
        (f"(stage player (end {FULL}) {LAY}) {CLEAR} (cycle next (previous player))", True),
        (f"(if (is-empty {MINE}) {LAY} {TAKE_BACK})", False),  # the test is bound to a variable
        (f"((is-empty {MINE}) (deal 1 (stock) {MINE})) (choice ((turn pass) {TAKE_BACK}))", True),
        (f"{LAY} {LAY} {TAKE_BACK} {TAKE_BACK}", False),
        (f"{LAY} (choice ((turn pass) {TAKE_BACK}))", False),
        (f"{LAY} (if (has (my-hand) SUIT RED) (end turn)) {TAKE_BACK}", False),
        (f"{LAY} (shuffle {MINE}) {TAKE_BACK}", False),  # a shuffle takes chance even for one card
        (f"(move-all (my-hand) {MINE}) {TAKE_BACK}", False),
        (f"(swap (my-hand) {MINE}) {TAKE_BACK}", False),
        (f"(stage player (end {FULL}) (choice ((turn pass) (pick (my-hand) {MINE})))) {CLEAR}", False),
        (
            f"(stage player (end {FULL}) {LAY} (cycle next (previous player)) "
            f"((has (my-hand) RANK 1) (cycle next (me)))) {CLEAR}",
            False,
        ),
    ],
)
def test_what_is_proved(turn, proved):
    assert is_single(small_game(turn)) == proved


def test_single_cards_are_played_remembered_and_sampled_as_any_others():
    winner = "(owner (max (union (all player 'P ('P hloc SPOT))) using (game points VALUE)))"
    rules = small_game(f"(stage player (end {FULL}) {LAY}) (inc (total {winner})) {CLEAR}", turns=2)
    assert is_single(rules)
    assert_engines_agree(rules)
    assert run_check("steps", rules) is None


def random_block(source, depth):
    def inner():
        return " ".join(random_block(source, depth - 1) for _ in range(source.randint(1, 2)))

    spot = f"({source.choice(['(me)', '(me)', '(me)', '(next player)', '(previous player)'])} hloc SPOT)"
    put, take = f"(deal 1 (stock) {spot})", f"(move (top {spot}) (top (stock)))"
    luck = "(== (random 1 .. 2) 1)"
    plain = [
        f"((is-empty {spot}) {put})",
        f"((not (is-empty {spot})) {take})",
        f"(move-all {spot} (stock))",
        f"{put} (choice ((cycle next (me)) (turn pass))) (move-all {spot} (stock))",
        f"(choice (((is-empty {spot}) {put}) (cycle current next) (cycle next (previous player))))",
        f"(all player 'P (move-all ('P hloc SPOT) (stock))) {put}",
        f"(shuffle (stock)) (if {luck} (end {source.choice(['turn', 'stage'])}))",
        put,
    ]
    if depth and source.random() < 0.4:
        return source.choice(
            [f"(stage player (end {FULL}) (choice ((turn pass))) {inner()})", f"(if {luck} (do ({inner()})))"]
        )
    return source.choice(plain)


@pytest.mark.parametrize("first", range(0, 600 if IS_THOROUGH else 15, 15))
def test_no_proved_pile_ever_holds_two_cards(first):
    proofs = 0
    for source in map(random.Random, range(first, first + 15)):
        blocks = [random_block(source, 2) for _ in range(3)]
        # The game stops as soon as a pile is too full, by a test that the proof cannot read.
        alarm = (
            "(all player 'P ((> (+ 0 (size ('P hloc SPOT))) 1) (set (game sto N) (// 1 (game sto ZERO)))))"
        )
        reads_order = "(set (game str S) (suit (top ((me) hloc SPOT))))"
        rules = small_game(f" {alarm} ".join([*blocks, reads_order]), limits="decisions=30", hand=1)
        if is_single(rules):
            proofs += 1
            assert Cause.DIVISION_BY_ZERO not in play(rules, "interpreter", ["random"], range(4)).games.cause
    assert proofs or first
