"""Whatever ranks the seats follows the tie-breaks."""

from pathlib import Path

import pytest
from support.commands import command
from support.games import ENGINES, game_of
from support.paths import HARVEST

import cardsim

pytestmark = pytest.mark.usefixtures("in_empty_folder")

# The scores are always equal, and seat 0 wins the tie if it keeps its card.
LEVEL = """(game (dialect 2025)
  (setup (create players 2) (create deck ((0 player) vloc KEPT) (deck (RANK (A)))))
  (choice ((move (top ((0 player) vloc KEPT)) (top ((1 player) vloc KEPT))) (turn pass)))
  (scoring max (size ((current player) vloc NONE)) (then max (size ((current player) vloc KEPT)))))"""

PAIRS = """(game (dialect 2025)
  (setup (create players 4) (create teams (0, 2) (1, 3)) (create deck (game vloc X) (deck (RANK (A)))))
  (all player 'P (set ('P sto OWN) (random 3)))
  (all team 'T (set ('T sto POINTS) (random 1)))
  (choice ((turn pass)))
  (scoring max ((team (current player)) sto POINTS) (then min {})))"""


def result_by_hand(state):
    spent = [sum(int(card["RANK"]) for card in state.view(0).pile("SPENT", seat).cards) for seat in (0, 1)]
    standings = [(-score, worth) for score, worth in zip(state.scores, spent, strict=True)]
    return [1 + (other < own) for own, other in (standings, standings[::-1])]


@pytest.mark.parametrize("engine", ENGINES)
def test_states_and_records_have_the_ranks_that_the_cards_give(engine):
    game = cardsim.load(HARVEST, engine=engine)
    stored, kinds = cardsim.simulate(game, games=40, seed=1, workers=1, keep_decisions=0).games, set()
    for row in stored.itertuples():
        state = game.new_state(1, row.game)
        state.playout()
        assert state.ranks == [row.rank_0, row.rank_1] == result_by_hand(state)
        kinds.add((row.score_0 == row.score_1, *state.ranks))
    assert {(True, 1, 2), (True, 2, 1), (False, 1, 2), (False, 2, 1)} <= kinds


@pytest.mark.parametrize("player", ["mc", "ismcts:iterations=10"])
def test_searches_play_for_the_tie_break(player):
    run = cardsim.simulate(game_of(LEVEL), player, games=8, seed=1, workers=1)
    assert run.to_json()["win_share"] == [1, 0]
    assert not any("tie" in finding for finding in run.findings)


def test_a_tournament_and_a_replay_follow_it():
    Path("level.rcy").write_text(LEVEL)
    result = command(
        "tournament",
        "level.rcy",
        "--players",
        "mc,random",
        "--games",
        "40",
        "--seed",
        "1",
        "--engine",
        "interpreter",
        "--json",
    )
    shares = {one["player"]: one["win_share"] for one in result["standings"]}
    assert 0.6 < shares["mc"] < 0.9  # it wins from seat 0, and half of the rest
    cardsim.simulate("level.rcy", "mc", games=1, seed=1, engine="interpreter", out="run")
    replay = command("replay", "run", "--game", "0", "--json")
    assert (replay["scores"], replay["ranks"]) == ([0, 0], [1, 2])
    assert replay["result"] == "Seat 0 (mc) wins with a score of 0, on a tie-break."


@pytest.mark.parametrize("reward", ["rank", "win"])
def test_rewards_follow_it(reward):
    pytest.importorskip("pyspiel")
    from cardsim.adapters import openspiel, pettingzoo

    for action, expected in enumerate([[0, 1], [1, 0]]):
        table = pettingzoo.env(game_of(LEVEL), reward=reward)
        table.reset(1)
        table.step(action)
        assert list(table.rewards.values()) == expected
        assert (
            openspiel.load(game_of(LEVEL), reward=reward).new_initial_state().child(action).returns()
            == expected
        )


@pytest.mark.parametrize(
    ("tie_break", "sides", "warning"),
    [
        ("(all (team (current player)) 'P ('P sto OWN))", (0, 1, 0, 1), None),
        ("((current player) sto OWN)", (0, 1, 2, 3), "then one beats the other"),
        ("((0 player) sto OWN)", (0, 1, 0, 1), "breaks no tie"),
    ],
)
def test_partners_are_a_side_only_if_they_share_their_tie_breaks(tie_break, sides, warning):
    game = game_of(PAIRS.format(tie_break))
    assert game.sides == sides
    found = [one.message for one in game.warnings if one.position.line == 6]
    assert [warning in message for message in found] == [True] * bool(warning)


def test_a_shared_score_with_a_personal_tie_break_is_a_contest():
    game = game_of(LEVEL.replace("(size ((current player) vloc NONE))", "7 (win 7)"))
    assert (game.sides, game.winning_score, game.warnings) == ((0, 1), None, ())
