"""Every course that a game can take, through the interpreter with chance of our own making."""

from collections import Counter
from fractions import Fraction

from cardsim.interpreter import control
from cardsim.interpreter.actions import Actor
from cardsim.interpreter.options import list_options
from cardsim.interpreter.table import Table


class Unscripted(Exception):
    """A draw from `count` values is needed beyond the end of the script."""

    def __init__(self, count):
        self.count = count


class Script:
    def __init__(self, draws):
        self.draws = list(draws)

    def draw(self, count):
        if not self.draws:
            raise Unscripted(count)
        return self.draws.pop(0)

    def copy(self):
        return Script(self.draws)


def step(rules, table, key, chance):
    """The next table after an option (None at the start), with its options and, at the end, its scores."""
    actor = Actor(rules, table.copy(), chance)
    assert key is None or control.decide(actor, key)
    if choice := control.advance(actor):
        return actor.table, list_options(actor, choice), None
    return actor.table, [], control.final_scores(actor)


def chance_steps(rules, table, key):
    """Each result of a step, with its probability."""
    scripts = [((), 1)]
    while scripts:
        draws, ways = scripts.pop()
        try:
            yield Fraction(1, ways), step(rules, table, key, Script(draws))
        except Unscripted as more:
            scripts += [((*draws, draw), ways * more.count) for draw in range(more.count)]


def exact_results(rules):
    """The probability of each (scores, number of decisions) when everyone plays at random."""
    results = Counter()
    layer = [(Fraction(1), Table(), [None])]
    while layer:
        weights, tables = Counter(), {}
        for weight, table, keys in layer:
            for key in keys:
                for chance, (after, options, scores) in chance_steps(rules, table, key):
                    share = weight * chance / len(keys)
                    if scores:
                        results[scores, after.decisions] += share
                    else:
                        weights[summary(after)] += share
                        tables[summary(after)] = after, options
        layer = [(weight, *tables[name]) for name, weight in weights.items()]
    return results


def summary(table):
    piles = frozenset((pile, cards) for pile, cards in table.piles.items() if cards)
    return piles, frozenset(table.cells.items()), *map(tuple, (table.frames, table.team_frames, table.block))
