"""In any game, a mind allows the true world, and every sampled world agrees with the mind."""

import pytest
from conformance.agreement import TooSlow, effort, rules_of
from conformance.generator import generate
from knowledge.support import PLAYABLE, allows, moments, outlook, pile_named

from cardsim.engine import Game
from cardsim.interpreter.knowledge.mind import Memory
from cardsim.interpreter.redeal import Redeal
from cardsim.interpreter.streams import Stream, shuffled
from cardsim.language import bundled_games, read_rules
from cardsim.language.analysis import analyse
from cardsim.language.analysis.tells import tells_of


def assert_sound(rules, seed, most):
    """Gives the number of decisions checked. Where nothing can be inferred, the two levels are one."""
    levels, checked = [Memory.SEEN, Memory.INFER] if tells_of(rules) else [Memory.SEEN], 0
    for moment in moments(Game(rules, engine="interpreter"), seed, most):
        checked += 1
        if checked % 4 != 1:
            continue
        table, sampler = moment.table(), checked // 4 % rules.seats
        for memory in levels:
            for seat in range(rules.seats):
                assert allows(moment.mind(seat, memory), rules, table, seat), (checked, seat, memory)
            mind = moment.mind(sampler, memory)
            world = Redeal(rules, table, sampler, mind).deal(Stream(checked))
            assert outlook(rules, world, sampler) == outlook(rules, table, sampler)
            assert every_card(rules, world) == every_card(rules, table)
            assert allows(mind, rules, world, sampler), (checked, sampler, memory)
    return checked


@pytest.mark.parametrize("name", ["crazy-eights", "go-fish", "golf", "hearts", "old-maid", "rummy"])
def test_a_sampled_world_that_is_played_on_is_allowed_by_every_seat(name):
    rules = read_rules(name)
    *_, moment = moments(Game(rules, engine="interpreter"), 2, 22)
    for seed in range(6):
        world = moment.redealt(seed % rules.seats, Stream(seed), Memory.INFER)
        for _ in range(4):
            for seat in range(rules.seats):
                assert allows(world.mind(seat, Memory.INFER), rules, world.table(), seat)
            if not (world := world.after(world.keys[0])).keys:
                break


def every_card(rules, table):
    real = analyse(rules).piles.real_count
    return sorted(card for pile, cards in table.piles.items() if pile < real for card in cards)


@pytest.mark.parametrize("name", PLAYABLE)
def test_public_games(public, name):
    assert assert_sound(read_rules(public / name), 1, 41)


@pytest.mark.parametrize("name", bundled_games())
def test_bundled_games(name):
    assert assert_sound(read_rules(name), 1, 81)


@pytest.mark.parametrize("first", range(0, 100, 20))
def test_generated_games(first):
    checked = 0
    for seed in range(first, first + 20):
        try:
            with effort(20_000):
                checked += assert_sound(rules_of(generate(seed)), seed, 21)
        except TooSlow:
            continue
    assert checked > 20


def test_a_mind_allows_just_the_worlds_in_which_the_dealer_holds_the_turned_trump():
    rules = read_rules("whist")
    moment, hand = next(moments(Game(rules, engine="interpreter"), 1)), pile_named(rules, "HAND", 3)
    trump = shuffled(range(52), Stream(1))[-1]
    worlds = [Redeal(rules, moment.table(), 0, None).deal(Stream(seed)) for seed in range(30)]
    allowed = [allows(moment.mind(0, Memory.SEEN), rules, world, 0) for world in worlds]
    assert allowed == [trump in world.piles[hand] for world in worlds]
    assert any(allowed) and not all(allowed)
