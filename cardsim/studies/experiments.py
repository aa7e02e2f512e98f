"""The three experiments that a game's measures come from: what is played, and what is kept of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from cardsim.measures import leads, options, wins
from cardsim.measures.conventions import Convention
from cardsim.measures.finished import finished
from cardsim.measures.intervals import Mean
from cardsim.players import parse_player
from cardsim.records.batch import Batch
from cardsim.runs.execute import execute
from cardsim.runs.plan import Plan

if TYPE_CHECKING:
    from cardsim.engine import Game

RANDOM, LONE, SKILLED = "random", "one-skilled", "all-skilled"

TRIAL_GAMES = 100  # if none of so many random games finishes, nothing else is played
OPTION_GAMES = 1000  # the random games that keep their decisions, to show options over time
DRAWN_GAMES = 20  # the games whose lead histories are drawn


@dataclass(frozen=True)
class RandomPlay:
    """Every seat plays at random."""

    wins: wins.SeatWins
    rank: Mean
    options: options.OptionCounts
    decisions: int
    offered: int  # options, over all those decisions
    score: int  # of the first seat, over all games

    @classmethod
    def of(cls, batch: Batch, convention: Convention) -> RandomPlay:
        batch = finished(batch)
        return cls(
            wins.SeatWins.of(batch),
            wins.seat_rank(batch, convention),
            options.OptionCounts.of(batch),
            int(batch.games.decisions.sum(dtype=np.int64)),
            int(batch.games.options.sum()),
            int(batch.games.scores[:, 0].sum(dtype=np.int64)),
        )


@dataclass(frozen=True)
class LonePlay:
    """One skilled player sits among random ones."""

    wins: Mean
    rank: Mean
    score: Mean
    convergence: Mean
    spread: Mean

    @classmethod
    def of(cls, batch: Batch, convention: Convention) -> LonePlay:
        batch = finished(batch)
        return cls(
            wins.player_wins(batch, convention),
            wins.player_rank(batch),
            wins.player_score(batch),
            options.convergence(batch),
            leads.spread(batch),
        )


@dataclass(frozen=True)
class SkilledPlay:
    """Every seat is skilled."""

    spread: Mean
    drama: Mean
    security: Mean
    trend: leads.Trend
    histories: tuple[leads.History, ...]  # in no set order

    @classmethod
    def of(cls, batch: Batch, convention: Convention) -> SkilledPlay:
        batch = finished(batch)
        lines = leads.Leads.of(batch)
        drama, security = leads.drama_and_security(lines, convention)
        return cls(leads.spread(batch), drama, security, leads.Trend.of(lines), lines.histories(DRAWN_GAMES))


Play = TypeVar("Play", RandomPlay, LonePlay, SkilledPlay)


def merged(first: Play, second: Play) -> Play:
    """The digest of two batches of one experiment, whichever was played first."""
    return type(first)(*(getattr(first, part.name) + getattr(second, part.name) for part in fields(first)))


class Experiment(NamedTuple):
    name: str
    plan: Plan
    digest: Callable[[Batch], Any]


def experiments(game: Game, label: str, count: int, seed: int, convention: Convention) -> list[Experiment]:
    """What to play of one game. `label` tells it from the study's other games."""
    random, skilled = parse_player("random"), parse_player(convention.player)
    others = game.seats - 1

    def experiment(name: str, digest: Callable[..., Any], **plan: Any) -> Experiment:
        return Experiment(
            name, Plan(f"{label}/{name}", game, seed=seed, **plan), partial(digest, convention=convention)
        )

    def all_random(games: int) -> Experiment:
        players = (random,) * game.seats
        return experiment(RANDOM, RandomPlay.of, players=players, games=games, keep_decisions=OPTION_GAMES)

    random_games = count * convention.random_factor
    trial = all_random(min(random_games, TRIAL_GAMES))
    if not (_any_finishes(all_random(1).plan) or _any_finishes(trial.plan)):
        return [trial]
    kept = {"games": count, "keep_decisions": count}
    chosen = [
        all_random(random_games),
        experiment(
            LONE, LonePlay.of, players=(skilled, *[random] * others), rotate=convention.every_seat, **kept
        ),
    ]
    if others:
        chosen.append(experiment(SKILLED, SkilledPlay.of, players=(skilled,) * game.seats, **kept))
    return chosen


def _any_finishes(plan: Plan) -> bool:
    return execute([plan], _nothing, workers=1)[0].tally.finished > 0


def _nothing(batch: Batch) -> None:
    return None
