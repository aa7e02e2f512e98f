"""From games' decisions to what a player at the table would notice: turns, minutes, waits and time out."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.pace import Pace
from cardsim.measures.turn_order import MOVER, TurnOrder

Numbers = NDArray[np.int64]
Marks = NDArray[np.bool_]

_MISSED = 2  # turns. A player who is still in can miss one, as when a new round begins with someone else


class Course(NamedTuple):
    """Finished games, with more of each decision than the records hold."""

    lengths: Numbers  # for each game, its decisions
    draws: Numbers  # and the random numbers that its rules drew
    # For each decision:
    mover: Numbers
    options: Numbers
    choice: Numbers  # its number among the rules' choices
    statement: Numbers  # that of the option taken
    is_secret: Marks
    frames: Numbers  # by depth, the seats whose turns lie around the mover's
    passes: Numbers  # by named stage, its passes so far
    is_out: Marks  # by seat, whether the rules have eliminated it


class Times(NamedTuple):
    """For each game. Times are in milliseconds."""

    rounds: Numbers
    turns: Numbers
    time: Numbers  # of the whole game
    deciding: Numbers  # that time, less the shuffles
    wait: Numbers  # the longest
    waiter: Numbers  # the seat that had it
    out: Numbers  # of the seat that was out for longest
    outsider: Numbers  # that seat


def times_of(course: Course, order: TurnOrder, pace: Pace) -> Times:
    games, seats = len(course.lengths), course.is_out.shape[1]
    game, mover = np.repeat(np.arange(games), course.lengths), course.mover
    begins_game = _changes(game)
    rounds = course.passes[:, order.stages.index(order.round_name)] if order.round_name else game * 0
    holder = _holders(course, order)
    owner = np.where(order.is_personal[course.choice], mover, holder)

    begins_turn = begins_game | _changes(holder, *course.passes.T)
    picks_on = np.zeros(len(game), bool)  # in the same `together` as the decision before
    picks_on[1:] = course.is_secret[1:] & (course.choice[1:] == course.choice[:-1]) & (mover[1:] > mover[:-1])
    picks_on &= ~begins_game & ~_changes(*course.passes.T, game)
    begins_turn[1:] |= order.begins_turn(course.choice[:-1], course.choice[1:])
    begins_turn &= ~picks_on
    turn, moment = np.cumsum(begins_turn) - 1, np.cumsum(~picks_on) - 1

    is_idle = (course.options == 1) & ~order.moves_cards[course.choice, course.statement]
    is_out = course.is_out.T | _done_for(course, owner, is_idle, begins_turn, begins_game | _changes(rounds))
    counts = ~(is_idle & is_out[mover, np.arange(len(game))])  # nobody asks a player who is out to pass

    # Secret picks are made at once, so the first of them takes the time of the slowest.
    spent = np.zeros(len(game), np.int64)
    spent[~picks_on] = _greatest(moment, pace.of_decisions(course.options) * counts, (~picks_on).sum())
    clock = np.cumsum(spent)

    def turns_with(decisions: Marks) -> Numbers:
        return np.bincount(game[decisions][_changes(turn[decisions])], minlength=games)

    taken, waits, outs = np.zeros((3, seats, games), np.int64)
    for seat in range(seats):
        is_own = (owner == seat) & counts
        is_waiting = ~(_greatest(moment, is_own, len(game))[moment].astype(bool) | is_out[seat])
        since = np.maximum.accumulate(np.where(is_waiting, (clock - spent) * begins_game, clock))
        taken[seat], waits[seat] = turns_with(is_own), _greatest(game, clock - since, games)
        outs[seat] = np.bincount(game, spent * is_out[seat], games)
    deciding = np.bincount(game, spent, games).astype(np.int64)
    return Times(
        _greatest(game, rounds, games) if order.round_name else taken.max(axis=0),
        turns_with(counts),
        deciding + pace.of_draws(course.draws),
        deciding,
        waits.max(axis=0),
        waits.argmax(axis=0),
        outs.max(axis=0),
        outs.argmax(axis=0),
    )


def _holders(course: Course, order: TurnOrder) -> Numbers:
    """The seat whose pass each decision falls in."""
    holders, depths = course.mover.copy(), order.frames[course.choice]
    asked = np.flatnonzero(depths != MOVER)
    holders[asked] = course.frames[asked, depths[asked]]
    return holders


def _done_for(
    course: Course, owner: Numbers, is_idle: Marks, begins_turn: Marks, begins_round: Marks
) -> Marks:
    """Seats by decisions: whether the seat has done its last of the round, and misses some turns after that.

    It misses one by having nothing to do in it, or by play going round without it.
    """
    places, round_of, rounds = np.arange(len(owner)), np.cumsum(begins_round) - 1, int(begins_round.sum())
    spells = np.flatnonzero(begins_round | _changes(owner))
    spells = spells[np.lexsort((owner[spells], round_of[spells]))]
    series = np.cumsum(_changes(owner[spells], round_of[spells]))  # of one seat's spells in one round
    # In each round, the last place after which the turn came back to some seat so often. It counts from 1.
    returns = spells[:-_MISSED][series[:-_MISSED] == series[_MISSED:]]
    lapped = _greatest(round_of[returns], returns + 1, rounds)
    done = np.zeros(course.is_out.T.shape, bool)
    for seat, row in enumerate(done):
        is_own = course.mover == seat
        acted = _greatest(round_of[is_own & ~is_idle], places[is_own & ~is_idle] + 1, rounds)
        is_after = places >= acted[round_of]
        passed = np.bincount(round_of[is_after & is_own & begins_turn], minlength=rounds)
        row[:] = is_after & ((lapped > acted) | (passed >= _MISSED))[round_of]
    return done


def _changes(*columns: NDArray[Any]) -> Marks:
    """Whether each row differs from the one before. The first does."""
    changed = np.zeros(len(columns[0]), bool)
    changed[:1] = True
    for column in columns:
        changed[1:] |= column[1:] != column[:-1]
    return changed


def _greatest(groups: NDArray[Any], values: NDArray[Any], count: Any) -> Numbers:
    """For each of so many groups, which come in order. It is 0 for an empty one."""
    greatest, firsts = np.zeros(count, np.int64), np.flatnonzero(_changes(groups))
    greatest[groups[firsts]] = np.maximum.reduceat(values, firsts)
    return greatest
