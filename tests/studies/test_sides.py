"""Partners are measured as one side, and a game with one side by its score."""

from itertools import combinations
from math import sqrt
from statistics import mean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from support.batches import Played, batch
from support.commands import command
from support.games import odd_game
from support.paths import FERRY

import cardsim
from cardsim.measures.sides import by_side
from cardsim.studies.compare.findings import findings

TOGETHER = FERRY.parents[1] / "faults" / "Together2.rcy"
DEALS = [(hand, [card for card in range(1, 7) if card not in hand]) for hand in combinations(range(1, 7), 3)]
BEST = [max(ours) + max(theirs) for ours, theirs in DEALS]
RANDOM = [one + other for ours, theirs in DEALS for one in ours for other in theirs]


def together(folder, *changes):
    text = TOGETHER.read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (path := folder / "together.rcy").write_text(text, encoding="utf-8")
    return path


WON_AT_TEN = "using (game points WORTH))))", "using (game points WORTH)) (win 10)))"
NO_TEAM = "(create teams (0, 1))", ""


def holds(value, exact):
    return value.low <= exact <= value.high


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(0, 3), min_size=2, max_size=8), st.lists(st.integers(0, 2), min_size=4, max_size=4)
)
def test_a_side_ranks_behind_the_sides_that_outscore_it(teams, scores):
    numbered = list(dict.fromkeys(teams))
    sides = [numbered.index(team) for team in teams]
    ranks = [1 + sum(scores[other] > scores[side] for other in sides) for side in sides]
    expected = [1 + sum(scores[other] > scores[side] for other in {*sides}) for side in sorted({*sides})]
    assert by_side(batch([Played(ranks)]), sides).games.ranks.tolist() == [expected]


def test_whist_is_a_contest_of_two(tmp_path):
    (whist,) = cardsim.compare("whist", games=100, seed=1, out=tmp_path).games
    run = cardsim.open_run(tmp_path)["whist/all-skilled"]
    chosen = run.estimates.merge(run.decisions[["game", "decision", "choice"]]).query("option == choice")
    dramas, securities = [], []
    for game, points in chosen.groupby("game"):
        # A team places first or third, so a mean place of 2 lies midway between the teams.
        winner = int(run.games.rank_0[game] > 1)
        places = points[f"rank_sum_{winner}"] / points.rollouts
        behind = places[places >= 2]
        dramas.append(np.sqrt((behind - 2) / 2).mean() if len(behind) else 0)
        securities.append(1 - len(behind) / len(places))
    drama, security = whist.measures["drama"], whist.measures["security"]
    assert (drama.value, security.value) == approx((mean(dramas), mean(securities)))
    # Measured in the places of four seats, the gap between the teams would be 2/3 as deep.
    assert holds(drama, 0.25 / sqrt(2 / 3)) and holds(security, 0.70)

    lone = cardsim.open_run(tmp_path)["whist/one-skilled"].games
    won = np.mean([lone[f"rank_{game % 4}"][game] == 1 for game in range(100)])
    assert whist.measures["order"].value == approx(2 * won - 1)
    assert findings(whist)[0].claim == "Team 1 has an advantage"


def test_the_blog_still_ranks_seats():
    (whist,) = cardsim.compare("whist", games=60, seed=1, convention="blog").games
    assert len(whist.win_shares) == 4 and whist.measures["drama"].low > 0.35


def test_simulate_gives_partners_their_sides_wins():
    found = command("simulate", "whist", "--games", 200, "--seed", 1, "--json")
    first, second = found["sides"]
    assert (first["seats"], second["seats"]) == ([0, 2], [1, 3])
    assert first["win_share"]["value"] == approx(found["win_share"][0] + found["win_share"][2])
    assert f"{first['win_share']['value']:.1%}" in command("simulate", "whist", "--games", 200, "--seed", 1)


@pytest.mark.parametrize("changes", [[WON_AT_TEN], [WON_AT_TEN, NO_TEAM]], ids=["a team", "a shared score"])
def test_one_side_is_measured_by_its_score(tmp_path, changes):
    game = together(tmp_path, *changes)
    (found,) = cardsim.compare(game, games=300, seed=2, player="mc:rollouts=100").games
    best, random = (mean(score >= 10 for score in scores) for scores in (BEST, RANDOM))
    exact = {
        "score": mean(BEST),
        "random_score": mean(RANDOM),
        "win_rate": best,
        "random_win_rate": random,
        "order": (best - random) / (1 - random),
        "skill_gain": mean(np.sign(np.subtract.outer(BEST, RANDOM)).ravel().tolist()),
    }
    assert (exact["score"], exact["random_score"]) == (10.5, 7)
    assert [name for name, value in exact.items() if not holds(found.values[name], value)] == []
    assert found.measures["spread"].low > 0.5 and findings(found)[0].claim == "Skill counts for a lot"


def test_simulate_says_how_often_one_side_wins(tmp_path):
    assert cardsim.simulate(TOGETHER, games=10, seed=1).to_json()["sides"][0]["win_share"] is None
    run = cardsim.simulate(together(tmp_path, WON_AT_TEN), games=500, seed=1)
    assert run.to_json()["sides"][0]["win_share"]["value"] == (run.games.score_0 >= 10).mean()


def test_the_workbench_compares_one_side_by_its_score(tmp_path):
    game = together(
        tmp_path, WON_AT_TEN, ("(setup", "(declare 3 'HELD) (setup"), ("repeat 3", "repeat 'HELD")
    )
    result = cardsim.sweep(game, {"HELD": [1, 3]}, games=100, seed=1, workers=1)
    changes = result.changes[0]
    assert holds(changes["score"].change, 7 - 10.5) and changes["random_score"].verdict == "noise"
    assert {changes[name].verdict for name in ("score", "score_gain", "win_rate", "order")} == {"real"}
    assert cardsim.balance(game, {"HELD": "1..3"}, "win_rate=max", games=60, seed=1, workers=1).settings == {
        "HELD": 3
    }


def test_a_shared_score_makes_one_side_in_a_tournament_and_a_handicap(tmp_path):
    game, out = together(tmp_path, NO_TEAM), tmp_path / "run"
    result = cardsim.tournament(game, ["mc", "random"], games=60, seed=1, out=out)
    assert result.verdict.startswith("mc is best")
    table = (out / "standings.csv").read_bytes()
    command("report", out)
    assert (out / "standings.csv").read_bytes() == table
    with pytest.raises(cardsim.UsageError, match="only one side"):
        cardsim.handicap(game, ["mc", "random"], vary={"rollouts": "1..4"})


def test_team_mates_with_scores_of_their_own_are_rivals(tmp_path):
    game = odd_game(tmp_path, "plain", seats=4, teams="(create teams (0, 2) (1, 3))")
    assert list(cardsim.tournament(game, ["mc", "random"], games=8, seed=1).seat_effects.side) == [0, 1, 2, 3]
