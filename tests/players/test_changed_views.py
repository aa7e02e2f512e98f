"""Whatever a player does to the things that a view hands out, it plays the move that it meant."""

import json
import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.folders import assert_same_records
from support.paths import FERRY

import cardsim


class Does(cardsim.Player):
    def __init__(self, deed):
        self.deed = deed

    def choose(self, view, rng):
        return self.deed(view, rng)


def run(player):
    player = player if isinstance(player, cardsim.Player) else Does(player)
    player.name = "mine"
    return cardsim.simulate(FERRY, [player, "random"], games=12, seed=3, workers=1)


def first_view():
    return cardsim.load(FERRY).new_state(seed=1).view(0)


def sort(options):
    options.sort(key=str, reverse=True)


def assign(view, rng):
    view.options = sorted(view.options, key=str, reverse=True)
    return 0


def drain(view, rng):
    return max((view.options.pop() for _ in range(len(view.options))), key=str)


@pytest.mark.parametrize(
    "deed",
    [
        lambda view, rng: sort(view.options) or 0,
        lambda view, rng: sort(view.options) or view.options[0],
        assign,
        drain,
    ],
)
def test_a_player_that_sorts_its_options_plays_its_first(deed):
    expected = run(lambda view, rng: max(view.options, key=str))
    assert expected.decisions.query("decision == 0").choice.any()
    assert_same_records(run(deed), expected)


@settings(deadline=None, derandomize=True, max_examples=15)
@given(st.integers(0, 2**32))
def test_an_index_counts_in_the_list_as_the_player_left_it(seed):
    def pick(options):
        luck = random.Random(seed)
        luck.shuffle(options)
        del options[: luck.randrange(len(options))]
        return luck.randrange(len(options))

    def on_a_copy(view, rng):
        options = list(view.options)
        return options[pick(options)]

    assert_same_records(run(lambda view, rng: pick(view.options)), run(on_a_copy))


@pytest.mark.parametrize("spoil", [list.clear, lambda options: options.insert(0, "pass")])
def test_an_index_of_no_option_is_a_forfeit(spoil):
    found = run(lambda view, rng: spoil(view.options) or 0)
    assert set(found.games.cause) == {"player_illegal"}
    assert "view.options, which it had changed" in found.findings[0]


def test_estimates_and_samples_follow_the_list():
    plain, changed = first_view(), first_view()
    changed.options.reverse()
    assert changed.estimates(5, 20) == plain.estimates(5, 20)[::-1] != plain.estimates(5, 20)
    by_index, by_option = changed.sample(5), plain.sample(5)
    assert by_index.options == changed.options
    by_index.apply(0)
    by_option.apply(plain.options[-1])
    assert str(by_index.view(0)) == str(by_option.view(0))


def test_a_state_refuses_an_index_that_could_mean_two_moves():
    view = first_view()
    earlier, state = view.sample(1), view.sample(1)
    view.options.reverse()
    options = state.options
    options.reverse()
    for world in earlier, state, state.copy():
        with pytest.raises(cardsim.UsageError, match="apply the option itself"):
            world.apply(0)
    state.copy().apply(1)  # the middle one of three
    state.apply(options[0])
    state.apply(0)


class Sorting(cardsim.RuleOfThumb):
    def __init__(self, answer):
        self.answer = answer

    def propose(self, view, rng):
        sort(view.options)
        return self.answer


def test_a_rule_of_thumb_may_sort_and_the_next_is_not_misled():
    assert_same_records(
        run(cardsim.HabitPlayer([Sorting([0])])), run(lambda view, rng: max(view.options, key=str))
    )
    assert_same_records(run(cardsim.HabitPlayer([Sorting([]), "first"])), run(lambda view, rng: 0))


def test_a_card_cannot_be_changed_for_other_players_and_games():
    card = first_view().options[0].cards[0]
    again = pickle.loads(pickle.dumps(card))
    for change in "clear", "popitem", "update":
        for attributes in card.attributes, again.attributes:
            with pytest.raises(TypeError, match="cannot be changed"):
                getattr(attributes, change)()
    with pytest.raises(TypeError, match="cannot be changed"):
        card.attributes["SIZE"] = "HUGE"
    assert again == card
    assert json.loads(json.dumps(card.attributes)) == {"SIZE": card["SIZE"], "GOODS": card["GOODS"]}
