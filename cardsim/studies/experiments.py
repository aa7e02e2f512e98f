"""The experiments that a game's measures come from: who plays, and how many games."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from cardsim.errors import UsageError
from cardsim.measures.conventions import Convention
from cardsim.measures.skill_trace import LEVELS
from cardsim.players import Player, parse_player
from cardsim.players.registry import built_in_players, kind_named
from cardsim.records.batch import Batch
from cardsim.records.manifest import Manifest
from cardsim.runs.endless import TRIAL_GAMES
from cardsim.runs.plan import Plan
from cardsim.runs.writer import describe
from cardsim.studies.own_measures import OwnMeasure, OwnTotals
from cardsim.studies.plays import LonePlay, Play, RandomPlay, SkilledPlay, Terms, TracePlay
from cardsim.workers.execute import execute

if TYPE_CHECKING:
    from cardsim.engine import Game

RANDOM, LONE, SKILLED = "random", "one-skilled", "all-skilled"
TRACE = tuple(f"skill-trace-{level + 1}" for level in range(LEVELS))

OPTION_GAMES = 1000  # the random games that keep their decisions, to show options over time

AnyPlay = TypeVar("AnyPlay", bound=Play)


def merged(first: AnyPlay, second: AnyPlay) -> AnyPlay:
    """The digest of two batches of one experiment, whichever was played first."""
    return first + second


class Experiment(NamedTuple):
    name: str
    plan: Plan
    digest: Callable[[Batch], Any]


def experiments(
    game: Game,
    label: str,
    count: int,
    seed: int,
    convention: Convention,
    *,
    player: Player | None = None,
    trace_games: int = 0,
    own: Sequence[OwnMeasure] = (),
) -> list[Experiment]:
    """What to play of one game. `label` tells it from the study's other games.

    `player` replaces the convention's, and `trace_games` is the size of each level of the skill trace.
    """
    random, skilled = parse_player("random"), parse_player(player or convention.player)
    others = game.seats - 1

    def experiment(name: str, **details: Any) -> Experiment:
        plan = Plan(f"{label}/{name}", game, seed=seed, **details)
        return Experiment(name, plan, digest_for(name, plan, convention, own))

    def all_random(games: int) -> Experiment:
        return experiment(RANDOM, players=(random,) * game.seats, games=games, keep_decisions=OPTION_GAMES)

    random_games = count * convention.random_factor
    trial = all_random(min(random_games, TRIAL_GAMES))
    if not (_any_finishes(all_random(1).plan) or _any_finishes(trial.plan)):
        return [trial]
    kept = {"games": count, "keep_decisions": count}
    chosen = [
        all_random(random_games),
        experiment(LONE, players=(skilled, *[random] * others), rotate=convention.every_seat, **kept),
    ]
    if others:
        chosen.append(experiment(SKILLED, players=(skilled,) * game.seats, **kept))
    if trace_games and any(convention.sides(game.sides)):
        ladder = _ladder(skilled.name)
        chosen += [
            experiment(
                name, players=(ladder[level + 1], *[ladder[level]] * others), games=trace_games, rotate=True
            )
            for level, name in enumerate(TRACE)
        ]
    return chosen


def digest_for(
    name: str, plan: Plan, convention: Convention, own: Sequence[OwnMeasure] = ()
) -> Callable[[Batch], Play]:
    """What to keep of the experiment of this name, whether it is being played or read back."""
    terms = Terms.of(plan.game, convention)
    kinds: dict[str, Callable[[Batch, Terms], Play]] = {
        RANDOM: RandomPlay.of,
        LONE: LonePlay.of,
        SKILLED: SkilledPlay.of if any(terms.sides) else LonePlay.of,
    }
    digest = partial(kinds.get(name, TracePlay.of), terms=terms)  # type: ignore[call-arg]
    if ours := [measure for measure in own if experiment_of(measure, plan.game) == name]:
        return partial(_with_own, digest, ours, describe([plan], None))
    return digest


def experiment_of(measure: OwnMeasure, game: Game) -> str:
    """With one seat, the lone skilled player is all the players."""
    return LONE if measure.experiment == SKILLED and game.seats == 1 else measure.experiment


def _with_own(
    digest: Callable[[Batch], Play], own: Sequence[OwnMeasure], manifest: Manifest, batch: Batch
) -> Play:
    return replace(digest(batch), own=OwnTotals.of(batch, own, manifest))


def _ladder(name: str) -> list[Player]:
    """The player at each budget of the skill trace, every one twice the last."""
    head, *settings = (part.strip() for part in name.split(":"))
    if not ((kind := kind_named(name)) and kind.budgets):
        searchers = " or ".join(name for name, kind in built_in_players().items() if kind.budgets)
        raise UsageError(f"the skill trace doubles the search of {searchers}, not of {name}")
    given = [setting.partition("=")[0] for setting in settings]
    budget = next(iter([name for name in kind.budgets if name in given] or kind.budgets))
    least = kind.budgets[budget]
    others = [setting for setting in settings if setting.partition("=")[0] != budget]
    return [
        parse_player(":".join([head, *others, f"{budget}={least << level}"])) for level in range(LEVELS + 1)
    ]


def _any_finishes(plan: Plan) -> bool:
    return execute([plan], _nothing, workers=1)[0].tally.finished > 0


def _nothing(batch: Batch) -> None:
    return None
