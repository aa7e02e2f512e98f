"""Small games for the compiler's fast paths, and a way to see that one is taken."""

from contextlib import contextmanager
from unittest.mock import patch

from cardsim.compiler.layout import Layout
from cardsim.compiler.modules import module_text
from cardsim.errors import Cause
from support.agreement import batches_differ, play, rules_of

PACK = "(deck (RANK (1, 2, 3, 4, 5)) (SUIT (RED, BLUE, GREEN)))"
VALUES = "(((RANK : 1) 1) ((RANK : 2) 2) ((RANK : 3) 3) ((RANK : 4) 4) ((RANK : 5) 5))"
TABLE, DISCARD = "(game vloc TABLE)", "(game vloc DISCARD)"


def small_game(blocks, *, before="", limits="", pack=PACK, packs=1, players=3, hand=3, turns=5, defines=""):
    """The blocks are a turn. The score tells of the cards and numbers, so that a wrong move shows."""
    return rules_of(
        f""";; limits: {limits}
        (game (dialect 2026) (use standard) {defines}
          (setup (create players {players}) (repeat {packs} (create deck (stock) {pack})))
          (set (game points VALUE) {VALUES})
          (deal-hands {hand})
          {before}
          (stage player (end (== (game sto TURNS) {turns}))
            {blocks}
            (inc (game sto TURNS)))
          (scoring max (+ (sum (my-hand) using (game points VALUE)) (* 50 (size (having (my-hand) SUIT RED)))
                          (* 400 (sum {TABLE} using (game points VALUE))) (% (total (me)) 100000))))"""
    )


def assert_engines_agree(rules, games=24, *, stepped=False):
    """Give the ways in which the games ended."""
    assert batches_differ(rules, ["random"], range(games), keep=False) is None
    assert not stepped or batches_differ(rules, ["random"], range(games), keep=True) is None
    return set(map(Cause, play(rules, "native", ["random"], range(games)).games.cause))


@contextmanager
def spying(owner, name):
    with patch.object(owner, name, autospec=True, side_effect=getattr(owner, name)) as spy:
        yield spy


def uses_in_playout(rules, owner, name):
    """How often writing the playout calls a function of the compiler."""
    with spying(owner, name) as spy:
        module_text("playing", Layout(rules), has_pdep=False)
    return spy.call_count
