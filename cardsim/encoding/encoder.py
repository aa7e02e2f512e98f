"""A decision as features. The method is in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from collections.abc import Callable

from cardsim.analysis import analyse
from cardsim.core.world import World
from cardsim.encoding.effects import Effects
from cardsim.encoding.features import MOST_FOR_A_SITUATION, MOST_FOR_AN_OPTION, Features
from cardsim.encoding.named import Named
from cardsim.encoding.picks import Picks
from cardsim.encoding.public import CellChanges, PublicNumbers
from cardsim.encoding.relations import Relations
from cardsim.encoding.sight import Sight
from cardsim.encoding.situation import Situation
from cardsim.encoding.vocabulary import Axis, Vocabulary
from cardsim.jit.typed import buffer, count, each
from cardsim.knowledge.observers import Observers
from cardsim.language import tree as t

_MOST_RELATED = 2  # cards of one option


class Encoder:
    """It needs the mover's belief and the onlooker's, both with memory INFER."""

    features: Features
    is_left_out: memoryview  # by option; whoever sets one must clear it again
    _sight: Sight
    _numbers: PublicNumbers
    _situation: Situation
    _named: Named
    _relations: Relations
    _picks: Picks
    _effects: Effects
    _seat_rows: int
    _choice_rows: int

    def __init__(
        self, rules: t.Rules, world: World, observers: Observers, new_world: Callable[[], World]
    ) -> None:
        self.features, self.vocabulary = Features(world.most_options), Vocabulary()
        self.is_left_out = buffer(world.most_options)
        vocabulary, choices = self.vocabulary, analyse(rules).places.every(t.Choice)
        self._seat_rows = vocabulary.add("seat", Axis.alike(range(rules.seats)))
        self._choice_rows = vocabulary.add("choice", Axis.of(range(len(choices))))
        self._sight = sight = Sight(rules, world, new_world(), observers)
        self._numbers = PublicNumbers(rules, sight, vocabulary)
        self._situation = Situation(rules, sight, vocabulary)
        self._named = Named(rules, sight, self._numbers, vocabulary)
        vocabulary.situation_size = vocabulary.size
        self._relations = Relations(sight, self._named, vocabulary)
        self._picks = Picks(rules, sight, self._situation, vocabulary)
        cells = CellChanges(sight, self._numbers, vocabulary)
        self._effects = Effects(rules, cells, self._picks, sight, new_world(), vocabulary)

    def encode(self, with_options: int) -> int:
        """Add a group for the mover's situation, and then one for each option. Give the count of options."""
        sight, features = self._sight, self.features
        sight.look()
        features.open(MOST_FOR_A_SITUATION)
        features.add(self._seat_rows + sight.seat)
        features.add(self._choice_rows + sight.choice)
        self._numbers.describe(features)
        self._situation.describe(features)
        self._named.describe(features)
        features.close()
        if not with_options:
            return 0
        self._relations.prepare()
        encoded = 0
        for option in range(sight.options):
            if self.is_left_out[option]:
                continue
            encoded += 1
            features.open(MOST_FOR_AN_OPTION)
            picked = self._picks.describe(features, option)
            moved = self._effects.describe(features, option)
            cards = picked if picked else moved
            for card in each(cards if count(cards) <= _MOST_RELATED else 0):
                self._relations.describe(features, card)
            features.close()
        return encoded
