"""A world that looks the same to one seat: the cards it cannot see are dealt again."""

from __future__ import annotations

from cardsim.interpreter.streams import Chance, shuffled
from cardsim.interpreter.table import Table
from cardsim.language import tree as t
from cardsim.language.analysis import analyse

SAMPLE_ATTEMPTS = 8  # worlds drawn in search of one that has the option, before a rollout fails


def redeal(rules: t.Rules, table: Table, seat: int, chance: Chance) -> Table:
    """Every place keeps its back. The result does not depend on where the unseen cards really are."""
    facts = analyse(rules)
    hidden = sorted(pile for pile in table.piles if not facts.piles.is_seen(pile, seat))
    pool = [card for pile in hidden for card in table.piles[pile]]
    stocks = {
        back: iter(shuffled((card for card in pool if rules.cards[card].back == back), chance))
        for back in sorted({rules.cards[card].back for card in pool})
    }
    world = table.copy()
    for pile in hidden:
        cards = [next(stocks[rules.cards[card].back]) for card in table.piles[pile]]
        ordered = facts.piles.names[pile].place in facts.order.piles
        world.piles[pile] = tuple(cards if ordered else sorted(cards))
    return world
