"""Compiled lists of habits, and the strategies that rules state."""

import random
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.commands import command
from support.folders import assert_same_records
from support.paths import BAZAAR

import cardsim
from cardsim.language.habits import GRADED, Part, Step, habit_text, parse_habit, written_strategy
from cardsim.players import parse_player
from cardsim.players.habits.candidates import gauges, general_rules, particular_habits
from cardsim.players.habits.compiled import Compiled, Panel
from cardsim.players.registry import is_native

pytestmark = pytest.mark.usefixtures("in_empty_folder")

TRADER = """
  (declare 2 'HERD)
  (strategy TRADER
    ((and (< (owned CAMEL) 'HERD) (>= 12 (cell TURNS))) (BUY CAMEL))
    ((== (left (COST : 7)) 1) (WORK))
    ((> (total POINTS) 3) (BUY (highest POINTS 4)))
    ((< (size STOCK) 20) (take SALT))
    (WORK))
"""


def bazaar_with(text):
    shutil.copy(BAZAAR.with_suffix(".csv"), ".")
    Path("bazaar.rcy").write_text(BAZAAR.read_text().replace("  (setup", f"{text}\n  (setup"))
    return "bazaar.rcy"


class Trader(cardsim.Player):
    """The same strategy, written against the view."""

    def choose(self, view, rng):
        def named(name):
            return [at for at, card in buys.items() if card["NAME"] == name]

        buys = {at: one.cards[0] for at, one in enumerate(view.options) if one.label == "BUY"}
        goods, work = view.pile("GOODS").cards, [len(view.options) - 1]
        left = [card["COST"] for name in ("MARKET", "SOLD") for card in view.pile(name).cards]
        most = max((int(card["POINTS"]) for card in buys.values()), default=0)
        rules = [
            (
                sum(card["NAME"] == "CAMEL" for card in goods) < 2 and view.stored("TURNS") <= 12,
                named("CAMEL"),
            ),
            (left.count("7") == 1, work),
            (
                sum(int(card["POINTS"]) for card in goods) > 3 and most >= 4,
                [at for at, card in buys.items() if int(card["POINTS"]) == most],
            ),
            (view.pile("STOCK").size < 20, named("SALT")),
            (True, work),
        ]
        options = next(options for holds, options in rules if holds and options)
        return options[rng.stream.draw(len(options))]


def test_a_stated_strategy_plays_as_it_reads_on_both_engines():
    path = bazaar_with(TRADER)

    def run(player, games=25, **more):
        (player := parse_player(player)).name = "someone"
        return cardsim.simulate(path, [player, "random"], games=games, seed=1, workers=1, **more)

    assert is_native(parse_player("TRADER"))
    assert_same_records(run("TRADER"), run(Trader()))
    assert_same_records(run("TRADER", 2), run("TRADER", 2, engine="interpreter"))
    habits = cardsim.load(path).rules.strategies["TRADER"].habits
    assert_same_records(run("TRADER"), run(cardsim.HabitPlayer(map(habit_text, habits))))
    assert run("TRADER", settings={"HERD": 0}).games.score_0.tolist() != run("TRADER").games.score_0.tolist()
    assert_same_records(*(cardsim.simulate(one, games=25, seed=1, workers=1) for one in (path, BAZAAR)))
    assert "did you mean TRADER?" in command("simulate", path, "--players", "TRADR", status=2)
    assert "TRADER" in command("tournament", path, "--players", "TRADER,random", "--games", 4, "--workers", 1)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("(BUYS CAMEL)", "no option BUYS; did you mean BUY?"),
        ("(BUY (PRICE : 2))", "no attribute PRICE"),
        ("(lowst COST)", "did you mean lowest?"),
        ("((< (cell TURN) 3) (WORK))", "did you mean TURNS?"),
        ("((< (size DECK) 3) (WORK))", "no pile DECK"),
        ("((or (< (cell TURNS) 3)) (WORK))", "write two rules for an or"),
        ("((< (owned) (left)) (WORK))", "compares a number"),
        ("(owned CAMEL)", "a rule of a strategy is a list"),
        ("(first CAMEL)", "neither a subject"),
        ("(BUY (me))", "knows no me"),
    ],
)
def test_a_mistake_is_placed_and_explained(rule, words):
    with pytest.raises(cardsim.RulesError) as refusal:
        cardsim.load(bazaar_with(f"  (strategy BAD\n {rule})"))
    (error,) = refusal.value.diagnostics
    assert words in error.message and error.position.line == 18


def test_a_rule_for_a_card_that_is_not_there_is_silent_and_warned_of():
    path = bazaar_with("(strategy RANDOM (BUY CAMEL) (BUY CAMLE) (BUY SALT SILK) (WORK))")
    typo, both = (one.message for one in cardsim.load(path).warnings)
    assert "did you mean CAMEL?" in typo and "write a rule for each" in both
    runs = [
        cardsim.simulate(path, [player, "random"], games=5, seed=1, workers=1, settings={"CAMEL.COPIES": 0})
        for player in ("RANDOM", "habits:WORK")
    ]
    assert runs[0].games.score_0.eq(0).all() and runs[0].games.score_1.equals(runs[1].games.score_1)
    assert "did you mean mc?" in command("simulate", path, "--players", "MC", status=2)
    assert "did you mean CAMEL?" in command("simulate", path, "--players", "habits:BUY=CAMLE", status=2)


def test_a_games_own_rule_called_strategy_keeps_its_meaning():
    path = bazaar_with("  (define (strategy 'N) (inc (game sto TURNS) 'N))")
    Path(path).write_text(
        Path(path).read_text().replace("(shuffle (stock))", "(shuffle (stock)) (strategy 18)")
    )
    assert set(cardsim.simulate(path, games=3, seed=1, engine="interpreter").games.decisions) == {2}


NONE = st.none()
CARDS = st.sampled_from([(Part("CAMEL"),), (Part("7", "COST"),), (Part("SALT"), Part("3", "POINTS"))])
PICKS = st.one_of(
    st.builds(Step, st.sampled_from(["BUY", "take", "play", "avoid"]), CARDS, NONE, NONE),
    st.sampled_from(["WORK", "first", "pass", "take"]).map(Step),
    st.builds(
        Step.at,
        st.sampled_from([Step(word, (Part("COST"),)) for word in GRADED]),
        st.none() | st.integers(-9, 9),
    ),
)
BOUNDS = st.sampled_from([(None, 2), (-1, None), (3, 3)])
TESTS = st.builds(
    lambda word, cards, bounds: Step(word, cards, *bounds), st.sampled_from(["owned", "left"]), CARDS, BOUNDS
)
HABITS = st.builds(
    lambda picks, tests: (*picks, *tests),
    st.lists(PICKS, min_size=1, max_size=3),
    st.lists(TESTS, max_size=2),
)


def test_both_spellings_read_back():
    @settings(max_examples=8, derandomize=True, deadline=None, database=None)
    @given(st.lists(HABITS, min_size=8, max_size=8))
    def check(habits):
        assert [parse_habit(habit_text(habit)) for habit in habits] == habits
        assert (
            list(cardsim.load(bazaar_with(written_strategy("S", habits))).rules.strategies["S"].habits)
            == habits
        )

    check()
    odd = (Step("take", (Part("+2/:@.,%", "NAME"),)),)
    assert parse_habit(habit_text(odd)) == odd and not {*":,"} & {*habit_text(odd)}


def views(game, count):
    chooser, deal = random.Random(1), 0
    while count:
        state, deal = game.new_state(1, deal), deal + 1
        while count and not state.is_over:
            if len(state.options) > 1 and chooser.random() < 0.3:
                count -= 1
                yield state.view(state.seat)
            state.apply(chooser.randrange(len(state.options)))


@pytest.mark.parametrize("name", ["hearts", "president", "scopa"])
def test_the_general_rules_agree_with_the_options_words(name):
    game = cardsim.load(name)
    maps = [
        rule.name[7:]
        for rule in general_rules(game)
        if rule.name.startswith("lowest=") and "RANK" not in rule.name
    ]
    panel = Panel([parse_habit(text) for text in [*(f"highest={one}" for one in maps), "shortest", "play"]])
    for view in views(game, 12):
        hand = view.pile("HAND").cards
        suits, found = Counter(card["SUIT"] for card in hand), panel.ask(view).proposed.tolist()
        levels = [
            [sum(view.points(one)[card] for card in o.cards) if o.cards else None for o in view.options]
            for one in maps
        ]
        spent = [[suits[card["SUIT"]] for card in one.cards if card in hand] for one in view.options]
        levels.append([-max(lengths) if lengths else None for lengths in spent])
        best = [
            [one is not None and one == max(x for x in row if x is not None) for one in row] for row in levels
        ]
        assert maps and found == [*best, list(map(bool, spent))]


@pytest.mark.parametrize("name", ["golf", "love-letter"])
def test_no_habit_and_no_test_can_peek(name):
    game = cardsim.load(name)
    general = [rule.habit for rule in general_rules(game) if isinstance(rule, Compiled)]
    panel = Panel([*general, *particular_habits(game.rules), *((gauge,) for gauge in gauges(game.rules))])
    differed = 0
    for number, view in enumerate(views(game, 10)):
        twin = view.sample(number).view(view.seat)
        differed += twin._snapshot.game_state().piles != view._snapshot.game_state().piles
        ours, theirs = panel.ask(view), panel.ask(twin)
        spoke = ours.proposed.any(axis=1)
        assert np.array_equal(ours.proposed, theirs.proposed)
        assert np.array_equal(ours.levels[spoke], theirs.levels[spoke])
    assert differed > 5


def test_a_seat_counts_the_cards_that_it_put_in_its_own_deck():
    Path("deck.rcy").write_text("""
    (game (dialect 2026) (use standard)
      (strategy TWO_REDS ((< (owned RED) 2) (GAIN RED)) (GAIN BLUE))
      (setup (create players 1) (repeat 5 (create deck (game vloc SUPPLY) (deck (COLOR (RED, BLUE))))))
      (repeat 5 (do ((choice ((label GAIN (pick (game vloc SUPPLY) ((me) hloc DECK)))))
                     (shuffle ((me) hloc DECK)))))
      (scoring max (size (having ((me) hloc DECK) COLOR RED))))""")
    assert set(cardsim.simulate("deck.rcy", "TWO_REDS", games=20, seed=1, workers=1).games.score_0) == {2}
