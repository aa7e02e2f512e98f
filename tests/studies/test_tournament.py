import csv
import pickle
from collections import Counter
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from pytest import approx
from support.folders import contents
from support.games import odd_game
from support.paths import FERRY, FORMATS, LEDGE
from support.processes import finish, python, wait_until

import cardsim
from cardsim.ratings import elo
from cardsim.studies.rebuild import rebuild
from cardsim.studies.runner import Runner
from cardsim.studies.tournament import study
from cardsim.studies.tournament.lineups import lineups
from cardsim.terminal.findings import command_for

FIELD = ["random", "mc:rollouts=1", "mc"]


class Broken(cardsim.Player):
    def __init__(self, rate=1.0):
        self.rate = rate

    def choose(self, view, rng):
        if rng.random() < self.rate:
            raise RuntimeError("out of ideas")
        return 0


class KeepsBest(cardsim.Player):
    """In the odd games, the card played last scores."""

    def choose(self, view, rng):
        worth = [["ONE", "TWO", "THREE", "FOUR"].index(each.cards[0]["RANK"]) for each in view.options]
        return worth.index(min(worth))


def stored(rules, players, out, workers=1, progress=None, **options):
    """Stores the records but spares the report, which takes most of a small tournament's time."""
    with patch.object(Runner, "publish", lambda self, result: result):
        return cardsim.tournament(
            rules, players, seed=1, workers=workers, out=out, progress=progress, **options
        )


def figures(result):
    return [table.to_dict() for table in (result.standings, result.seat_effects, result.games)]


@pytest.mark.parametrize(("entrants", "sides"), [(2, 2), (5, 2), (6, 3), (6, 4), (8, 4)])
def test_a_round_robin_seats_every_table_once_and_stays_level(entrants, sides):
    every = list(combinations(range(entrants), sides))
    seated = lineups(np.arange(len(every)), entrants, sides, False)
    assert sorted(tuple(sorted(table)) for table in seated.tolist()) == every
    played = np.cumsum([np.bincount(table, minlength=entrants) for table in seated], axis=0)
    assert np.ptp(played, axis=1).max() <= sides


@pytest.mark.parametrize(("entrants", "sides"), [(2, 3), (2, 4), (3, 4), (4, 4), (3, 7), (4, 3)])
def test_everyone_has_as_many_seats_and_the_same_neighbours(entrants, sides):
    seated = lineups(np.arange(240), entrants, sides, False)
    assert len(set(np.bincount(seated.ravel()))) == 1
    neighbours = Counter(zip(seated.ravel(), np.roll(seated, 1, axis=1).ravel(), strict=True))
    assert len({count for (one, other), count in neighbours.items() if one != other}) == 1
    assert all(len({tuple(np.roll(table, turn)) for turn in range(sides)}) == sides for table in seated[:12])


def test_a_field_too_large_for_every_table_is_level_too():
    assert set(np.bincount(lineups(np.arange(400), 200, 6, False).ravel())) == {12}


@pytest.mark.parametrize("players", [FIELD[::2], FIELD, [*FIELD, "random", "mc:rollouts=2"]])
def test_each_deal_is_replayed_with_the_seats_rotated(players, tmp_path):
    result = stored(FERRY, players, tmp_path, games=100)
    games = cardsim.open_run(tmp_path).games
    assert list(games.deal) == [number // 3 for number in range(102)]
    seats = games.filter(like="player_").to_numpy().reshape(-1, 3, 3)
    assert all((np.roll(deal[0], turn) == deal[turn]).all() for deal in seats for turn in (1, 2))

    # The standings again, from the stored table.
    first = games.filter(like="rank_").to_numpy() == 1
    wins, names = first / first.sum(axis=1, keepdims=True), seats.reshape(-1, 3)
    ranks = games.filter(like="rank_").to_numpy()
    assert len(set(result.standings.player)) == len(players)
    for row in result.standings.itertuples():
        assert row.games == (names == row.player).any(axis=1).sum()
        assert row.win_share == approx(wins[names == row.player].sum() / row.games)
    scores = [
        (np.sign(theirs - ours) + 1) / 2
        for who, rank in zip(names, ranks, strict=True)
        for ours in rank[who == "mc"]
        for theirs in rank[who == "random"]
    ]
    assert result.head_to_head.loc["mc", "random"] == approx(np.mean(scores))
    assert result.head_to_head.loc["random", "mc"] == approx(1 - np.mean(scores))


def test_the_command_for_a_game_plays_its_deal(tmp_path):
    result = stored(FERRY, FIELD, tmp_path, games=30)
    row = cardsim.open_run(tmp_path).games.iloc[25]
    *_, players, _, seed, _, number = command_for(result.outcomes[0].plan, 25).split()
    again = cardsim.simulate(FERRY, players, games=int(number) + 1, seed=int(seed)).games.iloc[-1]
    assert list(again.filter(regex="score_|player_")) == list(row.filter(regex="score_|player_"))


def test_equals_tie_and_the_seats_have_their_exact_shares():
    result = cardsim.tournament(FERRY, "random,random,random", games=60_000, seed=1, workers=1)
    assert list(result.standings.player) == ["random", "random (2)", "random (3)"]
    assert list(result.standings.rating) == [1500] * 3  # duplicate play cancels all the luck
    assert "too close to call" in result.verdict
    seats = result.seat_effects
    assert list(seats.win_share) == approx([1417 / 2520, 649 / 2520, 227 / 1260], abs=0.012)
    assert seats.low[0] > 0 > seats.high[2]


def test_a_known_edge_gets_its_exact_rating(tmp_path):
    # Each has two of 32 cards. One scores the higher of its own, and the other either one.
    cards = [rank for rank in range(4) for _ in range(8)]
    edges = [
        np.sign(max(cards[a], cards[b]) - cards[c])
        for a, b in combinations(range(32), 2)
        for c in range(32)
        if c not in (a, b)
    ]
    score = (np.mean(edges) + 1) / 2
    result = cardsim.tournament(
        odd_game(tmp_path, "plain"), ["random", KeepsBest()], games=1500, seed=1, workers=1
    )
    (gap,) = result.gaps.itertuples()
    assert (gap.player, gap.meetings) == ("KeepsBest", 1500)
    assert gap.low < elo.gap_for(score / (1 - score)) < gap.high < gap.low + 50
    assert result.verdict.startswith("KeepsBest is best, ahead of random")


def test_partners_are_one_entrant(tmp_path):
    result = stored(odd_game(tmp_path, "partners"), FIELD, tmp_path / "run", games=59)
    games = cardsim.open_run(tmp_path / "run").games
    assert len(games) == 60 and games.deal.nunique() == 30
    assert (games.player_0 == games.player_2).all() and (games.player_1 == games.player_3).all()
    assert (games.player_0 != games.player_1).all()
    assert list(result.standings.games) == [40] * 3
    assert result.standings.win_share.sum() == approx(1.5)
    assert list(result.seat_effects.side) == [0, 1, 0, 1]


def test_in_a_gauntlet_the_others_never_meet():
    result = cardsim.tournament(FERRY, FIELD[::-1], games=120, format="gauntlet", seed=1, workers=1)
    assert dict(zip(result.standings.player, result.standings.games, strict=True)) == {
        "mc": 120,
        "mc:rollouts=1": 60,
        "random": 60,
    }
    assert np.isnan(result.head_to_head.loc["random", "mc:rollouts=1"])
    assert result.standings.rating.notna().all()


def test_a_game_for_one_is_played_in_turn_beside_other_games(tmp_path):
    games = [odd_game(tmp_path, "solo"), FERRY]
    result = cardsim.tournament(games, ["random", "mc"], games=100, seed=1, workers=1)
    assert result.games[["deals", "games"]].values.tolist() == [[50, 100], [34, 102]]
    solo = result.by_game[result.by_game.game == "solo"]
    assert list(solo.player) == ["mc", "random"] and list(solo.games) == [50, 50]
    assert solo.low.iloc[0] > 1500
    assert list(result.standings.games) == [152, 152]
    assert set(result.seat_effects.game) == {"Ferry3"}


def test_games_that_stop_early_count_for_nobody(tmp_path):
    ledge = cardsim.load(LEDGE, limits={"decisions": 3})
    result = cardsim.tournament(ledge, "random,random", games=600, seed=1, workers=1)
    (counts,) = result.games.itertuples()
    assert counts.failed > counts.unfinished > 0
    assert list(result.standings.games) == [counts.finished] * 2
    assert f"{600 - counts.finished} of 600 games" in result.notes[0]

    nothing = cardsim.tournament(odd_game(tmp_path, "endless"), FIELD[:2], precision=10, out=tmp_path / "run")
    assert [row["rating"] for row in nothing.to_json()["standings"]] == [None, None]
    assert "nobody is rated" in (tmp_path / "run" / "index.html").read_text(encoding="utf-8")


def test_a_player_that_always_fails_is_withdrawn_and_the_others_are_rated(tmp_path):
    players = ["random", Broken(), "mc"]
    result = stored(FERRY, players, tmp_path, games=180)
    assert list(result.standings.player) == ["mc", "random", "Broken"]
    assert list(result.standings.games) == [162, 162, 0]
    assert list(result.standings.forfeits) == [0, 0, 18]
    assert result.to_json()["standings"][2]["rating"] is None
    assert "Broken forfeited 18 of its 18 games of Ferry3 and was withdrawn" in result.notes[0]
    assert "Broken" in result.findings[0] and "out of ideas" in result.findings[0]
    assert figures(study.reopen(tmp_path))[1:] == figures(result)[1:]
    longer = stored(FERRY, players, tmp_path, games=240)
    assert_frame_equal(longer.standings, stored(FERRY, players, None, games=240).standings)


def test_an_occasional_forfeit_is_a_loss_and_says_nothing_of_the_others():
    result = cardsim.tournament(FERRY, ["random", Broken(0.05), "mc"], games=150, seed=1, workers=1)
    forfeits = result.standings.set_index("player").forfeits["Broken"]
    assert 0 < forfeits == result.games.failed[0]
    meetings = {frozenset(row[:2]): row[2] for row in result.gaps.values}
    assert meetings[frozenset(["mc", "Broken"])] == 150
    assert meetings[frozenset(["mc", "random"])] == 150 - forfeits

    alone = cardsim.tournament(FERRY, [Broken(), "random"], games=60, seed=1, workers=1)
    assert list(alone.standings.win_share) == [1, 0]
    assert np.isfinite(alone.standings[["rating", "low", "high"]].to_numpy()).all()


def test_precision_gives_the_same_result_wherever_it_is_interrupted(tmp_path):
    options = {"rules": [FERRY, odd_game(tmp_path, "plain")], "players": FIELD, "precision": 12}
    totals = []
    unbroken = stored(**options, out=None, progress=lambda status: totals.append(status.total))
    assert (unbroken.standings.high - unbroken.standings.low).max() <= 12
    assert (unbroken.standings.high - unbroken.standings.low).max() > 9
    assert len(set(totals)) > 2
    for total in sorted(set(totals)):

        def interrupt(status, total=total):
            if status.total == total and status.done > 0.6 * total:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            stored(**options, out=tmp_path / "run", progress=interrupt)
    assert figures(stored(**options, out=tmp_path / "run")) == figures(unbroken)


def test_precision_gives_up_at_the_cap_and_on_the_unbeaten(monkeypatch):
    capped = cardsim.tournament(FERRY, FIELD, precision=1, games=500, seed=1, workers=1)
    assert capped.games.games[0] == 501
    assert capped.to_json()["precision_reached"] is False
    assert "was not reached" in capped.notes[0]
    monkeypatch.setattr(study, "HOPELESS", 200)
    assert cardsim.tournament(FERRY, [Broken(), "mc"], precision=50, seed=1, workers=1).games.games[0] == 201


def test_a_killed_run_on_two_workers_carries_on_to_the_same_result(tmp_path):
    players = "support.players:Dawdler,random,mc"
    command = ["-m", "cardsim", "tournament", FERRY, "--players", players, "--games", 600, "--seed", 1]
    (pids := tmp_path / "pids").mkdir()
    process = python(*command, "--workers", 2, "--out", tmp_path / "run", env={"DAWDLE": str(pids)})
    try:
        wait_until(lambda: any(pids.iterdir()) and len(list(tmp_path.rglob("*.parquet"))) > 3, process)
    finally:
        process.kill()
        finish(process)
    assert 0 < len(cardsim.open_run(tmp_path / "run").games) < 600
    with pytest.raises(cardsim.UsageError, match="is not over"):
        rebuild(tmp_path / "run")
    resumed = stored(FERRY, players, tmp_path / "run", games=600, workers=2)
    assert figures(resumed) == figures(stored(FERRY, players, None, games=600))


@pytest.mark.parametrize("change", [{"format": "gauntlet"}, {"players": FIELD[:2]}, {"games": 30}])
def test_another_tournament_is_not_mixed_in(change, tmp_path):
    options = {"rules": FERRY, "players": FIELD, "out": tmp_path, "games": 60}
    stored(**options)
    before = contents(tmp_path)
    with pytest.raises(cardsim.UsageError, match="different run"):
        stored(**options | change)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"players": ["mc"]}, "2 to 200 players"),
        ({"players": "mc,nobody"}, "no player 'nobody'"),
        ({"games": 0}, "number of games"),
        ({"precision": 0}, "precision"),
        ({"precision": float("nan")}, "precision"),
        ({"format": "swiss"}, "round-robin and gauntlet"),
    ],
)
def test_wrong_arguments(options, words):
    with pytest.raises(cardsim.UsageError, match=words):
        cardsim.tournament(FERRY, **{"players": FIELD} | options)


def test_the_report_keeps_names_as_text_and_is_rebuilt_from_the_records(tmp_path):
    named = KeepsBest()
    named.name = "=<script>$x$"
    out = tmp_path / "run"
    result = cardsim.tournament(
        odd_game(tmp_path, "plain", seats=3), [named, "random"], games=60, seed=1, out=out
    )
    page = (out / "index.html").read_text(encoding="utf-8")
    assert "<script>" not in page and "=&lt;script&gt;$x$" in page
    rows = list(csv.reader((out / "head_to_head.csv").read_text(encoding="utf-8").splitlines()))
    assert rows[0] == ["player", "'=<script>$x$", "random"] and rows[1][0] == rows[0][1]
    before = contents(out)
    (out / "index.html").unlink()
    rebuild(out)
    assert contents(out) == before
    result = pickle.loads(pickle.dumps(cardsim.tournament(FERRY, FIELD, games=30, seed=1)))
    assert len(result.judge) == 8


def test_a_tournament_stored_by_the_first_release_opens_and_is_seated_alike():
    folder = FORMATS / "studies" / "tournament-1"
    result = study.reopen(folder)
    assert result.standings.values[:, :4].tolist() == [["mc", 30, 0.6, 1542.9], ["random", 30, 0.4, 1457.1]]
    seated = np.array(["random", "mc"])[result.outcomes[0].plan.seating(np.arange(30))]
    assert (cardsim.open_run(folder).games.filter(like="player_").to_numpy() == seated).all()
