"""How faults and limits during play are placed, explained and counted, in both engines."""

import json

import pytest
from support.agreement import play, rules_of
from support.paths import MISTAKES
from support.trees import game as small_game

from cardsim import Game, load
from cardsim.engine import Random
from cardsim.engine.chronicled import ChronicledGame
from cardsim.engine.game import ENGINES
from cardsim.errors import Cause
from cardsim.players import parse_player
from cardsim.runs.plan import Plan
from cardsim.workers.one_game import explain

pytestmark = pytest.mark.parametrize("engine", ENGINES)

RUNTIME = {
    case["file"]: case["line"]
    for case in json.loads((MISTAKES / "index.json").read_text("utf-8"))
    if case["expect"] == "runtime_error"
}
EXPLANATIONS = {
    "13_empty_deck.rcy": (Cause.NO_CARD, ["STOCK is empty", "26 of 27", "seat 1"]),
    "14_endless_stage.rcy": (Cause.DECISIONS, ["--limit decisions=N", "end test"]),
    "16_choice_no_options.rcy": (Cause.NO_OPTION, ["no legal option", "seat ", "HAND holds", "(turn pass)"]),
    "25_huge_repeat.rcy": (Cause.STEPS, ["1,000,000 steps", "--limit steps=N"]),
}

# Seat 0 may gamble, which wins if the hidden card is GOOD and otherwise leads into TROUBLE.
GAMBLE = """;; limits: steps=200 decisions=5
(game
 (setup (create players 2) (create deck (game hloc BAG) (deck (LUCK (GOOD, BAD)))))
 (do ((shuffle (game hloc BAG))))
 (choice ((turn pass) (set (game sto BET) 1) (set (game sto BET) 2)))
 (stage player
  (end (or (== (game sto BET) 0) (and (== (game sto BET) 1) (== (cardatt LUCK (top (game hloc BAG))) GOOD))))
  TROUBLE)
 (scoring max (* (game sto BET) (size (filter (other player) 'P (== 'P (1 player)))))))"""
TROUBLES = {
    "fault": "(do ((repeat 3 (move (top (game hloc BAG)) (top (game vloc OUT))))))",
    "steps": "(do ((turn pass)))",
    "decisions": "(choice ((turn pass)))",
}


@pytest.mark.parametrize("name", RUNTIME)
def test_a_mistake_stops_play_at_its_line(engine, name):
    game = load(MISTAKES / name, engine=engine, limits={"decisions": 300})
    cause, phrases = EXPLANATIONS[name]
    games = play(game.rules, engine, ["random"], range(6)).games
    stopped = games.cause != Cause.NONE
    assert set(games.cause[stopped].tolist()) == {cause}
    assert not games.scores[stopped].any() and not games.ranks[stopped].any()

    # An endless game is placed at its stage, which opens on the line above its end test.
    line = RUNTIME[name] - (cause is Cause.DECISIONS)
    assert set(games.line[stopped].tolist()) == {line}
    first = int(games.game[stopped][0])
    diagnostic = explain(Plan("stops", game, (parse_player("random"),) * game.seats, first + 1, 1), first)
    assert diagnostic.position == (line, games.column[first])
    assert [phrase for phrase in phrases if phrase not in diagnostic.message] == []


def test_a_move_to_a_place_out_of_range_leaves_the_card_at_home(engine):
    # A pile's own card has one place fewer to go to, so only the second move faults.
    blocks = "(choice ((turn pass))) (do ((move (top (game vloc S)) (5 (game vloc S)))"
    blocks += " (move (top (game vloc S)) (6 (game vloc S)))))"
    played = ChronicledGame(Game(rules_of(small_game(blocks=blocks)), engine=engine), seed=1, choices=[0])
    assert "6 is out of range here: it must be from 0 to 5" in played.stopped.diagnostic.message
    for seen in (played.step(-1).scene, played.state.view(0)):
        assert [pile.size for pile in seen.piles] == [6]


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_stopped_rollout_is_left_out_and_counted(engine, trouble):
    rules = rules_of(GAMBLE.replace("TROUBLE", TROUBLES[trouble]))
    safe, risky, doomed = Game(rules, engine=engine).new_state(1).view(0).estimates(Random(1), 20)
    assert (safe.rollouts, doomed.rollouts) == (20, 0)
    assert 0 < risky.rollouts < 20
    assert (risky.rank_sums, risky.score_sum) == ([risky.rollouts, 2 * risky.rollouts], risky.rollouts)
    assert (doomed.rank_sums, doomed.score_sum) == ([0, 0], 0)

    batch = play(rules, engine, ["mc:rollouts=4", "random"], range(0, 16, 2), keep=True)
    games, decisions = batch.games, batch.decisions
    assert games.failed_rollouts.sum() == games.rollouts.sum() - batch.estimates.rollouts.sum()
    assert (games.failed_rollouts >= 4).all()
    assert (games.cause == Cause.NONE).any()
    assert 2 not in decisions.choice[decisions.options == 3]
