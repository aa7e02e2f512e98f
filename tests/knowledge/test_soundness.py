"""In any game, a belief allows the true world, and every sampled world agrees with the belief."""

import pytest
from support.agreement import TooSlow, effort, rules_of
from support.beliefs import allows, outlook, pile_named
from support.games import snapshots
from support.generator import generate
from support.paths import PLAYABLE

from cardsim.analysis import analyse
from cardsim.analysis.inference import inferences_of
from cardsim.core.streams import Stream, shuffled
from cardsim.engine import Game
from cardsim.engine.interpreted import redealt
from cardsim.knowledge.belief import Memory
from cardsim.language import bundled_games
from cardsim.loading import read_rules


def assert_sound(rules, seed, most):
    """Gives the number of decisions checked. Where nothing can be inferred, the two levels are one."""
    levels, checked = [Memory.SEEN, Memory.INFER] if inferences_of(rules) else [Memory.SEEN], 0
    for snapshot in snapshots(Game(rules, engine="interpreter"), seed, most):
        checked += 1
        if checked % 4 != 1:
            continue
        state, sampler = snapshot.game_state(), checked // 4 % rules.seats
        for memory in levels:
            for seat in range(rules.seats):
                assert allows(snapshot.belief(seat, memory), rules, state, seat), (checked, seat, memory)
            belief = snapshot.belief(sampler, memory)
            world = redealt(rules, state, sampler, belief, checked).state
            assert outlook(rules, world, sampler) == outlook(rules, state, sampler)
            assert every_card(rules, world) == every_card(rules, state)
            assert allows(belief, rules, world, sampler), (checked, sampler, memory)
    return checked


@pytest.mark.parametrize("name", ["crazy-eights", "go-fish", "golf", "hearts", "old-maid", "rummy"])
def test_a_sampled_world_that_is_played_on_is_allowed_by_every_seat(name):
    rules = read_rules(name)
    *_, snapshot = snapshots(Game(rules, engine="interpreter"), 2, 22)
    for seed in range(6):
        world = snapshot.redealt(seed % rules.seats, Stream(seed), Memory.INFER)
        for _ in range(4):
            for seat in range(rules.seats):
                assert allows(world.belief(seat, Memory.INFER), rules, world.game_state(), seat)
            if not (world := world.after(world.keys[0])).keys:
                break


def every_card(rules, state):
    real = analyse(rules).piles.real_count
    return sorted(card for pile, cards in state.piles.items() if pile < real for card in cards)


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
    snapshot, hand = next(snapshots(Game(rules, engine="interpreter"), 1)), pile_named(rules, "HAND", 3)
    trump = shuffled(range(52), Stream(1))[-1]
    worlds = [redealt(rules, snapshot.game_state(), 0, None, seed).state for seed in range(30)]
    allowed = [allows(snapshot.belief(0, Memory.SEEN), rules, world, 0) for world in worlds]
    assert allowed == [trump in world.piles[hand] for world in worlds]
    assert any(allowed) and not all(allowed)
