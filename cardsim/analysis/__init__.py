"""Facts about a checked game that both engines must share in order to agree move for move."""

from __future__ import annotations

from dataclasses import dataclass

from cardsim.analysis.bounds import Bounds
from cardsim.analysis.effects import Effects
from cardsim.analysis.forks import Forks
from cardsim.analysis.order import Order
from cardsim.analysis.piles import Piles
from cardsim.analysis.places import Places
from cardsim.analysis.provenance import Provenance
from cardsim.analysis.scoring import Scoring
from cardsim.analysis.slots import Slots
from cardsim.analysis.steps import Steps
from cardsim.language.tree import Rules, once_per_game


@dataclass(frozen=True)
class Analysis:
    places: Places
    provenance: Provenance
    effects: Effects
    bounds: Bounds
    piles: Piles
    forks: Forks
    order: Order
    steps: Steps
    scoring: Scoring
    slots: Slots

    def is_ordered(self, pile: int) -> bool:
        """Whether the rules read the order of a pile. Any other is kept by card number."""
        return self.piles.names[pile].place in self.order.piles


@once_per_game
def analyse(rules: Rules) -> Analysis:
    """Analyse a game, once. Raises RulesError if it can name too many piles."""
    places = Places(rules)
    provenance = Provenance(rules, places)
    effects = Effects(places, provenance)
    bounds = Bounds(rules, places, provenance)
    piles = Piles(rules, places, bounds)
    forks = Forks(rules, places, provenance)
    order = Order(rules, places, provenance, effects, piles, forks)
    steps = Steps(rules, bounds, forks)
    scoring = Scoring(rules, places, effects, bounds)
    return Analysis(places, provenance, effects, bounds, piles, forks, order, steps, scoring, Slots(places))
