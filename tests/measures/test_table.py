"""Turns, minutes, waits, time out and endings, in small games whose figures are known another way."""

from dataclasses import replace
from math import log2

import numpy as np
import pytest
from pytest import approx
from support import batches
from support.games import ENGINES
from support.paths import FERRY

import cardsim
from cardsim.engine import Game
from cardsim.loading import parse_rules
from cardsim.measures.conventions import DEFAULT
from cardsim.measures.definitions.runaway import Runaways, steady_race
from cardsim.measures.distribution import Distribution
from cardsim.measures.ending_rules import endings_of
from cardsim.measures.estimate import Undefined
from cardsim.measures.games import Games, Terms
from cardsim.measures.pace import Pace
from cardsim.measures.sittings import OUTRIGHT, SHARED, TIE_BREAK
from cardsim.players import parse_player
from cardsim.runs.plan import Plan
from cardsim.runs.play import play_batch
from cardsim.studies.measuring.sitting import Seated

EVEN = Pace(move=1, think=0, shuffle=0)  # a second for each decision
PICK = "((inc ((me) sto SCORE)) (inc ((me) sto SCORE) 2))"
COUNT = "(inc (game sto N))"


def small(body, seats=3, scoring="((me) sto SCORE)", engine="interpreter"):
    text = f"""(game (dialect 2026) (use standard)
      (setup (create players {seats}) (create deck (stock) (deck (RANK (A, B, C, D)))))
      {body}
      (scoring max {scoring}))"""
    return Game(parse_rules(text), engine=engine)


def random_games(game, first=0, stop=3):
    numbers, players = np.arange(first, stop), (parse_player("random"),) * game.seats
    plan = Plan("game/all-skilled", game, players, stop, 1)
    return plan, play_batch(game, players, 1, numbers, numbers, plan.seating(numbers), True)


def sittings(plan, batch, pace=EVEN):
    return Seated(pace).summary(plan)(Games(batch, Terms(DEFAULT, plan.game.sides)))


def figures(game, pace=EVEN):
    """Of a game that always runs alike. Times are in seconds."""
    rows = sittings(*random_games(game), pace).finished
    units = {"rounds": 1, "turns": 1, "time": 1000, "wait": 1000, "out": 1000}
    (found,) = {tuple(row[name] / unit for name, unit in units.items()) for row in rows}
    return dict(zip(units, found, strict=True))


@pytest.mark.parametrize("engine", ENGINES)
def test_ferry(engine):
    """Nine cards are shuffled, and each of three players picks from three cards, two and one."""
    three, two, one = (2 + 5 * log2(options) for options in (3, 2, 1))
    time = 3 * (three + two + one) + 9 * 0.5
    expected = {"rounds": 3, "turns": 9, "time": time, "wait": 2 * three, "out": 0}
    assert figures(cardsim.load(FERRY, engine=engine), Pace(2, 5, 0.5)) == approx(expected, abs=0.005)


def stage(body, passes, name=""):
    return f"(stage player {name and f'(each {name})'} (end (== (game sto N) {passes})) {COUNT} {body})"


FIRST = "(== (me) (1 player))"
QUIT = "(set ((me) sto QUIT) 1)"
TWICE = "(set (game sto M) 0) (stage player (end (== (game sto M) 2)) (inc (game sto M))"
SHAPES = {
    "a turn of several decisions": (stage(f"(repeat 3 (choice {PICK}))", 6), (2, 6, 18, 6, 0)),
    "a rival is asked": (
        stage(f"(choice {PICK}) (ask (next player) {PICK}) (choice {PICK})", 6),
        (2, 6, 18, 6, 0),
    ),
    "a rival is asked first": (
        stage(f"(ask (next player) {PICK}) (choice {PICK})", 3, "GO"),
        (1, 3, 6, 4, 0),
    ),
    "all are asked in turn": (stage(f"(all player 'P (ask 'P {PICK}))", 2, "ROUND"), (2, 6, 6, 2, 0)),
    "all pick at once": (stage(f"(together player {PICK})", 4), (4, 4, 4, 0, 0)),
    "two pick at once": (
        stage(f"(together (filter player 'P (!= 'P (3 player))) {PICK})", 2),
        (2, 2, 2, 2, 0),
    ),
    "one player goes again": (
        stage(f"(choice {PICK}) (if (< (game sto N) 4) (cycle next current))", 6),
        (4, 6, 6, 5, 0),
    ),
    "a stage within a turn": (
        stage(f"{TWICE} (choice {PICK}) (cycle next current))", 3),
        (1, 3, 6, 4, 0),
    ),
    "named deals of two turns": (
        stage(f"{TWICE} (choice {PICK}))", 5, "DEAL"),
        (5, 10, 10, 4, 0),
    ),
    "seat 0 is knocked out": (stage(f"(choice {PICK}) (if {FIRST} (eliminate (me)))", 9), (4, 9, 9, 2, 8)),
    "seat 0 quits by a flag": (
        stage(f"(if (== ((me) sto QUIT) 0) (choice {PICK}) (choice ((turn pass)))) (if {FIRST} {QUIT})", 12),
        (4, 9, 9, 2, 8),
    ),
    "seat 0 is stepped over": (
        stage(f"(choice {PICK}) (if (== (me) (3 player)) (cycle next (2 player)))", 9),
        (4, 9, 9, 2, 8),
    ),
    "forced moves are no sitting out": (
        "(repeat 4 (move (top (stock)) (top ((1 player) iloc HAND))))"
        + stage(f"(if {FIRST} (choice ((move (top (my-hand)) (top (stock))))) (choice {PICK}))", 12),
        (4, 12, 12, 2, 0),
    ),
    "no decisions": (stage("", 3), (0, 0, 0, 0, 0)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_rounds_turns_time_wait_and_time_out(shape):
    body, expected = SHAPES[shape]
    assert tuple(figures(small(body)).values()) == expected


def test_secret_picks_take_the_time_of_the_slowest():
    options = "((any (range 0 .. (if (== (me) (2 player)) 7 1)) 'N (inc ((me) sto SCORE) 'N)))"
    assert figures(small(f"(together player {options})"), Pace(1, 1, 0))["time"] == 1 + log2(8)


# Each ending leaves its number in WAY, and a choice follows the stage.
WAYS = f"""
(shuffle (stock))
(stage player (each TURN)
  (end (or (>= (game sto N) 7)
           (any player 'P (>= ('P sto SCORE) 4))))
  {COUNT}
  (choice ((inc ((me) sto SCORE)) (inc ((me) sto SCORE) 2) (inc ((me) sto MISSES))
           (if (== (game sto N) 2) (do ((set (game sto WAY) 2) (end stage))))))
  (ask (next player) ((turn pass) (if (== (game sto N) 4) (eliminate (me)))))
  (if (== (game sto N) 5) (do ((track WAY (if (> ((me) sto MISSES) 1) 3 (if (== ((me) sto SCORE) 2) 4 0)))
                               (if (or (> ((me) sto MISSES) 1) (== ((me) sto SCORE) 2)) (end game))))))
(track WAY (if (== (game sto WAY) 2) 2 (if (>= (game sto N) 7) 0 1)))
(choice ((turn pass) {COUNT}))
"""
WRITTEN = [
    "(>= (game sto N) 7)",
    "(any player 'P (>= ('P sto SCORE) 4))",
    "(if (== (game sto N) 2) (do ((set (game sto WAY) 2) (end stage))))",
    "(> ((me) sto MISSES) 1)",
    "(== ((me) sto SCORE) 2)",
]


def test_endings_and_results_agree_with_the_games_own_counts_on_both_engines_and_any_cuts():
    scoring = "((me) sto SCORE) (then min ((me) sto MISSES))"
    slow, quick = (small(WAYS, scoring=scoring, engine=engine) for engine in ("interpreter", "native"))
    plan, batch = random_games(quick, 0, 400)
    whole = sittings(plan, batch, Pace())
    rows, heard, rules = whole.rows, whole.heard.rows, endings_of(quick.rules).rules
    assert (len(rows), len(heard)) == (400, 300)
    assert [rules[ending].text for ending in heard["ending"]] == [
        WRITTEN[way] for way in heard["tracked"][:, 1]
    ]
    assert len(set(heard["ending"])) == len(WRITTEN)
    assert {rule.position.line for rule in rules if rule.text in WRITTEN} == {6, 7, 10, 13}
    # The choice after the stage is a turn more.
    assert list(heard["turns"]) == list(heard["tracked"][:, 0] + (heard["tracked"][:, 1] < 3))

    def result(scores, ranks):
        return SHARED if ranks.count(1) > 1 else TIE_BREAK if scores.count(max(scores)) > 1 else OUTRIGHT

    results = list(map(result, batch.games.scores.tolist(), batch.games.ranks.tolist()))
    assert list(rows["result"]) == results and len(set(results)) == 3
    parts = [sittings(*random_games(slow, *cut), Pace()) for cut in ((7, 25), (0, 1), (1, 7))]
    assert (parts[0] + parts[1] + parts[2]).rows.tobytes() == rows[:25].tobytes()


@pytest.mark.parametrize("column", ["choice", "options", "mover"])
def test_moves_that_do_not_fit_give_no_figure(column):
    plan, batch = random_games(cardsim.load(FERRY))
    getattr(batch.decisions, column)[10] += 3
    with pytest.raises(Undefined, match="do not replay"):
        _ = sittings(plan, batch).finished


def test_only_the_first_games_are_read():
    plan, batch = random_games(cardsim.load(FERRY), 395, 1005)
    assert len(sittings(plan, batch).rows) == 605
    assert len(sittings(replace(plan, name="game/trained-2"), batch).rows) == 5


def test_who_leads_and_when_that_is_settled():
    def game(leaders, ranks):
        sums = {0: (10, 20), 1: (20, 10), None: (15, 15)}
        return batches.Played(ranks, [batches.Decision(0, 1, 0, [(10, sums[one])]) for one in leaders])

    played = [
        game([0] * 20, (1, 2)),
        game([0] * 7 + [1] * 3, (2, 1)),
        game([1, 0, 0, 0], (2, 1)),  # the winner never regains the lead
        game([None] * 6 + [0] * 4, (1, 2)),
    ]
    found = Runaways.of(Games(batches.batch(played), Terms(DEFAULT, (0, 1))))
    assert found.wins.totals.tolist() == [1, 0, 0, 0.5]
    assert found.settled.totals == approx([0, 0.7, 1, 0.6]) and found.clearest.game == 0


@pytest.mark.parametrize("sides", [2, 4, 9])
def test_a_steady_race(sides):
    first, second = np.random.default_rng(1).normal(size=(2, 50_000, sides))
    assert steady_race(sides) == approx(np.mean(first.argmax(1) == (first + second).argmax(1)), abs=0.008)


@pytest.mark.parametrize(
    ("low", "high", "unit"), [(-40, 3, 1), (5, 6, 1), (0, 10**15, 1), (7, 900_000, 60_000)]
)
def test_a_histogram_holds_each_game_once(low, high, unit):
    numbers = np.random.default_rng(1).integers(low, high, 200)
    spread = Distribution.of(numbers, unit)
    counts = [
        np.count_nonzero((one.low <= numbers / unit) & (numbers / unit < one.high)) for one in spread.bins
    ]
    assert [one.games for one in spread.bins] == counts and sum(counts) == 200 and len(counts) <= 24
    expected = np.quantile(numbers / unit, [0.1, 0.5, 0.9], method="inverted_cdf")
    assert [spread.usual[0], spread.median, spread.usual[1]] == approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("thnk=3", "did you mean think"),
        ("5", "as in move=3,think=4,shuffle=1"),
        ("", "as in move=3"),
        ("move=1,move=2", "move twice"),
        *((f"think={bad}", "from 0 to 3,600") for bad in ("-1", "nan", "inf", "slow", "")),
        ({"move": True}, "from 0 to 3,600"),
        (3, "or a mapping"),
    ],
)
def test_a_bad_pace(given, words):
    with pytest.raises(cardsim.UsageError, match=words):
        Pace.of(given)
