"""A player that chooses for many games at once plays the games that it would play one at a time."""

import pickle
import random
import threading

import numpy as np
import pytest
from support.paths import DUEL

import cardsim
from cardsim.engine.native import log, rounds
from cardsim.runs import play
from cardsim.runs.referee import Referee

SIZES = []


class Sampling(cardsim.BatchPlayer):
    def choose_actions(self, decisions):
        SIZES.append(len(decisions.seat))
        liking = np.abs(decisions.observation).sum(axis=1, keepdims=True) + decisions.seat[:, None]
        return decisions.sample(1 + (np.arange(decisions.mask.shape[1]) + liking.round()) % 3)


def alone(kind):
    """The same player, which has to be asked about each decision."""
    return type(kind.__name__, (kind,), {"choose": lambda self, view, rng: kind.choose(self, view, rng)})


def tables(player, game=DUEL, games=40, **options):
    run = cardsim.simulate(game, [player, "mc:rollouts=2"], games=games, seed=1, workers=1, **options)
    return [table.to_csv() for table in (run.games, run.decisions, run.estimates)], run.findings


@pytest.mark.parametrize("game", [DUEL, "scopa"])
def test_the_records_are_those_of_one_game_at_a_time(game, monkeypatch):
    monkeypatch.setattr(rounds, "FIRST_ROOM", log.FIRST_ROOM >> 10)  # so that the log has to grow
    SIZES.clear()
    at_once = tables(Sampling(), game, games=12)
    assert max(SIZES) == 11 and not at_once[1]
    assert at_once == tables(alone(Sampling)(), game, games=12)


def test_the_interpreter_plays_the_same_games():
    assert tables(Sampling(), games=4) == tables(Sampling(), games=4, engine="interpreter")


class Global(cardsim.BatchPlayer):
    def choose_actions(self, decisions):
        return (decisions.mask * np.random.uniform(1, 2, decisions.mask.shape)).argmax(axis=1)


class Own(cardsim.BatchPlayer):
    def __init__(self):
        self.rng = random.Random(1)

    def choose_actions(self, decisions):
        return np.array([self.rng.choice(row.nonzero()[0]) for row in decisions.mask])


class Locked(Own):
    """It cannot be pickled."""

    def __init__(self):
        self.lock, self.rng = threading.Lock(), random.Random(1)


class Slotted(Own):
    __slots__ = ("rng",)


@pytest.mark.parametrize(
    ("kind", "why"),
    [
        (Global, "global random generator"),
        *((kind, "changes as it plays") for kind in (Own, Locked, Slotted)),
    ],
)
def test_one_whose_rows_depend_on_each_other_is_asked_about_each_alone(kind, why, caplog):
    assert tables(kind()) == tables(alone(kind)())
    assert caplog.text.count(why) == 1


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda decisions, actions: np.where(decisions.random < 0.1, -1, actions), "-1 is not legal"),
        (lambda decisions, actions: actions if decisions.random.min() > 0.1 else 1 / 0, "ZeroDivisionError"),
        (lambda decisions, actions: actions * 1.0, "one whole number for each row"),
        (lambda decisions, actions: decisions.sample(-1.0), "turn logits into probabilities"),
    ],
)
def test_a_failure_forfeits_only_the_games_that_it_would_alone(answer, words):
    class Failing(cardsim.BatchPlayer):
        def choose_actions(self, decisions):
            return answer(decisions, decisions.mask.argmax(axis=1))

    records, findings = tables(Failing())
    assert records == tables(alone(Failing)())[0] and words in str(findings[0])
    assert ("player_illegal" in records[0]) == (words in ("-1 is not legal", "one whole number for each row"))


class Tensor:
    """Like one of PyTorch, it pickles with its address."""

    def __init__(self, address=0):
        pass

    def __reduce__(self):
        return Tensor, (id(self),)


def test_a_model_that_goes_to_a_worker_still_plays_in_batches():
    player, numbers = Sampling(), np.arange(3)
    player.weights = Tensor()
    referee, seating = Referee([player]), np.zeros((3, 2), np.int16)
    for _ in range(2):
        play.play_batch(cardsim.load(DUEL), referee.players, 1, numbers, numbers, seating, False, referee)
        assert referee.batched == {0}
        referee = pickle.loads(pickle.dumps(referee))


def test_sampling_follows_the_weights_of_the_legal_actions():
    rows, mask = 9000, np.array([True, False, True, True])
    decisions = cardsim.Decisions(None, np.tile(mask, (rows, 1)), None, (np.arange(rows) + 0.5) / rows)
    assert np.bincount(decisions.sample([1, 5, 0, 2])).tolist() == [3000, 0, 0, 6000]
    assert np.bincount(decisions.sample([0, 5, 0, 0])).tolist() == [3000, 0, 3000, 3000]


def test_a_python_entrant_is_refereed_only_in_its_own_games(monkeypatch):
    refereed, referee = [], play._refereed_batch

    def noted(game, judge, seed, games, keep_decisions):
        refereed.extend(games.seating.tolist())
        return referee(game, judge, seed, games, keep_decisions)

    def held(**options):
        entrants = [alone(Sampling)(), Sampling(), "mc:rollouts=1", "random"]
        return cardsim.tournament(DUEL, entrants, games=48, seed=1, workers=1, **options).games.to_dict(
            "list"
        )

    monkeypatch.setattr(play, "_refereed_batch", noted)
    games = held()
    assert len(refereed) == 24 and all(0 in seating for seating in refereed)
    assert games == held(engine="interpreter")
