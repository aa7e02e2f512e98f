"""An oracle for the analysis of orders: a game must not change when every order is kept after all."""

from collections import Counter

from cardsim.analysis import analyse
from cardsim.core.state import GameState
from cardsim.interpreter.stop import Stop
from cardsim.language import tree
from support.agreement import TooSlow, effort, rules_of
from support.enumeration import step, summary


class FixedChance:
    """A draw depends on nothing but its range, so that skipping a needless shuffle changes no other draw."""

    def draw(self, count):
        return (count * count * 37 + 11) // 7 % count

    def copy(self):
        return self


def with_every_order_read(rules):
    facts = analyse(rules)
    expressions = {node for node in tree.walk(rules) if isinstance(node, tree.Expr)}
    facts.order.piles |= facts.piles.families.keys()
    # The order among runs means nothing, and is defined to follow the numbers of the cards.
    facts.order.cards |= expressions - {node.cards for node in expressions if isinstance(node, tree.Runs)}
    facts.order.groups |= expressions
    return rules


def layers(rules, read, budget):
    """For each number of decisions, how many paths lead to each table. Only piles in `read` show an order.

    It ends early at a fault, since which of several members meets one first does depend on their order.
    """
    names = analyse(rules).piles.names
    found = []
    layer = [(1, GameState(), [None])]
    try:
        with effort(budget):
            while layer:
                paths, tables, outcomes = Counter(), {}, Counter()
                for count, state, keys in layer:
                    for key in keys:
                        after, options, scores = step(rules, state, key, FixedChance())
                        paths[summary(after)] += count
                        tables[summary(after)] = after, options
                        shown = after.copy()
                        for pile, cards in after.piles.items():
                            shown.piles[pile] = cards if names[pile].place in read else tuple(sorted(cards))
                        outcomes[summary(shown), len(options), scores] += count
                found.append(outcomes)
                layer = [(count, *tables[name]) for name, count in paths.items()]
    except (Stop, TooSlow):
        pass
    return found


def compared_layers(text, budget=20_000):
    """Pairs of outcomes, as analysed and with every order kept, as deep as both go."""
    rules = rules_of(text)
    read = analyse(rules).order.piles
    kept = with_every_order_read(rules_of(text))
    return list(zip(layers(rules, read, budget), layers(kept, read, budget), strict=False))
