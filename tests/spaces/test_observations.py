"""The compact observation: it says what the view says, within bounds, and nothing more."""

import numpy as np
import pytest
from support.agreement import rules_of
from support.games import ENGINES, game_of, game_with
from support.generator import generate
from support.paths import EXACT
from support.spaces import decisions
from support.thorough import IS_THOROUGH, SKIPPED_GAMES

import cardsim
from cardsim.analysis.remembering import has_memory
from cardsim.language import bundled_games

GAMES = [name for name in bundled_games() if name not in SKIPPED_GAMES]


def parts(view):
    vector = view.observation
    return {name: vector[part].tolist() for name, part in view.game.observation_layout.items()}


def check(game, count):
    for step, state in enumerate(decisions(game, count)):
        view = state.view(state.seat)
        assert np.abs(view.observation).max() <= 1
        world = view.sample(step, "infer")
        if world.seat == view.seat and not world.is_over and "together" not in game.rules.source.text:
            assert np.array_equal(world.view(view.seat).observation, view.observation)
        if not has_memory(game.rules):
            hidden = [pile for pile in view.piles if pile.cards is None and pile.size]
            seen = {card for pile in view.piles if pile.kind != "mem" for card in pile.cards or ()}
            # Without a seat, a name that the seats have too means the viewer's own pile.
            names = {pile.name for pile in view.piles if pile.seat is not None}
            for pile in hidden:
                if pile.team is not None or (pile.seat is None and pile.name in names):
                    continue
                places = view.possible(pile.name, pile.seat, kind=pile.kind, index=pile.index, memory="infer")
                unseen = {card for card in game.cards if card not in seen and card.back in pile.backs}
                assert set().union(*places) == unseen


@pytest.mark.parametrize("name", GAMES)
def test_a_world_that_the_seat_cannot_tell_apart_looks_the_same(name):
    check(cardsim.load(name, engine="interpreter"), 80 if IS_THOROUGH else 5)


def test_generated_games():
    for seed in range(150 if IS_THOROUGH else 12):
        check(cardsim.Game(rules_of(generate(seed)), engine="interpreter"), 4)


def test_an_observation_by_name():
    before = "(set (game str TRUMP) HEARTS) (move (top 'ROW) (top 'ROW)) (set ((1 player) sto SCORE) (- 0 8))"
    state = game_with("(any 'HAND 'C (move 'C (top 'ROW)))", before).new_state(1)
    first, second = parts(state.view(0)), parts(state.view(1))
    assert first["cards of seat +0's HAND"] == [0, 0, 0, 0, 1, 1, 0, 0]
    assert second["cards of seat +0's HAND"] == [0, 0, 0, 0, 0, 0, 1, 1]
    assert first["order of ROW"] == [0, 0, 0.5, 1, 0, 0, 0, 0] and first["size of ROW"] == [2 / 8]
    assert first["known in seat +1's HAND"] == [-1, -1, 0, 0, 0, 0, 1, 1]  # it was dealt in the open
    assert first["value of seat +1's SCORE"] == second["value of seat +0's SCORE"] == [-0.5]
    assert (first["seat"], first["turn"], second["seat"], second["turn"]) == ([1, 0], [1, 0], [0, 1], [0, 1])
    assert first["value of TRUMP"] == [1] and "points of WORTH" not in first


@pytest.mark.parametrize(("name", "is_known"), [("Magpie2", True), ("MagpieDark2", False)])
def test_it_holds_a_card_that_was_seen_to_go(name, is_known):
    game = cardsim.load(EXACT / f"{name}.rcy", engine="interpreter")
    for seed in range(5):
        state = game.new_state(seed)
        while state.seat == 1:
            state.apply(0)
        known = np.array(parts(state.view(0)).get("known in seat +1's NEST", []))
        [stolen] = state.view(1).pile("NEST").cards
        assert np.flatnonzero(known > 0).tolist() == [stolen.number] * is_known


def test_it_holds_the_suits_that_a_seat_has_shown_that_it_lacks():
    game, lacking, checked = cardsim.load("hearts"), set(), 0
    state, led = game.new_state(2), None
    for number in range(48):
        seat, option = state.seat, state.options[-1]
        led = option.cards[0]["SUIT"] if number % 4 == 0 else led
        lacking |= {(seat, led)} if option.cards[0]["SUIT"] != led else set()
        state.apply(option)
        view = state.view(state.seat)
        seen = {card for pile in view.piles for card in pile.cards or ()}
        for other, suit in (one for one in lacking if one[0] != view.seat):
            known = parts(view)[f"known in seat +{(other - view.seat) % 4}'s HAND"]
            unseen = [card.number for card in game.cards if card["SUIT"] == suit and card not in seen]
            assert all(known[card] == -1 for card in unseen)
            checked += len(unseen)
    assert checked > 20


def test_it_holds_what_a_hint_told_each_seat():
    state = cardsim.load("hanabi", 2, engine="interpreter").new_state(1)
    before = parts(state.view(1))["places of seat +0's HAND"]
    state.apply(next(option for option in state.options if option.values and not option.places))
    told = parts(state.view(1))["places of seat +0's HAND"]
    assert sum(told) < sum(before)
    shared = parts(state.view(0))["told of seat +1's HAND"]
    assert sum(shared) < 5 * 25 and all(np.array(shared) >= told)


def after_each_option(blocks, engine="interpreter"):
    """What seat 1 of three observes."""
    text = f"""(game (dialect 2025) (setup (create players 3) (create teams (0) (1, 2))
        (create deck (game hloc STOCK) (deck (RANK (A, B, C))))
        (create deck (game vloc ROW) (deck (RANK (D)))))
        {blocks} (scoring max (score (top (game hloc STOCK)) using (game points WORTH))))"""
    states = [game_of(text, engine).new_state(1) for _ in range(2)]
    for option, state in enumerate(states):
        state.apply(option)
    return [parts(state.view(1)) for state in states]


WORTH, GO_ON = "(set (game points WORTH) (((RANK : A) 8)))", "(choice ((turn pass) (inc (game sto N))))"


@pytest.mark.parametrize(
    "blocks",
    [
        f"(choice ({WORTH} (turn pass))) {GO_ON}",
        f"{GO_ON} (do (((== (game sto N) 0) {WORTH}))) {GO_ON}",
        f"{GO_ON} (stage player (end (> (game sto N) 0)) (do ({WORTH} (inc (game sto N))))) {GO_ON}",
    ],
)
def test_it_holds_a_point_map_that_is_set_only_in_some_games(blocks):
    assert [one["points of WORTH"] for one in after_each_option(blocks)] == [[0.5, 0, 0, 0], [0] * 4]


@pytest.mark.parametrize("engine", ENGINES)
def test_it_holds_who_is_named_to_follow_and_the_team_whose_turn_it_is(engine):
    naming = "(choice ((cycle next (1 player)) (cycle next (0 player))))"
    teams = "(stage team (end (> (game sto N) 1)) (ask (2 player) ((turn pass) (inc (game sto N)))))"
    first, second = after_each_option(f"(stage player (end (> (game sto N) 1)) {naming} {teams})", engine)
    assert (first["next 1 further out"], second["next 1 further out"]) == ([1, 0, 0], [0, 0, 1])
    assert first["next"] == first["next 2 further out"] == [0, 0, 0] and first["team"] == [0, 1]
    assert after_each_option(f"{teams} (do ((inc (game sto N))))", engine)[0]["team"] == [1, 0]


def test_it_holds_the_place_of_a_card_that_was_swapped_out_of_sight():
    swap = "(swap (top (game vloc ROW)) (top (game hloc STOCK)))"
    swapped, kept = after_each_option(
        f"(do ((shuffle (game hloc STOCK)))) (choice ({swap} (turn pass))) {GO_ON}"
    )
    assert (swapped["order of STOCK"], kept["order of STOCK"]) == ([0, 0, 0, 1], [0] * 4)
