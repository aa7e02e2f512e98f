"""The samplers against exact enumeration."""

import random
from collections import Counter, defaultdict
from itertools import permutations
from unittest.mock import patch

import pytest
from knowledge.small import STORIES, WAYS_TO_FOLLOW, tricks
from scipy.stats import chisquare
from support.beliefs import allows, arrangement, outlook
from support.enumeration import Script, Unscripted, draws_for
from support.games import game_of
from support.spying import Spied

from cardsim.analysis import analyse
from cardsim.core.state import GameState
from cardsim.core.streams import Stream
from cardsim.engine import Game
from cardsim.engine.history import traced_back
from cardsim.engine.interpreted import redealt
from cardsim.interpreter import control
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.options import list_options
from cardsim.knowledge import sampler
from cardsim.knowledge.belief import Belief, Memory
from cardsim.knowledge.capacities import Capacities
from cardsim.knowledge.seating import fresh_belief
from cardsim.knowledge.watching import watch


def assert_uniform(drawn, worlds):
    counts = Counter(drawn)
    assert set(counts) == set(worlds)
    assert len(worlds) == 1 or chisquare(list(counts.values())).pvalue > 1e-5


def random_masks(seed):
    """Seven places that allow overlapping sets of seven cards, some of them the same set."""
    rng, masks = random.Random(seed), []
    while len(masks) < 7:
        own = range(len(masks), min(7, len(masks) + rng.randint(1, 2)))
        masks += [sum(1 << card for card in range(7) if card in own or rng.random() < 0.5)] * len(own)
    return masks


def deals(masks, count):
    belief = Belief(Capacities(64, 64, 64))
    belief.deck, belief.piles, belief.backs, belief.hidden = len(masks), len(masks), 1, 2 ** len(masks) - 1
    belief.with_back[0] = belief.hidden
    for pile, mask in enumerate(masks):
        belief.put(pile, 0, 0, mask)
    dealer, chance = sampler.Sampler(Capacities(64, 64, 64)), Stream(1)
    if not dealer.plan(belief):
        return []
    return [tuple(dealer.dealt[: len(masks)]) for _ in range(count) if dealer.deal(chance)]


def matchings(masks):
    orders = permutations(range(len(masks)))
    return [
        order for order in orders if all(mask >> card & 1 for mask, card in zip(masks, order, strict=True))
    ]


@pytest.mark.parametrize("seed", range(10))
def test_counted_deals_are_uniform(seed):
    worlds = matchings(random_masks(seed))
    assert_uniform(deals(random_masks(seed), 25 * len(worlds)), worlds)


@pytest.mark.parametrize("seed", range(5))
def test_stirred_deals_are_legal_and_put_each_card_in_each_place_about_as_often(seed):
    masks = random_masks(seed)
    worlds = matchings(masks)
    with patch.object(sampler, "MOST_PICKY", 0):
        drawn = deals(masks, 2500)
    assert len(drawn) == 2500 and set(drawn) <= set(worlds)
    want, got = (Counter(pair for world in some for pair in enumerate(world)) for some in (worlds, drawn))
    assert max(abs(want[pair] / len(worlds) - got[pair] / len(drawn)) for pair in want) < 0.045  # 4.5 errors


@pytest.mark.parametrize("masks", [[1, 1, 6], [3, 3, 3, 15], [3, 5, 6, 7, 31]])
@pytest.mark.parametrize("most_picky", [0, 64])
def test_masks_that_allow_no_deal_give_none(masks, most_picky):
    with patch.object(sampler, "MOST_PICKY", most_picky):
        assert deals(masks, 5) == []


def courses(rules, chance, decisions):
    """Each way to a later decision: the keys taken, what seat 0 saw after each change, and the state."""

    def go_on(state, trace, chance, keys):
        def put(pile, cards):
            seen = analyse(rules).piles.is_seen(pile, 0)
            trace.append((pile, cards) if seen else (pile, *sorted(rules.cards[card].back for card in cards)))

        state.piles = Spied(state.piles, put)
        interpreter = Interpreter(rules, state, chance)
        assert not keys or control.decide(interpreter, keys[-1])
        choice = control.advance(interpreter)
        if len(keys) == decisions:
            yield keys, (tuple(trace), outlook(rules, state, 0)), state
            return
        for key in list_options(Interpreter(rules, state, chance), choice):
            yield from go_on(state.copy(), trace.copy(), chance.copy(), (*keys, key))

    return go_on(GameState(), [], chance, ())


def all_courses(rules, decisions):
    """By what seat 0 saw, the draws and keys that lead to each world."""
    alike, scripts = defaultdict(lambda: defaultdict(list)), [()]
    while scripts:
        draws = scripts.pop()
        try:
            for keys, seen, state in list(courses(rules, Script(draws), decisions)):
                alike[seen][arrangement(state)].append((draws, keys))
        except Unscripted as more:
            scripts += [(*draws, draw) for draw in range(more.count)]
    return alike


def sample_after(rules, draws, keys):
    state, belief = GameState(), fresh_belief(rules, GameState(), 0)
    watch(rules, state, Script(draws), keys, [belief], Memory.SEEN)
    return arrangement(redealt(rules, state, 0, belief, 5).state)


@pytest.mark.parametrize("name", STORIES)
def test_samples_are_the_worlds_that_look_alike(name):
    game, decisions = game_of(STORIES[name], "native"), STORIES[name].count("(choice") - 1
    alike = all_courses(game.rules, decisions)
    for seed in range(4):
        keys, seen, _ = list(courses(game.rules, Stream(seed), decisions))[-1 if seed % 2 else 0]
        worlds, snapshot = alike[seen], game.first_snapshot(Stream(seed))
        for key in keys:
            snapshot = snapshot.after(key)
        assert len({sample_after(game.rules, *ways[-1]) for ways in worlds.values()}) == 1
        drawn = [
            snapshot.redealt(0, Stream(sample), Memory.SEEN).game_state()
            for sample in range(15 * len(worlds))
        ]
        assert set(map(arrangement, drawn)) == set(worlds)
        assert_uniform(map(arrangement, drawn), worlds)


def first_trick_worlds(rules, hand, keys):
    """Every deal that gives seat 0 this hand and lets the first trick go this way."""
    worlds = set()
    for order in permutations(sorted(set(range(8)) - set(hand))):
        interpreter = Interpreter(rules, GameState(), Script(draws_for((*order, *hand))))
        for key in keys:
            if key not in list_options(interpreter, control.advance(interpreter)):
                break
            control.decide(interpreter, key)
        else:
            control.advance(interpreter)
            worlds.add(arrangement(interpreter.state))
    return worlds


def trick_with_a_void(game):
    """The moment after a first trick in which the second player, and only that one, fails to follow."""
    for seed in range(200):
        snapshot, suits = game.first_snapshot(Stream(seed)), []
        for _ in range(3):
            suits.append(game.rules.cards[snapshot.keys[0][1]].attributes["SUIT"])
            snapshot = snapshot.after(snapshot.keys[0])
        if suits[0] == suits[2] != suits[1]:
            return snapshot
    raise AssertionError("no void")


@pytest.mark.parametrize("way", WAYS_TO_FOLLOW)
def test_inference_leaves_just_the_deals_that_the_rules_allow(way):
    game = game_of(tricks(WAYS_TO_FOLLOW[way]), "native")
    snapshot, rules = trick_with_a_void(game), game.rules
    own = next(
        cards
        for pile, cards in snapshot.game_state().piles.items()
        if len(cards) == 1 and analyse(rules).piles.is_seen(pile, 0)
    )
    interpreted = trick_with_a_void(Game(rules, engine="interpreter"))
    keys = tuple(traced_back(interpreted.trail)[0])
    worlds = first_trick_worlds(rules, (*own, keys[0][1]), keys)
    assert len(worlds) < 24
    assert_uniform(
        [arrangement(snapshot.redealt(0, Stream(seed), Memory.INFER).game_state()) for seed in range(400)],
        worlds,
    )
    belief = interpreted.belief(0, Memory.INFER)
    remembered = [snapshot.redealt(0, Stream(seed), Memory.SEEN).game_state() for seed in range(300)]
    assert len(set(map(arrangement, remembered))) == 24
    assert {arrangement(state) for state in remembered if allows(belief, rules, state, 0)} == worlds
