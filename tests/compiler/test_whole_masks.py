"""The fast paths that work on all the cards of a mask at once, or that move them together."""

import pytest
from support.fast_paths import DISCARD, TABLE, VALUES, assert_engines_agree, small_game, uses_in_playout

from cardsim.compiler.lower import names, shifts
from cardsim.compiler.lower.forms import covers, subsets
from cardsim.compiler.lower.loops import Loops
from cardsim.compiler.storage import Storage
from cardsim.errors import Cause

SUM = "(sum 'S using (game points VALUE))"
SHOWN = f"(score (top {DISCARD}) using (game points VALUE))"
LAY = f"(choice ((turn pass) (pick (my-hand) {TABLE})))"
# Moving the top card makes the order of a pile matter.
ORDER = f"(deal (least 1 (size {TABLE})) {TABLE} (my-hand))"


def noting(*numbers):
    return " ".join(f"(set (total (me)) (% (+ (* 7 (total (me))) {number}) 100000))" for number in numbers)


def taking_subsets(test):
    return f"(choice ((turn pass) (any (filter (subsets (my-hand)) 'S {test}) 'G (move-all 'G {TABLE}))))"


@pytest.mark.parametrize(
    ("test", "settings", "pruned", "ends"),
    [
        (f"(== {SUM} (+ 4 (game sto TURNS)))", {}, True, {Cause.NONE}),
        (
            f"(> 7 (+ {SUM} 1))",
            {"packs": 5, "before": "(set (game points VALUE) (((RANK : 2) 2) ((RANK : 5) 9)))"},
            True,
            {Cause.NONE},
        ),
        (
            f"(and (> (size 'S) 4) (== {SUM} {SHOWN}))",
            {"hand": 4, "before": "((has (my-hand) RANK 1) (deal 1 (stock) (my-hand)))"},
            True,
            {Cause.NONE, Cause.NO_CARD},
        ),
        (f"(> {SUM} 7)", {}, False, None),
        (f"(and (> {SHOWN} 0) (== {SUM} 3))", {}, False, None),
        (
            f"(== {SUM} 3)",
            {"before": "(set (game points VALUE) (((RANK : 1) -1) ((RANK : 2) 4)))"},
            False,
            None,
        ),
    ],
)
def test_subsets_above_a_cap_are_passed_over(test, settings, pruned, ends):
    rules = small_game(taking_subsets(test), **{"hand": 5} | settings)
    assert bool(uses_in_playout(rules, subsets, "filtered")) == pruned
    assert not ends or assert_engines_agree(rules) == ends


def test_groups_are_sought_only_among_cards_that_can_be_in_one():
    by = "(my-hand) using (game points LATE)"
    groups = [f"(tuples 2 {by})", f"(tuples 3 {by})", f"(runs all 2 {by})", f"(runs largest 3 {by})"]
    sizes = noting(*(f"(size {one})" for one in groups))
    lay_down = f"(do ((inc (total (me))) (move-all 'G {TABLE})))"
    pairs = f"(all (partition RANK (my-hand)) 'G ((>= (size 'G) 2) {lay_down}))"
    late = f"(set (game points LATE) {VALUES})"  # the first turn finds the map unset
    rules = small_game(f"{sizes} {late} {pairs} {LAY}", hand=5)
    assert uses_in_playout(rules, shifts, "in_chains") == 5
    assert_engines_agree(rules)


@pytest.mark.parametrize(("limits", "ends"), [("", {Cause.NONE}), ("steps=23176", {Cause.NONE, Cause.STEPS})])
def test_a_cover_that_is_remembered_costs_as_many_steps(limits, ends):
    """A turn of the stage takes all but 100 of those steps."""
    by = "'CARDS using (game points VALUE)"
    melds = f"(define (melded 'CARDS) (size (union (cover {by} with (tuples 2 {by}) (runs all 3 {by})))))"
    asking = noting(*["(melded (my-hand))"] * 2, f"(melded {TABLE})")
    changing = "((== (game sto TURNS) 1) (set (game points VALUE) (((SUIT : RED) 1) ((SUIT : BLUE) 2))))"
    rules = small_game(f"{asking} {changing} {asking} {LAY}", hand=5, defines=melds, limits=limits, turns=3)
    assert uses_in_playout(rules, covers, "_write_function") == 1
    assert assert_engines_agree(rules, games=12) == ends


@pytest.mark.parametrize(
    ("pack", "packs"),
    [
        ("(deck (RANK (1, 2, 3, 4, 5)) (SUIT (RED, BLUE)))", 9),
        ("(deck (RANK (1, 1, 1, 1, 1, 2, 3, 3, 4, 1, 5, 5, 5)) (SUIT (RED, BLUE)))", 1),
    ],
)
def test_copies_sums_and_members(pack, packs):
    numbers = noting(
        f"(size (distinct {TABLE}))",
        "(sum-of RANK (distinct (my-hand)))",
        "(size (filter (my-hand) 'C (not (in 'C (distinct (my-hand))))))",
        f"(if (is-empty (distinct (having {TABLE} RANK 2))) 1 2)",
    )
    take = f"(choice ((turn pass) (pick (distinct {TABLE}) (my-hand))))"
    rules = small_game(f"{numbers} {take}", before=f"(deal 12 (stock) {TABLE})", pack=pack, packs=packs)
    assert uses_in_playout(rules, names, "printed_total") == 1
    assert_engines_agree(rules, stepped=True)


def test_filters_of_a_few_members():
    rich = "(filter (other player) 'P (has (hand 'P) SUIT RED))"
    both = f"(filter {rich} 'Q (has (hand 'Q) RANK 1))"
    wide = "(filter (range 1 .. 64) 'N (== (% 'N 9) (size (my-hand))))"
    numbers = noting(
        f"(size {both})",
        f"(if (in (size {rich}) (range 1 .. 2)) 1 0)",
        "(if (in (next player) (other player)) 1 0)",
    )
    forks = f"(any {both} 'R (cycle next 'R)) (any {wide} 'M (inc (total (me)) 'M))"
    turn = f"(choice ({forks} (pick (my-hand) {TABLE})))"
    rules = small_game(f"{numbers} {turn}", players=4)
    assert uses_in_playout(rules, Loops, "chosen")
    assert_engines_agree(rules, stepped=True)


@pytest.mark.parametrize("packs", [1, 5])
def test_cards_that_move_together_keep_their_order(packs):
    moves = [
        f"(move-all (having (my-hand) SUIT RED) {TABLE})",
        "(move-all (having (my-hand) SUIT BLUE) (my-hand))",
        f"(repeat all (move (bottom (having {TABLE} SUIT RED)) (bottom (my-hand))))",
        f"(move-all (union {TABLE} (having (my-hand) RANK 1)) (hand (next player)))",
        f"(move-all (union (my-hand) {TABLE}) {TABLE})",
        "(swap (my-hand) (hand (next player)))",
        "(swap (my-hand) (my-hand))",
        f"(do ((move-all {TABLE} (stock)) (shuffle (stock)) (deal 1 (stock) {TABLE})))",
    ]
    ends = noting("(value RANK (top (my-hand)))", "(value RANK (bottom (my-hand)))")
    rules = small_game(f"(choice ({' '.join(moves)})) {ends} {ORDER}", packs=packs, turns=9)
    assert uses_in_playout(rules, Storage, "swap")
    assert_engines_agree(rules)
