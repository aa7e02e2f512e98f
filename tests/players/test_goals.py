"""What the searches play for: sides, scores, and rollouts that do not finish."""

import pytest
from support.paths import FAULTS

import cardsim
from cardsim.errors import RulesError
from cardsim.loading import parse_rules

SEARCHES = ["mc", "ismcts:iterations=60"]
OWN = "((current player) sto S)"
PAIRS = "(create teams (0, 2) (1, 3))"
FOR_TEAM = "(all (1 team) 'P (inc ('P sto S) (game sto T)))"
ROLL = "(set (game sto T) (random 0 .. 9))"


def game(blocks, scoring=f"max {OWN}", teams="", seats=4):
    setup = f"(create players {seats}) {teams} (create deck (game hloc STOCK) (deck (RANK (A, B))))"
    return cardsim.Game(parse_rules(f"(game (dialect 2025) (setup {setup}) {blocks} (scoring {scoring}))"))


@pytest.mark.parametrize(
    ("teams", "actions", "score", "sides"),
    [
        ("", "", "(game sto T)", (0, 0, 0, 0)),
        (PAIRS, "", "(game sto T)", (0, 0, 0, 0)),
        ("", "(all player 'P (set ('P sto S) (game sto T)))", OWN, (0, 0, 0, 0)),
        ("", "(all player 'P ((> (game sto T) 3) (inc ('P sto S) 2)))", OWN, (0, 0, 0, 0)),
        ("", "(all player 'P (set ('P sto S) (random 0 .. 9)))", OWN, (0, 1, 2, 3)),
        ("", "(all player 'P (set ('P sto S) (pid 'P)))", OWN, (0, 1, 2, 3)),
        ("", "(all player 'P (do ((inc (game sto T)) (set ('P sto S) (game sto T)))))", OWN, (0, 1, 2, 3)),
        ("", "(all player 'P (inc ('P sto S) (+ 1 ((0 player) sto S))))", OWN, (0, 1, 2, 3)),
        ("", "(all player 'P (set ('P sto S) 1)) (inc ((1 player) sto S))", OWN, (0, 1, 2, 3)),
        ("", "(all (other player) 'P (set ('P sto S) 1))", OWN, (0, 1, 2, 3)),
        ("", "", "(random 0 .. 9)", (0, 1, 2, 3)),
        ("", "", OWN, (0, 1, 2, 3)),  # a slip, not a co-operative game
        (PAIRS, "(inc ((0 team) sto S) (game sto T))", "((team (current player)) sto S)", (0, 1, 0, 1)),
        (PAIRS, "(all (1 team) 'P (inc ('P sto S) (game sto T)))", OWN, (0, 1, 0, 1)),
        (PAIRS, "(inc ((1 player) sto S) (game sto T))", OWN, (0, 1, 2, 3)),
        (PAIRS, "((> (random 0 .. 999) 998) (inc ((1 player) sto S)))", OWN, (0, 1, 2, 3)),  # no evidence
        ("(create teams (3) (1, 2) (0))", "", "(tid (team (current player)))", (0, 1, 1, 2)),
    ],
)
def test_seats_are_on_one_side_if_they_share_their_score(teams, actions, score, sides):
    assert game(f"(do ({ROLL} {actions}))", f"max {score}", teams).sides == sides


@pytest.mark.parametrize(
    ("value", "scoring", "winning"),
    [
        ("(game sto T)", "max (game sto S)", None),
        ("(game sto T)", "max (game sto S) (win 7)", 7),
        ("1", "max (game sto S)", 1),
        ("10", "max (game sto S)", 10),
        ("1", "min (game sto S)", 0),
        ("(- (random 0 .. 2) 1)", "max (game sto S)", 1),
        ("1", "max (+ (game sto S) (pid (current player))) (win 1)", None),  # first place decides
    ],
)
def test_the_rules_say_what_a_win_is(value, scoring, winning):
    blocks = f"(do ({ROLL} ((> (game sto T) 4) (set (game sto S) {value}))))"
    assert game(blocks, scoring).winning_score == winning


@pytest.mark.parametrize("win", ["(win)", "(win 1 2)", "(win (game sto T))"])
def test_a_win_needs_a_plain_number(win):
    with pytest.raises(RulesError, match=r"write \(win NUMBER\)"):
        game(f"(do ({ROLL}))", f"max (game sto T) {win}")


@pytest.mark.parametrize("player", SEARCHES)
def test_a_co_operative_game_is_played_for_its_score(player):
    run = cardsim.simulate(FAULTS / "Together2.rcy", players=player, games=400, seed=1, workers=1)
    # The best of three cards from 1 to 6 averages 21/4, and random play scores 7.
    assert run.games.score_0.mean() == pytest.approx(10.5, abs=0.15)


@pytest.mark.parametrize("player", ["mc:rollouts=200", "ismcts:iterations=400"])
def test_losses_that_do_not_finish_do_not_help_a_gamble(player):
    run = cardsim.simulate(FAULTS / "Gamble2.rcy", players=player, games=50, seed=1, workers=1)
    assert set(run.decisions.choice) == {0}


@pytest.mark.parametrize("player", ["mc:rollouts=60", "ismcts:iterations=120"])
@pytest.mark.parametrize(("best", "safe", "risky"), [("max", 9, 10), ("max", -2, -1), ("min", 2, 1)])
def test_nor_do_they_help_a_player_alone(player, best, safe, risky):
    stall = "(repeat (* 2000000 (random 0 .. 1)) (inc (game sto N)))"
    choice = f"(choice ((inc (game sto S) {safe}) (inc (game sto R))))"
    blocks = f"{choice} (do (((> (game sto R) 0) (do ((inc (game sto S) {risky}) {stall})))))"
    solo = game(
        blocks.replace(" -2)", " (- 0 2))").replace(" -1)", " (- 0 1))"), f"{best} (game sto S)", seats=1
    )
    run = cardsim.simulate(solo, players=player, games=20, seed=1, workers=1)
    assert set(run.decisions.choice) == {0}


@pytest.mark.parametrize(("actions", "sides"), [(f"(inc {OWN} (game sto T))", 4), (FOR_TEAM, 2)])
def test_endless_deals_do_not_hide_how_partners_score(actions, sides):
    endless = "(stage player (end (> (game sto T) 4)) (choice ((turn pass))))"
    assert len({*game(f"(do ({ROLL})) {endless} (do ({actions}))", teams=PAIRS).sides}) == sides


@pytest.mark.parametrize("player", ["mc:rollouts=40", "ismcts:iterations=150"])
@pytest.mark.parametrize(("best", "ideal"), [("max", 30), ("min", 3)])
def test_a_rare_limit_does_not_outweigh_the_score(player, best, ideal):
    picks = " ".join(f"(do ((inc (game sto N)) (inc (game sto S) {points})))" for points in (1, 10))
    stall = "(do (((== (random 1 .. 50) 1) (repeat 2000000 (inc (game sto X))))))"
    blocks = f"(stage player (end (>= (game sto N) 3)) (choice ({picks}))) {stall}"
    solo = game(blocks, f"{best} (game sto S)", seats=1)
    native = cardsim.simulate(solo, players=player, games=60, seed=1, workers=1)
    assert native.games.failed_rollouts.sum() > 100
    assert native.games.score_0[native.games.cause == "finished"].mean() == pytest.approx(ideal, abs=1)
    interpreted = cardsim.simulate(solo, players=player, games=3, seed=1, workers=1, engine="interpreter")
    assert interpreted.estimates.equals(native.estimates.query("game < 3"))
    assert interpreted.decisions.equals(native.decisions.query("game < 3"))


@pytest.mark.parametrize("player", ["mc:rollouts=1", "ismcts:iterations=2"])
def test_a_stuck_game_is_searched_ever_more_rarely_and_alike_in_both_engines(player):
    native, interpreted = (
        cardsim.simulate(
            FAULTS / "Stuck2.rcy",
            players=player,
            games=13,
            seed=1,
            workers=1,
            engine=engine,
            limits={"decisions": 128},
        )
        for engine in ("native", "interpreter")
    )
    assert native.decisions.equals(interpreted.decisions)
    stuck = native.games[native.games.decisions == 128]
    # Each seat searches at 16 of its first 16 decisions, 8 of the next 16 and 8 of the last 32.
    assert list(stuck.rollouts) == [2 * 32 * 2] * len(stuck) != []
