import json
import pickle

import numpy as np
import pytest
from support.games import odd_game
from support.paths import FERRY

from cardsim import compare
from cardsim.engine import load
from cardsim.errors import UsageError

pytestmark = pytest.mark.usefixtures("blank_figures")


@pytest.fixture(autouse=True)
def no_report(monkeypatch):
    """Drawing it would take most of a stored comparison's time."""
    monkeypatch.setattr("cardsim.report.files.Report.write", lambda *_: None)


def measured(game, count=20, **options):
    return compare([game], games=count, seed=1, workers=1, **options).games[0]


def undefined(game):
    return {name: value.reason for name, value in game.measures.items() if value.value is None}


def test_ferry_has_its_exact_win_shares_and_fairness():
    ferry = measured(load(FERRY), 200)
    for share, exact in zip(ferry.win_shares, (1417 / 2520, 649 / 2520, 227 / 1260), strict=True):
        assert share.low < exact < share.high < share.low + 0.02
    assert ferry.measures["fairness"].low < 3 * 227 / 1260 < ferry.measures["fairness"].high
    # Options run 3, 3, 3, 2, 2, 2, 1, 1, 1, a slope of -0.3.
    assert ferry.measures["convergence"].to_json() == {"value": 0.65, "low": 0.65, "high": 0.65}


def test_order_comes_near_that_of_perfect_play(tmp_path):
    """The skilled player keeps its better card for last; the random one keeps either."""
    deck = np.repeat([1, 2, 3, 4], 8)
    a, b, c = np.indices((32, 32, 32)).reshape(3, -1)
    dealt = (a != b) & (a != c) & (b != c)
    margin = (np.maximum(deck[a], deck[b]) - deck[c])[dealt]
    exact = np.sign(margin).mean()
    order = measured(odd_game(tmp_path, "plain"), 1500).measures["order"]
    # Ten rollouts now and then pick the worse card, so the player falls a little short of perfect.
    assert 0.6 * exact < order.low < order.value < exact + (order.high - order.value)


@pytest.mark.parametrize(
    ("convention", "random_games", "rotates"), [("default", 500, True), ("blog", 5, False)]
)
def test_the_three_experiments(convention, random_games, rotates):
    plans = [
        outcome.plan for outcome in compare([load(FERRY)], games=5, seed=1, convention=convention).outcomes
    ]
    assert [(plan.games, plan.rotate) for plan in plans] == [(random_games, False), (5, rotates), (5, False)]
    assert [sum(player.name != "random" for player in plan.players) for plan in plans] == [0, 1, 3]


def test_the_table_and_the_json_agree(tmp_path):
    comparison = compare([load(FERRY), odd_game(tmp_path, "solo")], games=20, seed=1)
    ferry, solo = json.loads(json.dumps(comparison.to_json(), allow_nan=False))["games"]
    table = pickle.loads(pickle.dumps(comparison)).table
    assert (ferry["name"], ferry["seats"]) == ("Ferry3", 3)
    assert table.seats.to_dict() == {"Ferry3": 3, "solo": 1}
    assert ferry["measures"].pop("skill_trace") is None
    for name, value in ferry["measures"].items():
        assert table.loc["Ferry3", [name, f"{name}_low", f"{name}_high"]].tolist() == list(value.values())
        assert value["low"] <= value["value"] <= value["high"]
    assert solo["measures"]["drama"] is None and np.isnan(table.drama["solo"])


def test_one_player(tmp_path):
    solo = measured(odd_game(tmp_path, "solo"))
    assert undefined(solo) == {
        "order": "the rules do not say which scores win",
        **dict.fromkeys(("fairness", "drama", "security"), "a game with one side has no places to compare"),
    }
    assert solo.measures["convergence"].value == 1
    assert len(solo.tallies) == 2


def test_no_decisions(tmp_path):
    reasons = undefined(measured(odd_game(tmp_path, "automatic")))
    assert reasons == dict.fromkeys(
        ("convergence", "spread", "drama", "security"), "the game has no decisions"
    )


def test_all_ties(tmp_path):
    values = {name: value.value for name, value in measured(odd_game(tmp_path, "tied")).measures.items()}
    del values["convergence"]
    assert values == {"order": 0, "skill_gain": None, "fairness": 1, "spread": 0, "drama": 0, "security": 1}


def test_partners_win_as_one_side(tmp_path):
    partners = measured(odd_game(tmp_path, "partners"))
    shares = [share.value for share in partners.win_shares]
    assert partners.sides == [[0, 2], [1, 3]] and len(shares) == 2 and sum(shares) == pytest.approx(1)
    assert not undefined(partners)


def test_sixteen_players(tmp_path):
    crowd = measured(odd_game(tmp_path, "crowd"), 4)
    assert not undefined(crowd)
    assert crowd.leads.trend.curves().shape == (100, 16)


def test_a_game_that_never_ends_gets_only_a_trial(tmp_path):
    endless, plain = compare(
        [odd_game(tmp_path, kind) for kind in ("endless", "plain")], games=20, seed=1
    ).games
    assert set(undefined(endless).values()) == {"no random game finished"} and len(undefined(endless)) == 7
    assert (endless.tally.games, endless.tally.unfinished, endless.tally.rollouts) == (100, 100, 0)
    assert not undefined(plain)


def test_failed_games_are_counted_apart(tmp_path):
    fragile = measured(odd_game(tmp_path, "fragile"))
    random = fragile.tallies["random"]
    assert random.failed / 2000 == pytest.approx(1 - 24 / 32 * 23 / 31, abs=0.04)
    assert fragile.random.side_wins.games == random.finished == 2000 - random.failed
    assert fragile.to_json()["failed_rollouts"] > 0


def test_namesakes_are_told_apart(tmp_path):
    two, three = (odd_game(tmp_path, "plain", seats=seats) for seats in (2, 3))
    comparison = compare([two, three, two], games=2, seed=1, out=tmp_path / "run")
    assert list(comparison.table.index) == [
        "plain (2 players) (1)",
        "plain (3 players)",
        "plain (2 players) (2)",
    ]
    assert [game["name"] for game in comparison.to_json()["games"]] == ["plain"] * 3


@pytest.mark.parametrize(
    ("options", "message"),
    [({"games": 0}, "number of games"), ({"seed": -1}, "seed"), ({"convention": "mine"}, "default, blog")],
)
def test_wrong_arguments(options, message):
    with pytest.raises(UsageError, match=message):
        compare([load(FERRY)], **{"seed": 1} | options)


def test_no_games():
    with pytest.raises(UsageError, match="at least one game"):
        compare([], seed=1)
