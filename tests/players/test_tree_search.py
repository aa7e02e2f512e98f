import pytest
from support.paths import EXACT

import cardsim
from cardsim.engine import Game, Random
from cardsim.errors import UsageError
from cardsim.loading import parse_rules
from cardsim.players import parse_player

# Take one to three from the heap; whoever takes the last wins. Leaving a multiple of four always wins.
NIM = """(game
  (setup (create players 2) (create deck (game vloc BOX) (deck (KIND (TOKEN)))))
  (do ((set (game sto HEAP) 14)))
  (stage player (end (== (game sto HEAP) 0))
    (choice ((any (range 1..3) 'N ((<= 'N (game sto HEAP)) (dec (game sto HEAP) 'N)))))
    (do (((== (game sto HEAP) 0) (inc ((current player) sto WON))))))
  (scoring max ((current player) sto WON)))"""

# The first digit of the safe's code promises less than the alternative until all three are right.
SAFE = """(game
  (setup (create players 1) (create deck (game vloc BOX) (deck (KIND (TOKEN)))))
  (stage player (end (== (game sto DIALLED) 3))
    (choice ((any (range 0..2) 'D (set (game sto CODE) (+ (* 10 (game sto CODE)) 'D)))))
    (do ((inc (game sto DIALLED)))))
  (do (((< (game sto CODE) 100) (set (game sto COST) 0)) ((>= (game sto CODE) 100) (set (game sto COST) 2))
       ((== (game sto CODE) 212) (set (game sto COST) -10))))
  (scoring min (game sto COST)))"""

TRAP = """(game
  (setup (create players 2) (create deck (game vloc BOX) (deck (KIND (TOKEN)))))
  (choice ((set (game sto BY) 0) (set (game sto BY) 1)))
  (scoring max (// (pid (current player)) (- 0 (game sto BY)))))"""


def run(game, players, games, **options):
    return cardsim.simulate(game, players, games=games, seed=1, workers=1, **options)


def test_it_finds_the_winning_line_that_flat_rollouts_miss():
    nim = Game(parse_rules(NIM))
    assert run(nim, ["ismcts:iterations=5000"], 20).games["score_0"].min() == 1
    assert run(nim, ["mc:playouts=5000", "ismcts:iterations=5000"], 20).games["score_0"].mean() < 0.9


def test_alone_it_seeks_the_best_score():
    safe = Game(parse_rules(SAFE))
    assert run(safe, ["ismcts:iterations=2000:exploration=2"], 20).games["score_0"].max() == -10
    assert run(safe, ["mc:playouts=2000"], 20).games["score_0"].min() == 0


@pytest.mark.parametrize("engine", ["native", "interpreter"])
def test_it_turns_away_from_a_fault_and_counts_it(engine):
    games = run(Game(parse_rules(TRAP), engine=engine), ["ismcts:iterations=40"], 5).games
    assert games["rank_0"].tolist() == [1] * 5
    assert (games["rollouts"] == 40).all()
    assert games["failed_rollouts"].between(1, 19).all()


@pytest.mark.parametrize(
    ("game", "player", "share"),
    [
        ("Magpie2", "ismcts:iterations=100", 1),
        ("Magpie2", "ismcts:iterations=100:memory=none", 1 / 4),
        ("MagpieDark2", "ismcts:iterations=100", 1 / 5),
        ("Lighthouse2", "ismcts:iterations=1000", 11 / 15),
    ],
)
def test_it_reaches_the_best_honest_play_and_no_more(game, player, share):
    count = 20_000
    wins = (run(EXACT / f"{game}.rcy", [player, "random"], count).games["rank_0"] == 1).mean()
    assert wins == pytest.approx(share, abs=4 * (share * (1 - share) / count) ** 0.5)


@pytest.mark.parametrize("game", ["agram", "kuhn-poker", "blackjack", "euchre"])
@pytest.mark.parametrize("player", ["ismcts:iterations=12:memory=infer", "mc:playouts=5"])
def test_the_engines_play_the_same_games(game, player):
    native, interpreted = (run(game, [player], 1, engine=one) for one in ("native", "interpreter"))
    for table in ("games", "decisions", "estimates"):
        assert getattr(native, table).equals(getattr(interpreted, table))


def test_its_estimates_share_out_the_iterations():
    state = cardsim.load("hearts").new_state(seed=1)
    decision = parse_player("ismcts:iterations=300")._decide(state.view(0), Random(1))
    visits = [estimate.rollouts for estimate in decision.estimates]
    assert sum(visits) == 300
    assert visits[decision.choice] == max(visits) > min(visits) > 0


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("ismcts:iterations=0", "iterations must be"),
        ("ismcts:exploration=much", "exploration must be"),
        ("ismcts:rollouts=5", "its settings are: iterations"),
        ("mc:rollouts=5:playouts=50", "not both"),
    ],
)
def test_wrong_settings_are_named(spec, cause):
    with pytest.raises(UsageError, match=cause):
        parse_player(spec)
