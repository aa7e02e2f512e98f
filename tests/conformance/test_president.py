"""President against a simulation that shares no code with cardsim: `subsets` has no empty set."""

import random
from collections import Counter
from math import comb

import numpy as np
from conformance.figures import GAMES, misfits, samples_of, summarised
from support.agreement import play

from cardsim.loading import read_rules

NAME = "2026/President5.rcy"
SEATS = 5


def one_game(rng, *, empty_set):
    """Its decisions, its mean number of options, and each seat's score."""
    deck = rng.sample(list(range(13)) * 4, 52)
    hands = [Counter(deck[seat::SEATS]) for seat in range(SEATS)]
    scores, prizes, counts = [0] * SEATS, [2, 1], []
    to_beat, passes = None, 0
    while any(hand.total() for hand in hands):
        seat = len(counts) % SEATS
        hand = +hands[seat]
        options = [
            (rank, size)
            for rank, held in hand.items()
            for size in range(0 if empty_set else 1, held + 1)
            if to_beat is None or (rank > to_beat[0] and size == to_beat[1])
            for _ in range(comb(held, size))
        ]
        if to_beat or not hand:
            options.append(None)
        counts.append(len(options))
        if (option := rng.choice(options)) is None:
            passes += 1
        elif option[1]:
            hands[seat][option[0]] -= option[1]
            to_beat = option
        if passes == SEATS - 1:  # in all, not in a row
            to_beat, passes = None, 0
        if prizes and not hands[seat].total() and not scores[seat]:
            scores[seat] = prizes.pop(0)
    return len(counts), np.mean(counts), *scores


def simulated(*, empty_set):
    rng = random.Random(1)
    return np.array([one_game(rng, empty_set=empty_set) for _ in range(1000)])


def test_our_figures_leave_out_the_empty_set(public):
    ours = samples_of(play(read_rules(public / NAME), "native", ["random"], range(GAMES)).games)
    assert misfits(summarised(simulated(empty_set=False)), ours) == []
    assert misfits(summarised(simulated(empty_set=True)), ours)
