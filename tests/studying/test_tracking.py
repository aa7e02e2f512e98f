"""Tracked numbers and named stages, from play to the records, the measures and the pages."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from support.commands import command
from support.games import ENGINES, game_of, game_with
from support.pages import Page
from support.paths import FORMATS, HARVEST, HIGH_CARD

import cardsim
from cardsim.engine.chronicled import ChronicledGame
from cardsim.language.tree import MOST_TRACKED
from cardsim.studies.balance.targets import parse_targets
from cardsim.studies.measuring.key_measures import variant_measures

pytestmark = pytest.mark.usefixtures("in_empty_folder", "blank_figures")

NAMES = ("ROUND", "TRICK", "KEPT_BACK", "UNSEEN")
COLUMNS = [f"track_{name}" for name in NAMES]
UNCOUNTED = re.sub(r"\(each \w+\)|\(track .*?WORTH\)\)\)", "", HARVEST.read_text())


def worth(cards):
    return sum(int(card["RANK"]) for card in cards)


def totals_by_hand(game, number, choices):
    state, kept, unseen = game.new_state(1, number), 0, 0
    for choice in choices:
        mover = state.seat
        hands = [state.view(seat).pile("HAND").cards for seat in (0, 1)]
        shown = [card for pile in state.view(0).piles if pile.kind == "vloc" for card in pile.cards]
        kept += worth(hands[mover]) - worth(state.options[choice].cards)
        unseen += 24 - worth([*hands[0], *hands[1], *shown])
        state.apply(choice)
    assert state.tracked == dict(zip(NAMES, [2, 4, kept, unseen], strict=True))
    return [2, 4, kept, unseen]


@pytest.mark.parametrize("engine", ENGINES)
def test_only_the_moves_that_are_played_add_to_the_stored_totals(engine):
    game = cardsim.load(HARVEST, engine=engine)
    cardsim.simulate(game, ["mc:rollouts=1", "random"], games=6, seed=1, workers=1, out="run")
    run = cardsim.open_run("run")
    for number, moves in run.decisions.groupby("game"):
        assert run.games.loc[number, COLUMNS].tolist() == totals_by_hand(game, number, moves.choice)


def test_counting_changes_nothing_in_play():
    plain, counted = game_of(UNCOUNTED), game_of(HARVEST.read_text())
    assert (plain.tracked, counted.tracked) == ((), NAMES)
    ours, theirs = (
        cardsim.simulate(game, "mc:rollouts=1:memory=infer", games=3, seed=1, workers=1)
        for game in (counted, plain)
    )
    assert ours.games.drop(columns=COLUMNS).equals(theirs.games)
    assert ours.estimates.equals(theirs.estimates)
    assert list(map(str, counted.new_state(1).options)) == list(map(str, plain.new_state(1).options))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_sample_does_not_carry_the_totals(engine):
    state = cardsim.load(HARVEST, engine=engine).new_state(1)
    state.apply(0)
    assert state.tracked["UNSEEN"]
    for memory in "none", "seen":
        assert state.view(state.seat).sample(1, memory).tracked == dict.fromkeys(NAMES, 0)


def test_an_information_state_does_not_show_them():
    pytest.importorskip("pyspiel")
    from cardsim.adapters import openspiel

    seen = []
    for amount in "(sum 'THEIRS using (game points WORTH))", "(sum 'STOCK  using (game points WORTH))":
        game = openspiel.load(game_with("(turn pass)", f"(track SECRET {amount})"))
        state = game.new_initial_state()
        seen.append((state.information_state_string(0), state.observation_tensor(0)))
    assert seen[0] == seen[1]


def test_a_secret_test_that_only_tracks_leaves_an_option_as_it_reads():
    options = "(do (('KING (track LUCKY 1)) (repeat all (move (top 'ROW) (top 'HAND)))))"
    plain, counted = game_with(options.replace("('KING (track LUCKY 1))", "")), game_with(options)
    state = counted.new_state(1)
    assert str(state.options[0]) == str(plain.new_state(1).options[0])
    assert [one.message for one in counted.warnings] == [one.message for one in plain.warnings]
    state.apply(0)
    assert state.tracked == {"LUCKY": 1}


def test_a_total_stops_at_its_bound():
    game = game_with("(do ((turn pass) (track UP 2147483647) (track DOWN -2147483648)))")
    state = game.new_state(1)
    state.snapshot.game_state().tracked.update(UP=MOST_TRACKED - 1, DOWN=1 - MOST_TRACKED)
    state.apply(0)
    assert state.tracked == {"UP": MOST_TRACKED, "DOWN": -MOST_TRACKED}


def test_simulate_gives_each_mean_with_students_interval():
    run = cardsim.simulate(HARVEST, games=200, seed=1, workers=1, keep_decisions=0)
    kept = run.games.track_KEPT_BACK
    low, high = stats.ttest_1samp(kept, 0).confidence_interval()
    expected = {"mean": kept.mean(), "sd": kept.std(), "low": low, "high": high}
    assert run.to_json()["tracked"]["KEPT_BACK"] == pytest.approx(expected)
    assert low < 8 < high  # four cards are kept back, and they average 2
    shutil.copy(HARVEST, "harvest.rcy")
    shown = command("simulate", "harvest.rcy", "--games", "200", "--seed", "1", "--workers", "1")
    assert f"KEPT_BACK {kept.mean():.2f} {low:.2f}..{high:.2f}" in " ".join(shown.split())


def test_a_game_that_does_not_end_has_no_totals_and_takes_away_the_interval():
    text = HARVEST.read_text().replace(
        "(scoring max (", "(scoring max (// 1 ((0 player) sto POINTS)) (then max ("
    )
    run = cardsim.simulate(
        game_of(text.replace("POINTS)\n  (then", "POINTS)) (then")), games=20, seed=1, workers=1
    )
    assert 0 < run.games.track_ROUND.isna().sum() == run.to_json()["failed"] < 20
    assert run.to_json()["tracked"]["ROUND"] == {"mean": 2, "sd": 0, "low": None, "high": None}


def test_they_are_measures_of_a_comparison():
    from cardsim.studies.compare.result import reopen
    from cardsim.studies.compare.summary import summary

    result = cardsim.compare([HARVEST, HIGH_CARD], games=30, seed=1, workers=1, out="out")
    run, row = cardsim.open_run("out"), result.table.loc["Harvest"]
    for prefix, experiment in ("", "all-skilled"), ("random_", "random"):
        totals, name = run[f"Harvest/{experiment}"].games.track_UNSEEN, prefix + "track_UNSEEN"
        expected = [totals.mean(), *stats.ttest_1samp(totals, 0).confidence_interval()]
        assert row[[name, f"{name}_low", f"{name}_high"]].tolist() == pytest.approx(expected, rel=1e-5)
    assert np.isnan(result.table.loc["HighCard", "track_UNSEEN"])
    assert reopen(Path("out")).to_json() == result.to_json()
    assert any(["TRICK count", "4.00", "n/a"] in getattr(part, "rows", ()) for part in summary(result))
    page = Page(Path("out/index.html"))
    assert all("KEPT_BACK in random play" in page.text[part] for part in ("further", "01-harvest-numbers"))


def test_a_sweep_finds_their_changes_and_a_search_aims_at_them():
    shared = {"games": 20, "seed": 1, "workers": 1}
    changes = cardsim.sweep(HARVEST, {"ROUNDS": [2, 1]}, **shared).differences.set_index("measure")
    assert changes.loc["track_TRICK", ["baseline", "change", "verdict"]].tolist() == [4, -2, "real"]
    result = cardsim.balance(HARVEST, {"ROUNDS": [1, 2]}, "TRICK=1..3", **shared)
    assert (result.settings, result.met) == ({"ROUNDS": 1}, True)


def test_a_target_in_capitals_is_the_tracked_number():
    measures = variant_measures(games=[game_with("(turn pass)", "(track DRAMA 1) (track LIES 1)")])
    texts = ["DRAMA=1", "drama=1", "lies=1", "random_track_lies=1"]
    meant = [target.measure for target in parse_targets(texts, measures)]
    assert meant == ["track_DRAMA", "drama", "track_LIES", "random_track_LIES"]


def test_the_stored_sample_still_opens_and_replays():
    shutil.copytree(FORMATS / "records" / "tracked", "run")
    expected = json.loads((FORMATS / "records" / "tracked.json").read_bytes())
    assert cardsim.open_run("run").games[list(expected)].to_dict("list") == expected
    assert set(COLUMNS) < set(expected)
    assert command("replay", "run", "--game", "0", "--json")["ranks"] == [
        expected["rank_0"][0],
        expected["rank_1"][0],
    ]


@pytest.mark.parametrize("names", [["ROUND", "ROUND"], ["<b>"], [7], ["LOST"]])
def test_a_manifest_with_other_names_is_refused(names):
    manifest = shutil.copytree(FORMATS / "records" / "tracked", Path("run")) / "manifest.json"
    document = json.loads(manifest.read_bytes())
    document["experiments"][0]["tracked"] = names
    manifest.write_text(json.dumps(document))
    with pytest.raises(cardsim.StorageError, match="damaged"):
        _ = cardsim.open_run("run").games


def test_passes_have_headings_and_tricks_are_numbered_within_their_round():
    played = ChronicledGame(cardsim.load(HARVEST, engine="interpreter"), 1, 0, [0] * 8)
    steps = played.steps(0)
    rounds = [f"Round {one} · Trick {trick}" for one in (1, 2) for trick in (1, 2)]
    assert [step.stage for step in steps] == [stage for stage in rounds for _ in range(2)] + [""]
    headings = [step.headings for step in steps[::2]]
    assert headings == [["Round 1", "Trick 1"], ["Trick 2"], ["Round 2", "Trick 1"], ["Trick 2"], []]
    lines = list(played.lines(0))
    assert "from STOCK" in lines[lines.index("== Round 2 ==") + 1]
    assert not any(name in line for line in lines for name in ("KEPT_BACK", "UNSEEN"))


BARE = """(game {} (setup (create players 2) (create deck (game vloc X) (deck (RANK (A)))))
{}
(scoring max (pid (current player)) {}))"""
PASS = "(turn pass)"


@pytest.mark.parametrize(
    ("parts", "culprit", "words"),
    [
        (("(payoff wins)", PASS, ""), "(payoff", "(payoff rank) if"),
        (("(payoff rank) (payoff score)", PASS, ""), "(payoff score", "already declared"),
        (("", PASS + " (payoff rank)", ""), "(payoff", "move it up"),
        (("", "(track (game str N) 1)", ""), "(game str", "fixed name"),
        (("", "(track N (+ 1 (random 2)))", ""), "(random", "draws a random number"),
        (("", "(track N)", ""), "(track", "incomplete"),
        (("", f"(stage player (end (== 1 1)) (each A) {PASS})", ""), "(each", "move it up"),
        (("", f"(stage player (each) (end (== 1 1)) {PASS})", ""), "(each", "(each ROUND)"),
        (("", f"(stage player (each A) (end (== 1 1)) {PASS}) (track A 1)", ""), "(track", "rename"),
        (("", " ".join(f"(track N{number} 1)" for number in range(101)), ""), "(track N100", "at most 100"),
        (("", PASS, "(then 1)"), "(then", "(then max NUMBER)"),
        (("", PASS, "(then max (game vloc X))"), "(game vloc X))))$", "tie-break needs a number"),
        (("", PASS, "(win 1) (win 2)"), "(win 2", "remove one"),
        (("", PASS + " (then max 1)", ""), "then", "inside the scoring"),
    ],
)
def test_mistakes(parts, culprit, words):
    text = BARE.format(*parts) + "\n"
    with pytest.raises(cardsim.RulesError) as raised:
        game_of(text)
    (error,) = [one for one in raised.value.diagnostics if one.severity == "error"]
    line, column = error.position[:2]
    assert (text.split("\n")[line - 1][column - 1 :] + "$").startswith(culprit)
    assert words in error.message


@pytest.mark.parametrize("word", ["payoff", "each", "track"])
def test_a_games_own_rule_wins_over_these_words(word):
    rules = f"({word} 1) (stage player (end (> (game sto N) 1)) ({word} 2))"
    game = game_of(BARE.format(f"(define ({word} 'N) (inc (game sto N) 'N))", rules, ""))
    assert (game.tracked, game.new_state(1).view(0).stored("N")) == ((), 3)
