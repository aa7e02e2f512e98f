import pickle
import random
from math import sqrt

import pytest
from support.commands import run
from support.folders import as_if_interrupted, contents
from support.paths import EXACT, TESTS
from support.players import Fixed

import cardsim
from cardsim.ratings import elo
from cardsim.studies.handicap.search import most_trials, search

ODDS = TESTS / "studies" / "Odds.rcy"
LIGHTHOUSE = EXACT / "Lighthouse2.rcy"


def on_odds(values="0..100", players="random,random", **options):
    options = {"games": 20_000, "seed": 1, "workers": 1} | options
    return cardsim.handicap(ODDS, players, vary={"burden": values}, **options)


@pytest.mark.parametrize(("ratio", "seats", "exact"), [("3:2", 2, 40), (4, 2, 20), (2, 4, 60)])
def test_it_finds_an_exact_answer(ratio, seats, exact):
    found = on_odds("0..100:2", ratio=ratio, seats=seats)
    assert (found.value, found.verdict) == (exact, "confirmed")
    assert found.terms.target == pytest.approx(1 - exact / 100)
    assert len({outcome.plan.seed for outcome in found.outcomes[:-1]}) == 1
    assert found.outcomes[-1].plan.seed != found.outcomes[0].plan.seed
    assert pickle.loads(pickle.dumps(found)).to_json() == found.to_json()


def test_it_says_when_the_target_is_out_of_reach_or_between_two_steps():
    short, coarse = on_odds("0..20:10"), on_odds([0, 30, 40, 100])
    assert (short.value, short.verdict) == (20, "out_of_reach")
    assert "BURDEN=0..20:10 cannot reach 2:1" in short.summary
    assert (coarse.value, coarse.verdict) == (30, "unconfirmed")
    cut_short = cardsim.load("garbage", limits={"decisions": 1}, engine="interpreter")
    stopped = cardsim.handicap(cut_short, "random,random", vary={"HANDICAP": [0]}, games=2)
    assert (stopped.value, stopped.verdict) == (None, "unplayable")


def test_points_map_to_values():
    found = on_odds("10..90:10")
    assert found.most_points == pytest.approx(2 * elo.gap_for(9), abs=15)
    assert [found.value_for(points) for points in (0, elo.gap_for(9), elo.gap_for(21), 5000)] == [
        10,
        50,
        70,
        90,
    ]


def test_the_search_is_as_good_as_its_noise_allows():
    rng, error, misses = random.Random(1), 0.015, []
    for _ in range(300):
        centre, slope, tried = rng.uniform(300, 700), rng.choice([-1, 1]), []

        def truth(value, centre=centre, slope=slope):
            return elo.expected(slope * value, slope * centre)

        def measure(values, tried=tried):
            tried += values
            return [rng.gauss(truth(value), error) for value in values]

        misses.append(truth(search(range(1001), measure, 2 / 3, error, geometric=False)) - 2 / 3)
        assert len(set(tried)) == len(tried) <= most_trials(1001, geometric=False)
    assert sqrt(sum(miss**2 for miss in misses) / len(misses)) < 0.8 * error


def test_a_search_budget():
    found = cardsim.handicap(
        LIGHTHOUSE,
        vary={"rollouts": [1, 10, 100]},
        seat=0,
        ratio=0.7111 / 0.2889,
        games=20_000,
        seed=1,
        workers=1,
    )
    assert (found.value, found.verdict) == (10, "confirmed")
    assert found.outcomes[-1].plan.names == ["mc:rollouts=10", "random"]
    weaker = cardsim.handicap(LIGHTHOUSE, ["mc", Fixed()], vary={"weaker.option": [1]}, games=4, workers=1)
    plan = weaker.outcomes[0].plan
    assert (plan.rotate, plan.players[1].option, plan.names[1]) == (True, 1, "Fixed:option=1")


def test_partners_share_the_stronger_side():
    found = cardsim.handicap("whist", vary={"rollouts": [2]}, games=40, seed=1, workers=1)
    plan = found.outcomes[0].plan
    assert (plan.names, plan.rotate) == (["mc:rollouts=2", "random"] * 2, True)
    assert found.terms.target == pytest.approx(2 / 3) and found.confirmation.win_share > 0.5


def test_the_handicap_of_garbage_reaches_two_to_one():
    found = cardsim.handicap("garbage", vary={"HANDICAP": "0..60:30"}, games=600, seed=1, workers=1)
    assert (found.value, found.verdict) == (30, "confirmed")
    assert found.trials[0].low > 0.8


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--vary", "BURDN=0..9"], "BURDEN"),
        (["--vary", "BURDEN"], "NAME=LOW..HIGH"),
        (["--vary", "BURDEN=9..0"], "whole numbers"),
        (["--vary", "PLAYERS=2..4"], "number of players"),
        (["--vary", "rollouts=0..4"], "rollouts must be"),
        (["--vary", "BURDEN=0..9", "--set", "BURDEN=1"], "both set and varied"),
        (["--vary", "BURDEN=0..9", "--players", "mc"], "two players"),
        (["--vary", "BURDEN=0..9", "--ratio", "2:0"], "ratio"),
        (["--vary", "BURDEN=0..9", "--ratio", "nan"], "ratio"),
        (["--vary", "BURDEN=0..9", "--seat", "2"], "seat"),
        (["--vary", "BURDEN=0..9", "--seats", "1"], "only one side"),
    ],
)
def test_wrong_usage_leaves_nothing_behind(arguments, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, output, errors = run("handicap", ODDS, *arguments)
    assert (status, output) == (2, "") and words in errors
    assert not list(tmp_path.glob("results/*"))


def test_a_stored_search_is_extended_reported_again_and_never_mixed(tmp_path):
    on_odds("0..100:5", games=50, out=tmp_path)
    extended = on_odds("0..100:5", games=2000, out=tmp_path)
    assert extended.to_json() == on_odds("0..100:5", games=2000).to_json()
    games = cardsim.open_run(tmp_path)[f"fresh/BURDEN={extended.value}"].games
    assert (games.rank_0 == 1).mean() == extended.confirmation.win_share

    before = contents(tmp_path)
    for change in {"games": 50}, {"seed": 2}, {"ratio": 3}, {"values": "0..90:5"}, {"seats": 3}, {"seat": 1}:
        with pytest.raises(cardsim.UsageError, match="holds a different run"):
            on_odds(**{"values": "0..100:5", "games": 2000, "out": tmp_path} | change)
    (tmp_path / "index.html").unlink()
    (tmp_path / "handicap.csv").unlink()
    assert run("report", tmp_path)[0] == 0
    assert contents(tmp_path) == before


def test_an_unfinished_search_has_no_report(tmp_path):
    on_odds([30], games=50, out=tmp_path)
    next(tmp_path.glob("records/*fresh*/games/*")).unlink()
    as_if_interrupted(tmp_path)
    status, _, errors = run("report", tmp_path)
    assert status == 1 and "is unfinished" in errors
