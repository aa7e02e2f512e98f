"""The samplers against exact enumeration."""

import random
from collections import Counter, defaultdict
from itertools import permutations
from unittest.mock import patch

import pytest
from conformance.enumeration import Script, Unscripted, draws_for
from knowledge.small import STORIES, WAYS_TO_FOLLOW, tricks
from knowledge.support import allows, arrangement, game_of, outlook
from scipy.stats import chisquare

from cardsim.engine import Game
from cardsim.interpreter import control
from cardsim.interpreter.actions import Actor
from cardsim.interpreter.knowledge import sampler
from cardsim.interpreter.knowledge.mind import Memory, Mind
from cardsim.interpreter.knowledge.portable import Room
from cardsim.interpreter.knowledge.seating import fresh_mind
from cardsim.interpreter.knowledge.watching import watch
from cardsim.interpreter.options import list_options
from cardsim.interpreter.redeal import Redeal
from cardsim.interpreter.streams import Stream
from cardsim.interpreter.table import Table
from cardsim.language.analysis import analyse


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
    mind = Mind(Room(64, 64))
    mind.deck, mind.piles, mind.backs, mind.hidden = len(masks), len(masks), 1, 2 ** len(masks) - 1
    mind.with_back[0] = mind.hidden
    for pile, mask in enumerate(masks):
        mind.put(pile, 0, 0, mask)
    dealer, chance = sampler.Sampler(Room(64, 64)), Stream(1)
    if not dealer.plan(mind):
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


class Witness(Actor):
    """Notes what seat 0 sees after each change."""

    def put(self, pile, cards):
        super().put(pile, cards)
        if self.facts.piles.is_seen(pile, 0):
            self.trace += ((pile, self.table.piles[pile]),)
        else:
            self.trace += ((pile, *sorted(self.rules.cards[card].back for card in cards)),)


def courses(rules, chance, decisions):
    """Each way to reach a later decision: the keys taken, what seat 0 saw, and the table."""

    def go_on(table, trace, chance, keys):
        actor = Witness(rules, table, chance)
        actor.trace = trace
        assert not keys or control.decide(actor, keys[-1])
        choice = control.advance(actor)
        if len(keys) == decisions:
            yield keys, (actor.trace, outlook(rules, table, 0)), table
            return
        for key in list_options(Actor(rules, table, chance), choice):
            yield from go_on(table.copy(), actor.trace, chance.copy(), (*keys, key))

    return go_on(Table(), (), chance, ())


def all_courses(rules, decisions):
    """By what seat 0 saw, the draws and keys that lead to each world."""
    alike, scripts = defaultdict(lambda: defaultdict(list)), [()]
    while scripts:
        draws = scripts.pop()
        try:
            for keys, seen, table in list(courses(rules, Script(draws), decisions)):
                alike[seen][arrangement(table)].append((draws, keys))
        except Unscripted as more:
            scripts += [(*draws, draw) for draw in range(more.count)]
    return alike


def sample_after(rules, draws, keys):
    table, mind = Table(), fresh_mind(rules, Table(), 0)
    watch(rules, table, Script(draws), keys, [mind], Memory.SEEN)
    return arrangement(Redeal(rules, table, 0, mind).deal(Stream(5)))


@pytest.mark.parametrize("name", STORIES)
def test_samples_are_the_worlds_that_look_alike(name):
    game, decisions = game_of(STORIES[name], "native"), STORIES[name].count("(choice") - 1
    alike = all_courses(game.rules, decisions)
    for seed in range(4):
        keys, seen, _ = list(courses(game.rules, Stream(seed), decisions))[-1 if seed % 2 else 0]
        worlds, moment = alike[seen], game.first_moment(Stream(seed))
        for key in keys:
            moment = moment.after(key)
        assert len({sample_after(game.rules, *ways[-1]) for ways in worlds.values()}) == 1
        drawn = [moment.redealt(0, Stream(sample), Memory.SEEN).table() for sample in range(15 * len(worlds))]
        assert set(map(arrangement, drawn)) == set(worlds)
        assert_uniform(map(arrangement, drawn), worlds)


def first_trick_worlds(rules, hand, keys):
    """Every deal that gives seat 0 this hand and lets the first trick go this way."""
    worlds = set()
    for order in permutations(sorted(set(range(8)) - set(hand))):
        actor = Actor(rules, Table(), Script(draws_for((*order, *hand))))
        for key in keys:
            if key not in list_options(actor, control.advance(actor)):
                break
            control.decide(actor, key)
        else:
            control.advance(actor)
            worlds.add(arrangement(actor.table))
    return worlds


def trick_with_a_void(game):
    """The moment after a first trick in which the second player, and only that one, fails to follow."""
    for seed in range(200):
        moment, suits = game.first_moment(Stream(seed)), []
        for _ in range(3):
            suits.append(game.rules.cards[moment.keys[0][1]].attributes["SUIT"])
            moment = moment.after(moment.keys[0])
        if suits[0] == suits[2] != suits[1]:
            return moment
    raise AssertionError("no void")


@pytest.mark.parametrize("way", WAYS_TO_FOLLOW)
def test_inference_leaves_just_the_deals_that_the_rules_allow(way):
    game = game_of(tricks(WAYS_TO_FOLLOW[way]), "native")
    moment, rules = trick_with_a_void(game), game.rules
    own = next(
        cards
        for pile, cards in moment.table().piles.items()
        if len(cards) == 1 and analyse(rules).piles.is_seen(pile, 0)
    )
    worlds = first_trick_worlds(rules, (*own, moment.past.keys[0][1]), moment.past.keys)
    assert len(worlds) < 24
    assert_uniform(
        [arrangement(moment.redealt(0, Stream(seed), Memory.INFER).table()) for seed in range(400)], worlds
    )
    mind = trick_with_a_void(Game(rules, engine="interpreter")).mind(0, Memory.INFER)
    remembered = [moment.redealt(0, Stream(seed), Memory.SEEN).table() for seed in range(300)]
    assert len(set(map(arrangement, remembered))) == 24
    assert {arrangement(table) for table in remembered if allows(mind, rules, table, 0)} == worlds
