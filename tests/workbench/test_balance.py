"""`balance`."""

from math import inf
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from support.batches import terms
from support.commands import command
from support.folders import as_if_interrupted, report_files, shards
from support.games import FERRY_FAIRNESS
from support.paths import FERRY, HIGH_CARD

import cardsim
from cardsim.measures.definitions.lengths import branching
from cardsim.measures.intervals import Mean, Value
from cardsim.runs.outcome import Tally
from cardsim.studies.balance import search
from cardsim.studies.balance.candidates import Field
from cardsim.studies.balance.search import Search
from cardsim.studies.balance.targets import Target, parse_targets
from cardsim.studies.measuring.answers import NO_ANSWERS
from cardsim.studies.measuring.key_measures import variant_measures
from cardsim.studies.measuring.results import Results
from cardsim.studies.measuring.variant_runs import Played
from cardsim.studies.variants import original

MEASURES = variant_measures()
UNCOMPILED = {
    "games": 20,
    "seed": 1,
    "engine": "interpreter",
    "convention": "blog",
    "player": "mc:rollouts=1",
}


def test_it_finds_the_fairest_ferry():
    result = cardsim.balance(FERRY, {"LIMIT": "4..6"}, games=200, seed=1)
    assert result.settings == {"LIMIT": max(FERRY_FAIRNESS, key=FERRY_FAIRNESS.get)}
    assert result.results[0][1].value == pytest.approx(FERRY_FAIRNESS[4], abs=4 * 3 * 0.5 / 20_000**0.5)


def test_games_go_to_the_close_contest():
    midway = (FERRY_FAIRNESS[5] + FERRY_FAIRNESS[6]) / 2
    result = cardsim.balance(FERRY, {"LIMIT": "4..6"}, f"fairness={midway}", games=400, seed=1)
    games = result.table.set_index("LIMIT").games
    assert result.settings["LIMIT"] in (5, 6)
    assert games[4] == 2500 and games[5] == games[6] > 2 * games[4]  # random games only: no target needs more


@pytest.mark.parametrize(
    ("targets", "limit", "verdicts"),
    [
        (["fairness>0.95"], 4, ["missed"]),
        (["fairness=0.52..0.6", "decisions=9..9"], 5, ["met", "met"]),
        (["fairness=..0.6", "spread=max"], 6, ["met", None]),
        (["fairness=0.6..", "spread=max"], 4, ["met", None]),
        (["fairness=0.55"], 5, [None]),
    ],
)
def test_targets_decide_the_pick(targets, limit, verdicts):
    found = cardsim.balance(FERRY, {"LIMIT": "4..6"}, targets, games=600, seed=1).to_json()
    assert found["settings"] == {"LIMIT": limit}
    assert [target["verdict"] for target in found["targets"]] == verdicts
    assert found["met"] == ("missed" not in verdicts)


def test_trade_offs_are_those_that_nothing_outdoes():
    result = cardsim.balance(HIGH_CARD, {"TURNS": "1..4"}, ["decisions=3..", "duration=min"], **UNCOMPILED)
    assert result.settings == {"TURNS": 3}
    assert result.front == {"TURNS=1", "TURNS=2", "TURNS=3"}


def test_the_optimiser_homes_in():
    """Games are stood in for by a known branching, which is least at (70, 23) among 10,000 settings."""

    def distance(settings):
        return abs(settings["TURNS"] - 70) + abs(settings["REST"] - 23)

    def play(variants, games):
        for variant in variants:
            mean = Mean.of(np.arange(games), np.full(games, distance(variant.settings)))
            results = Results(terms(2), {"random": {branching: mean}}, {"random": Tally(games)})
            yield Played(variant, SimpleNamespace(results=results, answers=NO_ANSWERS))

    base = original(cardsim.load(HIGH_CARD), "default", None)
    axes, near = {name: list(range(100)) for name in ("TURNS", "REST")}, 0
    for seed in range(3):
        field = Field(parse_targets("branching=min", MEASURES), {"branching": MEASURES["branching"]})
        pick = Search(base, axes, field, 20, play).pick(40, seed)
        distances = [distance(one.settings) for one in field.ranked()]
        assert len(distances) == 40 and distance(pick.settings) == min(distances)
        near += sum(steps <= 20 for steps in distances)
    # Blind tries would land within 20 steps of it 841 times in 10,000.
    assert near > stats.binom.ppf(0.9999, 120, 0.0841)


def test_the_optimiser_ignores_how_a_processor_sorts_ties(monkeypatch):
    def tried():
        found = []
        with search._optimiser(1, startup=6) as study:
            for _ in range(30):
                trial = study.ask()
                found.append([search._place(trial, name, range(8)) for name in "AB"])
                study.tell(trial, abs(found[-1][0] - 5) + abs(found[-1][1] - 2))
        return found

    def ties_reversed(values, kind=None):
        return argsort(values, kind=kind) if kind else len(values) - 1 - argsort(values[::-1], kind="stable")

    usual, argsort = tried(), np.argsort
    monkeypatch.setattr(np, "argsort", ties_reversed)
    assert tried() == usual


def test_a_stored_search_resumes_and_rebuilds(tmp_path, monkeypatch):
    monkeypatch.setattr("cardsim.studies.sweep.page.MOST_DETAILED", 0)
    monkeypatch.setattr("cardsim.workers.dispatch.WORTH_FORKING", 0)
    arguments = "balance", HIGH_CARD, "--vary", "PLAYERS=0..5", "--vary", "TURNS=1,2", "--tries", 9
    arguments += "--engine", "interpreter", "--convention", "blog", "--player", "random"
    arguments += "--games", 20, "--out", tmp_path, "--json"
    first = command(*arguments, "--seed", 1, "--workers", 1)
    flaws = {one["settings"]["PLAYERS"]: one["flaw"] for one in first["candidates"]}
    assert "at least one player" in flaws[0] and "met a fault" in flaws[5]
    assert flaws[1] == "fairness is undefined" and first["settings"]["PLAYERS"] in (2, 3, 4)

    seeds = [cardsim.open_run(step).seed for step in (tmp_path / "steps").iterdir()]
    assert len({*seeds, 1}) == len(seeds) + 1 > 2 and cardsim.open_run(tmp_path / "pick").seed == 1

    written = report_files(tmp_path)
    (tmp_path / "index.html").unlink()
    command("report", tmp_path)
    assert report_files(tmp_path) == written

    for shard in shards(tmp_path / "pick") | shards(tmp_path / "steps" / "002"):
        shard.unlink()
    assert "has lost game" in command("report", tmp_path, status=1)
    as_if_interrupted(tmp_path)
    assert "has not ended" in command("report", tmp_path, status=1)
    kept = shards(tmp_path)
    assert command(*arguments, "--workers", 2) == first
    assert kept.items() <= shards(tmp_path).items()
    assert "different run" in command(*arguments, "--target", "order=max", status=2)


def test_the_full_report_replays_the_pick(tmp_path):
    cardsim.balance(FERRY, {"LIMIT": "4,5"}, games=20, seed=1, out=tmp_path)
    assert "<code>details/index.html</code>" in (tmp_path / "index.html").read_text(encoding="utf-8")
    details = (tmp_path / "details" / "index.html").read_text(encoding="utf-8")
    assert 'data-replay id="02-limit-4-' in details and "LIMIT=5 (current setting)" in details


def test_when_nothing_can_be_picked():
    with pytest.raises(cardsim.CardsimError, match="with seats=5, 20 of 20 games met a fault"):
        cardsim.balance(HIGH_CARD, {"seats": [5]}, **UNCOMPILED)
    with pytest.raises(cardsim.UsageError, match="fairness cannot be a target for this game of one side"):
        cardsim.balance(HIGH_CARD, {"TURNS": [1]}, seats=1)
    with pytest.raises(cardsim.UsageError, match="belongs to the players"):
        cardsim.balance(HIGH_CARD, {"rollouts": [1]})


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("Fairness >= .95", Target("fairness", 0.95)),
        ("drama<0.4", Target("drama", high=0.4)),
        ("skill gain=-0.1..0", Target("skill_gain", -0.1, 0)),
        ("order=min", Target("order", aim=-inf)),
        ("branching=0", Target("branching", aim=0, is_amount=True)),
        ("random duration=9", Target("decisions", aim=9, is_amount=True)),
    ],
)
def test_targets_are_read_and_written(text, target):
    assert parse_targets(text, MEASURES) == parse_targets(str(target), MEASURES) == [target]


@pytest.mark.parametrize(
    "text",
    ["fairness", "fun=max", "order=..", "order=2..1", "order>nan", "order>max", "order=1..2..3", "order="],
)
def test_wrong_targets(text):
    with pytest.raises(cardsim.UsageError, match="a target"):
        parse_targets(text, MEASURES)


def test_a_verdict_takes_the_whole_interval():
    spans = (31, 39), (29, 35), (25, 45), (41, 42), (None, None)
    verdicts = [Target("decisions", 30, 40).verdict(Value(high or 35, low, high)) for low, high in spans]
    assert verdicts == ["met", "unclear", "unclear", "missed", "unclear"]
