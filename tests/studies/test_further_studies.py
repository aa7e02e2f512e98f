"""The further measures of real games, the user's own, other players, and reading a comparison back."""

import json
import pickle

import numpy as np
import pytest
from pytest import approx
from support.games import odd_game
from support.paths import FERRY

import cardsim
from cardsim.studies.compare import bundled
from cardsim.studies.compare.result import reopen
from cardsim.studies.measuring.flow import Flow
from cardsim.studies.measuring.results import NOT_PLAYED
from cardsim.workers import schedule

pytestmark = pytest.mark.usefixtures("blank_figures")


def compare(games, count=20, **options):
    return cardsim.compare(games, **{"games": count, "seed": 1, "workers": 1} | options)


def margin(run):
    """How far apart the
    scores end.

    More."""
    scores = run.games.filter(like="score_")
    return 1e7 / 3 * (scores.max(axis=1) - scores.min(axis=1))


def first_choice(run):
    return run.decisions.query("game % 2 == 0").groupby("game").choice.first()


first_choice.experiment = "one-skilled"


def test_ferry_has_its_known_shape(tmp_path):
    """Nine decisions, with 3, 3, 3, 2, 2, 2, 1, 1, 1 options."""
    (ferry,) = compare(FERRY, 60, out=tmp_path).games
    values = {name: value.value for name, value in ferry.further.items()}
    known = {"duration": 9, "duration_sd": 0, "unforced_duration": 6, "forced_share": 1 / 3, "branching": 2}
    assert {name: values[name] for name in known} == approx(known)
    assert values["completion"] + values["drawishness"] + values["timeouts"] == approx(1)
    assert [value.reason for value in ferry.further.values() if value.low is None] == [NOT_PLAYED]

    run = cardsim.open_run(tmp_path)
    lone, random = (
        [games[f"score_{game % 3}"][game] for game in games.game]
        for games in (run["Ferry3/one-skilled"].games, run["Ferry3/random"].games)
    )
    assert values["score_gain"] == approx(np.mean(lone) - np.mean(random))


def test_partners_who_win_together_do_not_draw(tmp_path):
    partners, tied = compare([odd_game(tmp_path, kind) for kind in ("partners", "tied")], 40).games
    assert 0.3 < partners.further["completion"].value < 1
    assert (tied.further["drawishness"].value, tied.further["decisiveness"].reason) == (1, "nobody ever lost")


def test_the_notable_games_are_those_of_the_records(tmp_path):
    (game,) = compare("ninety-eight", 30, out=tmp_path).games
    run = cardsim.open_run(tmp_path)["ninety-eight/all-skilled"]
    chosen = run.estimates.merge(run.decisions).query("option == choice")

    def drama(number):
        points, ranks = chosen[chosen.game == number], run.games.iloc[number]
        winners = [seat for seat in range(4) if ranks[f"rank_{seat}"] == 1]
        depths = [(points[f"rank_sum_{seat}"] / points.rollouts - 1.5) / 3 for seat in winners]
        return np.mean([np.sqrt(depth[depth >= 0]).mean() if (depth >= 0).any() else 0 for depth in depths])

    notable, lengths = game.to_json()["notable"], run.games.decisions
    assert (notable["experiment"], notable["longest"]) == ("all-skilled", lengths.idxmax())
    assert notable["dramatic"] == max(range(30), key=drama)
    assert abs(lengths[notable["typical"]] - lengths.mean()) < lengths.std()


def test_own_measures_are_means_over_games(tmp_path):
    comparison = compare(FERRY, measures=[margin, first_choice], out=tmp_path)
    run, row = cardsim.open_run(tmp_path), pickle.loads(pickle.dumps(comparison)).table.iloc[0]
    assert row.margin_low < row.margin == approx(margin(run["Ferry3/all-skilled"]).mean())
    assert row.first_choice == approx(first_choice(run["Ferry3/one-skilled"]).mean())
    assert "How far apart the scores end.</td>" in (tmp_path / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("measures", "message"),
    [
        ({"mine": lambda run: 0.5}, "for each row of run.games"),
        ({"mine": lambda run: ["a"] * len(run.games)}, "finite number"),
        ({"mine": lambda run: run.games.decisions / 0}, "finite number"),
        ({"mine": lambda run: run.nothing}, "mine raised AttributeError"),
        ({"drama": margin}, "is taken"),
        ([lambda run: 0], "give one a name"),
        ([3], "is a function"),
        ("no_such_module:f", "cannot load"),
    ],
)
def test_a_faulty_measure_is_named(measures, message):
    with pytest.raises(cardsim.CardsimError, match=message):
        compare(FERRY, 2, measures=measures)


def test_cuts_workers_and_reading_back_change_nothing(tmp_path, monkeypatch):
    games = [FERRY, odd_game(tmp_path, "fragile"), odd_game(tmp_path, "solo"), odd_game(tmp_path, "endless")]
    options = {"measures": margin, "skill_trace": 6, "player": "mc:rollouts=4"}
    alone = compare(games, **options).to_json()
    assert alone["player"] == "mc:rollouts=4" and alone["games"][0]["measures"]["skill_trace"]["high"] > 0
    monkeypatch.setattr(schedule, "MOST_ROWS", 400)
    monkeypatch.setattr("cardsim.workers.dispatch.WORTH_FORKING", 0)
    monkeypatch.setattr("cardsim.report.files.Report.write", lambda *_: None)
    assert compare(games, workers=2, out=tmp_path / "run", **options).to_json() == alone
    assert reopen(tmp_path / "run", margin).to_json() == alone
    assert compare(games, out=tmp_path / "run", **options).to_json() == alone


def test_each_level_of_the_skill_trace_doubles_the_search():
    plans = [
        each.plan
        for each in compare(FERRY, 2, skill_trace=3, player="mc:rollouts=7:memory=none").outcomes[3:]
    ]
    assert [[player.rollouts for player in plan.players] for plan in plans] == [
        [2 << level, 1 << level, 1 << level] for level in range(8)
    ]
    assert all(plan.rotate and plan.games == 3 and "memory=none" in plan.players[0].name for plan in plans)
    for player in "ismcts:iterations=5", "mc:playouts=5":
        last = compare(FERRY, 2, skill_trace=1, player=player).outcomes[-1].plan
        assert [each.name for each in last.players[:2]] == [player[:-1] + n for n in ("2048", "1024")]
    with pytest.raises(cardsim.UsageError, match="not of random"):
        compare(FERRY, 2, skill_trace=3, player="random")


class First(cardsim.Player):
    def choose(self, view, rng):
        return 0


def test_a_player_without_estimates_leaves_those_measures_undefined(tmp_path):
    (ferry,) = compare(FERRY, 5, player=First(), out=tmp_path).games
    why = "the player First records no estimates"
    assert {name for name, value in ferry.values.items() if value.reason == why} == {
        *("spread", "drama", "security", "lead_change", "decisiveness", "decisive_level", "stability"),
        *("clarity_narrowness", "clarity_variance", "decision_spread", "lead_settled", "leader_wins"),
    }
    assert ferry.measures["order"].value is not None and ferry.notable["typical"] is not None
    assert reopen(tmp_path).games[0].values == ferry.values


def test_a_simulation_shows_as_a_table_in_a_notebook():
    player = First()
    player.name = "<b>"
    run = cardsim.simulate(FERRY, [player, "random"], games=4, seed=1)
    html = run._repr_html_()
    assert "<td>&lt;b&gt;</td>" in html and f"<td>{run.to_json()['score'][0]['mean']}" in html


def edges(flow):
    return {(*edge.source[:2], *edge.target[:2], edge.kind): n / flow.games for edge, n in flow.cards.items()}


def test_information_flow_counts_real_moves_and_not_trials():
    assert edges(Flow.of(cardsim.load("agram").rules, 1)) == {
        ("table", "STOCK", "player", "HAND", "plain"): 24,
        ("player", "HAND", "player", "TRICK", "plain"): 24,
        ("player", "TRICK", "table", "DISCARD", "plain"): 24,
    }


def test_information_flow_marks_taken_and_shared_cards(tmp_path):
    me, you = "(current player)", "(next player)"
    turn = f"""(choice ((any ({me} iloc HAND) 'C (move 'C (top ({me} vloc KEPT))))))
      (do ((remember (top ({me} vloc KEPT)) (top (game mem SEEN)))
           (swap (top ({me} vloc KEPT)) (top (game hloc STOCK)))
           (move (top ({me} iloc HAND)) (top ({you} iloc GIFT)))))"""
    assert edges(Flow.of(odd_game(tmp_path, "plain", turn=turn).rules, 1)) == {
        ("table", "STOCK", "player", "HAND", "plain"): 4,
        ("player", "HAND", "player", "KEPT", "plain"): 2,
        ("player", "KEPT", "table", "SEEN", "plain"): 2,
        ("player", "KEPT", "table", "STOCK", "taken"): 2,
        ("table", "STOCK", "player", "KEPT", "plain"): 2,
        ("player", "HAND", "another player", "GIFT", "shared"): 2,
    }


def test_the_stored_figures_of_the_bundled_games_are_current():
    stored, now = json.loads(bundled.FILE.read_bytes()), bundled.made_from()
    assert stored["made_from"] == now, "they are stale: run `python -m cardsim.studies.compare.bundled`"
    assert list(stored["figures"]) == list(now["rules"])
    assert stored.get("experts_made_from") == bundled.experts_made_from(), "the experts' are stale: run it"


@pytest.mark.parametrize(
    ("target", "value"),
    [
        ("cardsim.measures.definitions.fairness.side_fairness", lambda *_: 1),
        ("cardsim.measures.intervals.ALPHA", 0.1),
    ],
)
def test_a_changed_measure_would_be_noticed(monkeypatch, target, value):
    before = bundled.made_from()
    monkeypatch.setattr(target, value)
    assert bundled.made_from() != before
