"""Every deal and every course of a tiny game, grouped by what one seat has witnessed."""

from collections import defaultdict
from itertools import permutations

from support.beliefs import allows, arrangement, hidden_piles, outlook
from support.peeking import heard, may_see

from cardsim.analysis import analyse
from cardsim.core.state import GameState
from cardsim.core.streams import Stream
from cardsim.interpreter import control
from cardsim.interpreter import events as e
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.options import list_options
from cardsim.knowledge.certainty import possible_cards
from cardsim.knowledge.seating import fresh_belief
from cardsim.knowledge.watching import watch
from cardsim.loading import parse_rules

SEAT = 0
PILES = {
    "'STOCK": "(game hloc STOCK)",
    "'TABLE": "(game vloc TABLE)",
    "'ONE": "((1 player) iloc HAND)",
    "'TWO": "((2 player) iloc HAND)",
    "'FAN": "((0 player) oloc FAN)",
    "'ME": "(0 player)",
}


def spelt_out(text):
    for short, pile in PILES.items():
        text = text.replace(short, pile)
    return text


def tiny(blocks, deal="'ONE 'TWO"):
    """Three seats and four cards. Seat 1 is to move, once each pile of the deal has been dealt a card."""
    dealing = " ".join(f"(move (top 'STOCK) (top {pile}))" for pile in deal.split())
    return spelt_out(f"""
(game (dialect 2025)
 (setup (create players 3) (create deck 'STOCK (deck (COLOR (RED (NAME (A, B))) (BLUE (NAME (C, D)))))))
 (do ((shuffle 'STOCK) {dealing} (cycle current (1 player))))
 (choice ((turn pass)))
 {blocks}
 (choice ((say "last")))
 (scoring max 0))""")


def witnessed(rules, state, event):
    """Which statement ran, and what it tested, is never among it."""
    match event:
        case e.Moved((card, home, _), pile, slot):
            return (
                home,
                pile,
                slot,
                card if may_see(rules, home, SEAT) or may_see(rules, pile, SEAT) else None,
            )
        case e.Shown() | e.Hinted() | e.Said():
            return repr(heard(rules, state, event, SEAT))
        case e.Stored(cell, _, value) | e.Added(cell, _, value):
            return cell, value
        case e.Finished():
            return "end of block"
    return event if isinstance(event, e.Shuffled) else None


def courses(rules, state, keys=(), trace=()):
    """From a decision to the last one."""
    choice = control.current_choice(rules, state)
    if choice is rules.blocks[-1]:
        yield keys, (trace, outlook(rules, state, SEAT)), state
        return
    for key in list_options(Interpreter(rules, state, Stream(0)), choice):
        after, news = state.copy(), [(tuple(state.block), state.seat, state.seat == SEAT and key)]
        interpreter = Interpreter(rules, after, Stream(0))
        interpreter.listener = lambda event, news=news, after=after: news.append(
            witnessed(rules, after, event)
        )
        control.decide(interpreter, key)
        control.advance(interpreter)
        yield from courses(rules, after, (*keys, key), (*trace, *filter(None, news)))


def redeals(rules, state, piles):
    """Every way to exchange the cards of these piles."""
    found = {}
    for cards in permutations(card for pile in piles for card in state.piles[pile]):
        world, rest = state.copy(), list(cards)
        for pile in piles:
            held = [rest.pop() for _ in state.piles[pile]]
            world.piles[pile] = tuple(held if analyse(rules).is_ordered(pile) else sorted(held))
        found[arrangement(world)] = world
    return found


def surplus(text, memory):
    """How many worlds the seat's beliefs allow that its witness rules out, and how many they rule out.

    It fails if a belief rules out a true world, or differs between courses that look alike.
    """
    rules, groups = parse_rules(text), defaultdict(list)
    control.advance(start := Interpreter(rules, GameState(), Stream(0)))
    for dealt in redeals(rules, start.state, list(hidden_piles(rules, start.state, SEAT))).values():
        for keys, look, state in courses(rules, dealt):
            beliefs = [fresh_belief(rules, dealt, seat) for seat in range(rules.seats + 1)]
            watch(rules, dealt.copy(), Stream(0), keys, beliefs, memory)
            assert allows(beliefs[SEAT], rules, state, SEAT), "a true world is ruled out"
            groups[look].append((state, beliefs[SEAT]))
    spare = ruled_out = 0
    for group in groups.values():
        hidden = [(belief, hidden_piles(rules, state, SEAT)) for state, belief in group]
        masks = {
            repr([possible_cards(belief, *one) for one in sorted(piles.items())]) for belief, piles in hidden
        }
        assert len(masks) == 1, "the seat knows what it has not witnessed"
        state, belief = group[0]
        worlds = redeals(rules, state, list(hidden[0][1])).values()
        allowed = sum(allows(belief, rules, world, SEAT) for world in worlds)
        spare += allowed - len({arrangement(state) for state, _ in group})
        ruled_out += len(worlds) - allowed
    return spare, ruled_out
