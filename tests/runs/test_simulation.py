import pickle
import statistics
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.folders import assert_same_records
from support.paths import FERRY, LEDGE, MISTAKES
from support.players import Fixed

import cardsim
from cardsim.records.rows import no_games
from cardsim.studies.simulate import study as simulation
from cardsim.studies.simulate.totals import Totals


def test_the_summary_is_what_pandas_makes_of_the_records():
    run = cardsim.simulate(LEDGE, games=900, seed=2, seats=3, limits={"decisions": 5})
    summary, games = run.to_json(), run.games[run.games.cause == "finished"]
    assert summary["finished"] == len(games) < 900

    def moments(values):
        return pytest.approx({"mean": values.mean(), "sd": values.std()}, rel=1e-12)

    assert summary["decisions"] == moments(games.decisions)
    assert summary["options"] == moments(games.options / games.decisions)
    assert summary["score"] == [moments(games[f"score_{seat}"]) for seat in range(3)]
    first = games.filter(like="rank_") == 1
    assert summary["win_share"] == pytest.approx(first.div(first.sum(axis=1), axis=0).mean().tolist())


def test_games_that_stop_early_are_counted_apart_and_never_scored():
    run = cardsim.simulate(LEDGE, games=5400, seed=1, limits={"decisions": 3})
    summary = run.to_json()
    for ending, chance in ("finished", 13 / 27), ("failed", 13 / 27), ("unfinished", 1 / 27):
        assert abs(summary[ending] - 5400 * chance) < 4 * (5400 * chance * (1 - chance)) ** 0.5
    causes = run.games.cause.value_counts()
    assert (causes["division_by_zero"], causes["decisions"]) == (summary["failed"], summary["unfinished"])
    assert run.games.score_0.isna().tolist() == (run.games.cause != "finished").tolist()


INT32 = st.integers(-(2**31), 2**31 - 1)
ROWS = st.lists(st.tuples(st.integers(1, 50), st.integers(1, 10**13), INT32 | st.integers(-9, 9)), min_size=2)


@settings(deadline=None, derandomize=True, max_examples=60)
@given(ROWS, st.data())
def test_totals_are_exact_however_large_the_numbers_and_wherever_the_cut(rows, data):
    def totals(part):
        decisions, options, scores = np.array(part, np.int64).reshape(-1, 3).T
        games = replace(
            no_games(1).games,
            cause=np.zeros(len(part), np.int8),
            decisions=decisions.astype(np.int32),
            options=options,
            scores=scores.astype(np.int32)[:, None],
            ranks=np.ones((len(part), 1), np.int16),
        )
        return Totals.of(replace(no_games(1), games=games), (0,), None, True)

    cut = data.draw(st.integers(0, len(rows)))
    whole = totals(rows[:cut]) + totals(rows[cut:])
    assert whole == totals(rows)
    for moments, values in [
        (whole.options, [Fraction(options, decisions) for decisions, options, _ in rows]),
        (whole.score(0), [Fraction(score) for *_, score in rows]),
    ]:
        assert moments.mean == float(statistics.mean(values))
        assert moments.sd == pytest.approx(statistics.stdev(values), rel=1e-15)


def test_the_last_player_fills_the_remaining_seats():
    run = cardsim.simulate(FERRY, ["mc:rollouts=2", Fixed()], games=3, seed=1)
    assert run.games.filter(like="player_").iloc[2].tolist() == ["mc:rollouts=2", "Fixed", "Fixed"]
    assert run.decisions.decision.tolist() == list(range(9)) * 3
    first = run.estimates[run.estimates.game == 1]
    assert first.decision.tolist() == [0, 0, 0, 3, 3, 6]
    assert first.option.tolist() == [0, 1, 2, 0, 1, 0]
    assert set(first.rollouts) == {2}


def test_a_run_too_large_to_hold_gives_the_same_tables(monkeypatch):
    held = cardsim.simulate(FERRY, games=50, seed=1, keep_decisions=5)
    monkeypatch.setattr(simulation, "MOST_HELD", 10)
    assert_same_records(cardsim.simulate(FERRY, games=50, seed=1, keep_decisions=5), held)
    assert len(held.decisions) == 45


def test_a_run_can_be_pickled():
    run = cardsim.simulate(FERRY, "mc", games=5)
    copy = pickle.loads(pickle.dumps(run))
    assert copy.to_json() == run.to_json()
    assert_same_records(copy, run)


@pytest.mark.parametrize(
    "wrong",
    [
        {"games": 0},
        {"games": 2.5},
        {"games": True},
        {"seed": -1},
        {"seed": 2**63},
        {"seed": "1"},
        {"workers": 0},
        {"keep_decisions": -1},
        {"players": []},
        {"players": ["random"] * 4},
        {"players": Fixed},
        {"players": "nobody"},
    ],
    ids=str,
)
def test_a_wrong_argument_is_refused_before_anything_is_written(wrong, tmp_path):
    with pytest.raises(cardsim.UsageError):
        cardsim.simulate(FERRY, out=tmp_path / "run", **wrong)
    assert not list(tmp_path.iterdir())


def test_signs_of_a_mistake_are_pointed_out(tmp_path):
    def findings(game, players="random"):
        return "\n".join(cardsim.simulate(game, players, games=20, seed=1).findings)

    assert findings(FERRY) == ""
    assert "every game was a tie" in findings(MISTAKES / "10_misspelt_storage.rcy")
    assert "rollouts met a fault or a limit" in findings(LEDGE, "mc")
    over_at_once = tmp_path / "over.rcy"
    over_at_once.write_text(
        LEDGE.read_text().replace("(set (game sto FOOTING) 1)", "(set (game sto STOPPED) 1)")
    )
    assert "no game had a decision" in findings(over_at_once)


def test_every_public_name_exists():
    assert all(getattr(cardsim, name) for name in cardsim.__all__)
    assert not hasattr(cardsim, "nothing")
