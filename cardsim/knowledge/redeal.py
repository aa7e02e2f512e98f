"""A world that looks the same to one seat: the cards it cannot see are dealt again."""

from __future__ import annotations

from cardsim.analysis import analyse
from cardsim.core.state import GameState
from cardsim.core.streams import Chance, shuffled
from cardsim.knowledge.belief import Belief
from cardsim.knowledge.portable import Capacities
from cardsim.knowledge.sampler import Sampler
from cardsim.language import tree as t

SAMPLE_ATTEMPTS = 8  # worlds drawn in search of one that has the option, before a rollout fails


class Redeal:
    """The plan is made once for a table and a seat; `deal` then makes any number of worlds from it.

    They agree with the seat's mind, or without one only with what it sees. Every place keeps its back,
    and nothing depends on where the unseen cards really are. A deal depends on the deals before it.
    """

    def __init__(self, rules: t.Rules, state: GameState, seat: int, belief: Belief | None) -> None:
        self._rules, self._facts, self._state = rules, analyse(rules), state
        self._hidden = sorted(pile for pile in state.piles if not self._facts.piles.is_seen(pile, seat))
        self._pools: dict[str, list[int]] = {}
        for card in (card for pile in self._hidden for card in state.piles[pile]):
            self._pools.setdefault(rules.cards[card].back, []).append(card)
        self._sampler = Sampler(Capacities.of(rules)) if belief else None
        if belief and self._sampler and not self._sampler.plan(belief):
            self._sampler = None

    def deal(self, chance: Chance) -> GameState:
        facts, world = self._facts, self._state.copy()
        stocks = {back: iter(cards) for back, cards in self._by_back(chance).items()}
        for pile in self._hidden:
            cards = [next(stocks[self._rules.cards[card].back]) for card in world.piles[pile]]
            ordered = facts.piles.names[pile].place in facts.order.piles
            world.piles[pile] = tuple(cards if ordered else sorted(cards))
        return world

    def _by_back(self, chance: Chance) -> dict[str, list[int]]:
        pools = sorted(self._pools.items())
        if self._sampler and self._sampler.deal(chance):
            dealt = iter(self._sampler.dealt)
            return {back: [next(dealt) for _ in pool] for back, pool in pools}
        return {back: shuffled(pool, chance) for back, pool in pools}
