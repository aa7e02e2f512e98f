"""What a person should be told about a run: its faults, its limits, and signs of a mistake in the rules."""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

import numpy as np

from cardsim.engine import Game
from cardsim.errors import Cause, Position
from cardsim.language import bundled_games
from cardsim.players import Player
from cardsim.runs.outcome import Outcome, Stop, Tally
from cardsim.runs.plan import Plan
from cardsim.runs.play import forfeit
from cardsim.runs.referee import FORFEITS, TIMEOUTS_FROM_THE_START
from cardsim.runs.writer import settings_of
from cardsim.workers.one_game import explain

MOST_EXPLAINED = 20  # places in one game; each costs a replay in the interpreter


@dataclass(frozen=True)
class Finding:
    severity: Literal["error", "warning", "note"]
    text: str

    def __str__(self) -> str:
        return self.text


def findings(outcomes: Sequence[Outcome[object]]) -> list[Finding]:
    """Game by game, with each fault or limit once, however many plans and games met it."""
    by_game: dict[int, list[Outcome[object]]] = {}
    for outcome in outcomes:
        by_game.setdefault(id(outcome.plan.game), []).append(outcome)
    return [finding for group in by_game.values() for finding in _of_one_game(group)]


def command_for(plan: Plan, number: int) -> str:
    """The command that plays one game of a plan and prints its moves."""
    game = plan.game
    words = ["cardsim", "simulate", _as_typed(game)]
    if game.asked_seats is not None:
        words += ["--seats", str(game.asked_seats)]
    for name, value in settings_of(game).items():
        words += ["--set", f"{name}={value}"]
    for limit in fields(game.rules.limits):
        if (value := getattr(game.rules.limits, limit.name)) != limit.default:
            words += ["--limit", f"{limit.name}={value}"]
    names = [_spec(plan.players[index]) for index in plan.seating(np.array([number]))[0]]
    while len(names) > 1 and names[-1] == names[-2]:
        names.pop()
    deal = plan.deals(np.array([number]))[0]  # in a simulation, game k has deal k
    if plan.move_timeout:
        words += ["--move-timeout", f"{plan.move_timeout:g}"]
    words += ["--players", ",".join(names), "--seed", str(plan.seed), "--game", str(deal)]
    return quoted(words)


def quoted(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _of_one_game(outcomes: Sequence[Outcome[object]]) -> Iterator[Finding]:
    game = outcomes[0].plan.game
    tally = sum((outcome.tally for outcome in outcomes), Tally())
    examples: dict[tuple[Cause, Position], tuple[Plan, int]] = {}
    for outcome in outcomes:
        for stop in outcome.tally.stops:
            examples.setdefault((stop.cause, stop.position), (outcome.plan, stop.game))
    yield from _forfeits(outcomes, tally)
    stops = sorted(
        (stop for stop in tally.stops if not stop.cause.is_forfeit),
        key=lambda stop: (stop.cause.is_limit, -stop.count, stop.position),
    )
    for index, stop in enumerate(stops):
        plan, number = examples[stop.cause, stop.position]
        yield _of_stop(stop, plan, number, tally, replay=index < MOST_EXPLAINED)

    def remark(severity: Literal["error", "warning", "note"], message: str) -> Finding:
        return Finding(severity, f"{game.rules.source.path}: {severity}: {message}")

    if not tally.finished:
        yield remark("error", "no game finished, so there is nothing to measure")
    elif tally.without_decisions == tally.finished:
        yield remark("warning", "no game had a decision: play never reaches a `choice`")
    if tally.ties == tally.finished > 1 and any(game.sides):
        yield remark("warning", "every game was a tie between all players: check the `scoring`")
    if tally.failed_rollouts:
        yield remark(
            "note",
            f"{tally.failed_rollouts:,} of {tally.rollouts:,} rollouts met a fault or a limit, "
            "and counted as the worst result for the player that tried them",
        )


def _forfeits(outcomes: Sequence[Outcome[object]], tally: Tally) -> Iterator[Finding]:
    """Each player's forfeits of each kind, wherever it sat and at whichever choice."""
    groups: dict[tuple[str, Cause], list[tuple[Plan, Stop]]] = {}
    for outcome in outcomes:
        for stop in outcome.tally.stops:
            if stop.cause.is_forfeit:
                groups.setdefault((outcome.plan.names[stop.player], stop.cause), []).append(
                    (outcome.plan, stop)
                )
    for (name, cause), stops in groups.items():
        (plan, first), count = stops[0], sum(stop.count for _, stop in stops)
        complaint, *frames = (first.complaint or FORFEITS[cause]).split("\n")
        lines = [
            str(forfeit(plan.game, first.position, name, first.seat, complaint)),
            *frames,
            f"  {count:,} of {tally.games:,} games failed this way. "
            f"The first was {_named(plan, first.game)} with seed {plan.seed}.",
        ]
        if cause is Cause.PLAYER_TIMEOUT and count > TIMEOUTS_FROM_THE_START:
            lines.append("  A player that keeps running out of time forfeits without being waited for.")
        if not any(type(player).__module__ == "__main__" for player in plan.players):
            lines.append(f"  To see it:\n    {command_for(plan, first.game)}")
        yield Finding("error", "\n".join(lines))


def _of_stop(stop: Stop, plan: Plan, number: int, tally: Tally, *, replay: bool) -> Finding:
    rules, name = plan.game.rules, stop.cause.name.lower()
    severity: Literal["error", "warning"] = "warning" if stop.cause.is_limit and tally.finished else "error"
    explained = explain(plan, number) if replay else None
    if explained and explained.at == stop.position:
        message = explained.message
    else:  # a player written in Python need not play the same way twice
        message = rules.limits.passed(name) if stop.cause.is_limit else name.replace("_", " ")
    ending = "went unfinished" if stop.cause.is_limit else "failed"
    return Finding(
        severity,
        f"{rules.bundle.diagnostic(severity, stop.position, message)}\n"
        f"  {stop.count:,} of {tally.games:,} games {ending} here. "
        f"The first was {_named(plan, number)} with seed {plan.seed}; "
        f"to see it:\n    {command_for(plan, number)}",
    )


def _named(plan: Plan, number: int) -> str:
    """Where deals are played more than once, the command that shows a game names its deal."""
    deal = plan.deals(np.array([number]))[0]
    return f"game {number}" if deal == number else f"game {number} (deal {deal})"


def _as_typed(game: Game) -> str:
    path = game.rules.source.path
    if bundled_games().get(game.name) == Path(path) and not os.path.isfile(game.name):
        return game.name
    return os.path.join(os.curdir, path) if path.startswith("-") else path


def _spec(player: Player) -> str:
    kind = type(player)
    return f"{kind.__module__}:{kind.__name__}" if player.name == kind.__name__ else player.name
