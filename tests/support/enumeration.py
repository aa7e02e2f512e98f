"""Every course that a game can take, through the interpreter with chance of our own making."""

from collections import Counter
from fractions import Fraction

from cardsim.core.state import GameState
from cardsim.interpreter import control
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.options import list_options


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


def step(rules, state, key, chance):
    """The next table after an option (None at the start), with its options and, at the end, its scores."""
    interpreter = Interpreter(rules, state.copy(), chance)
    assert key is None or control.decide(interpreter, key)
    if choice := control.advance(interpreter):
        return interpreter.state, list_options(interpreter, choice), None
    return interpreter.state, [], control.final_scores(interpreter)


def chance_steps(rules, state, key, openings):
    """Each result of a step, with its probability, if the draws begin with one of the openings."""
    scripts = [(draws, len(openings)) for draws in openings]
    while scripts:
        draws, ways = scripts.pop()
        try:
            yield Fraction(1, ways), step(rules, state, key, Script(draws))
        except Unscripted as more:
            scripts += [((*draws, draw), ways * more.count) for draw in range(more.count)]


def draws_for(order):
    """The draws with which a shuffle of the cards 0 to n - 1 gives this order."""
    cards, draws = list(order), []
    while cards:
        draws.append(cards.index(len(cards) - 1))
        cards[draws[-1]] = cards[-1]
        cards.pop()
    return tuple(reversed(draws))


def exact_results(rules, openings=((),), face=int):
    """The probability of each (scores, number of decisions) when everyone plays at random.

    Two things make a larger game feasible: `openings` are equally likely first draws that stand for all
    of them, and tables are merged if `face` cannot tell their cards apart.
    """
    results = Counter()
    layer = [(Fraction(1), GameState(), [None])]
    while layer:
        weights, tables = Counter(), {}
        for weight, state, keys in layer:
            for key in keys:
                for chance, (after, options, scores) in chance_steps(rules, state, key, openings):
                    share = weight * chance / len(keys)
                    if scores:
                        results[scores, after.decisions] += share
                    else:
                        weights[summary(after, face)] += share
                        tables[summary(after, face)] = after, options
        openings = ((),)
        layer = [(weight, *tables[name]) for name, weight in weights.items()]
    return results


def summary(state, face=int):
    piles = frozenset((pile, *map(face, cards)) for pile, cards in state.piles.items() if cards)
    kept = frozenset(state.slots.items())
    stored = frozenset(state.cells.items()), kept, frozenset(state.picks.items())
    return piles, *stored, *map(tuple, (state.frames, state.team_frames, state.block))
