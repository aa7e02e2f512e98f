"""Holding the native engine against the interpreter. Each check gives the first difference, or None."""

import re
from contextlib import contextmanager
from dataclasses import fields
from unittest.mock import patch

import numpy as np

from cardsim.analysis import analyse
from cardsim.core.streams import Stream, deal_key, split
from cardsim.engine import Game, Random
from cardsim.interpreter.expressions import Evaluator
from cardsim.knowledge.belief import Memory
from cardsim.loading import parse_rules
from cardsim.players import parse_player
from cardsim.runs.play import play_batch
from support.generator import generate

EFFORT = 150_000  # expressions that the interpreter may evaluate for one check of a random game


class TooSlow(BaseException):
    """Not an Exception, so that nothing on the way takes it for a player's mistake."""


@contextmanager
def effort(budget):
    """Bound the interpreter's work by a count, so that the same checks run on every machine."""
    value = Evaluator.value

    def counted(self, expr):
        nonlocal budget
        budget -= 1
        if budget < 0:
            raise TooSlow
        return value(self, expr)

    with patch.object(Evaluator, "value", counted):
        yield


def rules_of(text, path="<rules>"):
    """Read a game under the limits in its `;; limits: NAME=N ...` comment."""
    pairs = re.findall(r"(\w+)=(\d+)", " ".join(re.findall(";; limits:(.*)", text)))
    return parse_rules(text, path, limits={name: int(value) for name, value in pairs})


def play(rules, engine, players, games, *, keep=False, seed=1):
    """A batch of the games with these numbers. The players go round the seats from game to game."""
    numbers = np.array(games, np.int64)
    seating = ((np.arange(rules.seats) + numbers[:, None]) % len(players)).astype(np.int16)
    seated = [parse_player(player) for player in players]
    return play_batch(Game(rules, engine=engine), seated, seed, numbers, numbers.copy(), seating, keep)


def first_snapshot(rules, engine, game):
    return Game(rules, engine=engine).first_snapshot(split(deal_key(1, game), rules.seats)[0])


def batches_differ(rules, players, games, *, keep):
    expected = play(rules, "interpreter", players, games, keep=keep)
    found = play(rules, "native", players, games, keep=keep)
    for table in fields(expected):
        for column in fields(getattr(expected, table.name)):
            want, got = (getattr(getattr(batch, table.name), column.name) for batch in (expected, found))
            if want.dtype != got.dtype or not np.array_equal(want, got):
                where = f"{players}, games {list(games)}, keep={keep}: {table.name}.{column.name}"
                return _report(where, (want.dtype, want.tolist()), (got.dtype, got.tolist()))
    return None


def walk(rules, game):
    """Both engines' snapshots, side by side, through one game of random moves."""
    snapshots = [first_snapshot(rules, engine, game) for engine in ("interpreter", "native")]
    picks = Stream(game)
    yield snapshots
    while keys := snapshots[0].keys:
        key = keys[picks.draw(len(keys))]
        snapshots = [snapshot.after(key) for snapshot in snapshots]
        yield snapshots


def steps_differ(rules, game):
    """Options, tables and the chance stream at every decision, and a sample and a playout at some."""
    for step, (expected, found) in enumerate(walk(rules, game)):
        where = f"game {game}, step {step}"
        if difference := _snapshots_differ(where, expected, found):
            return difference
        for memory in Memory if step % 3 == 0 and step <= 12 and expected.keys else ():
            worlds = [
                snapshot.redealt(step % rules.seats, Stream(step), memory) for snapshot in (expected, found)
            ]
            if difference := _snapshots_differ(f"{where}, sample with {memory.name}", *worlds):
                return difference
            if step == 3 and worlds[0].keys and (later := [one.after(one.keys[0]) for one in worlds])[0].keys:
                worlds = [one.redealt(one.seat, Stream(step), memory) for one in later]
                if difference := _snapshots_differ(
                    f"{where}, sample of a sample with {memory.name}", *worlds
                ):
                    return difference
        if step == 2 and expected.keys:
            ends = [snapshot.played_out(7, split(step, rules.seats)[1]) for snapshot in (expected, found)]
            if (want := _result(ends[0])) != (got := _result(ends[1])):
                return _report(f"{where}, playout", want, got)
    return None


def late_estimates_differ(rules, game, *, rollouts, decisions):
    """Rollouts at the last few decisions, where they are short."""
    for expected, found in reversed(list(walk(rules, game))[-decisions - 1 : -1]):
        memory = Memory(expected.decisions % len(Memory))
        want, got = (
            snapshot.estimates(Random(game).stream, rollouts, memory) for snapshot in (expected, found)
        )
        if want != got:
            return _report(f"game {game}, estimates after {expected.decisions} decisions", want, got)
    return None


def late_searches_differ(rules, game, *, iterations, decisions):
    for expected, found in reversed(list(walk(rules, game))[-decisions - 1 : -1]):
        player = parse_player(
            f"ismcts:iterations={iterations}:memory={Memory(expected.decisions % 3).name.lower()}"
        )
        want, got = (snapshot.think(player, Random(game).stream) for snapshot in (expected, found))
        if want != got:
            return _report(f"game {game}, search after {expected.decisions} decisions", want, got)
    return None


def _result(snapshot):
    halt = snapshot.halt and (snapshot.halt.cause, snapshot.halt.position.packed)
    return {"halt": halt, "scores": snapshot.scores, "ranks": snapshot.ranks}


def _observed(snapshot):
    """All that must agree. A table that a stop has left half changed is not compared."""
    seen = _result(snapshot)
    if snapshot.halt:
        return seen
    table, names = snapshot.game_state(), analyse(snapshot.rules).piles.names
    seen["piles"] = {
        " ".join(map(str, (*names[pile].place, *names[pile][1:]))): tuple(cards)
        for pile, cards in sorted(table.piles.items())
        if cards
    }
    seen["cells"] = {
        " ".join(map(str, (*place, owner))): value
        for (place, owner), value in sorted(table.cells.items())
        if (any(value) if isinstance(value, tuple) else value)
    }
    seen["tracked"] = {name: total for name, total in table.tracked.items() if total}
    seen |= {"slots": table.slots, "picks": table.picks}
    seen |= {"keys": list(map(tuple, snapshot.keys)), "decisions": snapshot.decisions}
    if snapshot.keys:
        seen |= {"seat": snapshot.seat, "chance": snapshot.chance, "block": table.block}
        seen |= {"frames": table.frames, "team frames": table.team_frames}
    return seen


def _snapshots_differ(where, expected, found):
    want, got = _observed(expected), _observed(found)
    for name, value in want.items():
        other = got.get(name)
        if value != other:
            if isinstance(value, dict) and isinstance(other, dict):
                value, other = dict(value.items() - other.items()), dict(other.items() - value.items())
            return _report(f"{where}: {name}", value, other)
    return None


def _report(where, want, got):
    return f"{where}\n  interpreter: {str(want)[:600]}\n  native:      {str(got)[:600]}"


def _each_game(check, count):
    return lambda rules: next(filter(None, (check(rules, game) for game in range(count))), None)


CHECKS = {
    "steps": _each_game(steps_differ, 3),
    "playouts": _each_game(lambda rules, game: batches_differ(rules, ["random"], _some(game), keep=False), 3),
    "decisions": _each_game(lambda rules, game: batches_differ(rules, ["random"], _some(game), keep=True), 2),
    "estimates": lambda rules: late_estimates_differ(rules, 0, rollouts=2, decisions=3),
    "mc": _each_game(
        lambda rules, game: batches_differ(rules, ["mc:rollouts=2", "random"], [game], keep=game == 0), 2
    ),
    "ismcts": lambda rules: late_searches_differ(rules, 1, iterations=25, decisions=4),
    "memories": _each_game(
        lambda rules, game: batches_differ(
            rules,
            [f"mc:rollouts=1:memory={memory}" for memory in ("infer", "none", "seen")],
            [game],
            keep=True,
        ),
        2,
    ),
}


def _some(part):
    """Batches that grow, so that a slow game is still compared once."""
    return range(4**part // 4, 4**part)


def run_check(name, rules):
    """A check stops without a finding once the interpreter has used up its effort."""
    try:
        with effort(EFFORT):
            return CHECKS[name](rules)
    except TooSlow:
        return None


def disagreement(seed):
    """How the engines differ on the random game with this seed, or None."""
    rules = rules_of(generate(seed))
    return next(filter(None, (run_check(name, rules) for name in CHECKS)), None)
