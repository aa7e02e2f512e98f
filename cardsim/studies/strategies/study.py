"""Whether a simple recipe dominates a game."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.engine import Game, load
from cardsim.errors import StorageError, UsageError
from cardsim.language.habits import habit_text, parse_habit
from cardsim.players import Player, parse_player
from cardsim.records.manifest import MANIFEST
from cardsim.runs.outcome import Outcome
from cardsim.runs.plan import whole_number
from cardsim.studies.arguments import GameLike
from cardsim.studies.duels import Stages
from cardsim.studies.experts import Experts, compiled
from cardsim.studies.plain_json import part_of
from cardsim.studies.questioning import Stored, experts_for, games_each_run, stored_in
from cardsim.studies.recipes.imitation import Recipe
from cardsim.studies.recipes.matchups import MOST_STATED, matchups
from cardsim.studies.recipes.result import Matchups
from cardsim.studies.recipes.rows import rows_of
from cardsim.studies.recipes.search import LONGEST, Effort, search
from cardsim.studies.runner import running
from cardsim.workers.execute import Progress, Workers

if TYPE_CHECKING:
    import pandas as pd

KIND = "strategies"
_MOST_RULES, _MOST_EFFORT = 20, 1000
# At the usual effort of 10: the experts' decisions that are read, and the decisions in a race.
_WATCHED, _RACE = 4000, 800_000
_RACES, _ANSWERS = 9, 3
_SEARCHED = 2  # decisions of the expert that searches, for each game of a matchup


@dataclass(frozen=True, repr=False)
class Strategies:
    """The recipes that were found or stated, and how they fare against each other and the experts."""

    game: Game
    seed: int
    found: Matchups
    outcomes: Sequence[Outcome[Any]]

    @property
    def players(self) -> dict[str, Player]:
        """Each recipe by its name, ready to sit down."""
        return {one.name: parse_player(one.player) for one in self.found.recipes}

    @property
    def table(self) -> pd.DataFrame:
        """A row for each matchup."""
        import pandas as pd

        return pd.DataFrame(rows_of(self.found))

    def to_json(self) -> dict[str, Any]:
        sizes = {"games": self.found.games, "training": self.found.experts.training}
        return {"game": self.game.name, "seed": self.seed, **sizes, **self.found.to_json()}

    def _repr_html_(self) -> str:
        return self.table.to_html(index=False)

    def __repr__(self) -> str:
        return f"<Strategies of {self.game.name}: {len(self.found.recipes)} recipes, seed {self.seed}>"


def strategies(
    game: GameLike,
    *,
    length: int = LONGEST,
    effort: int = 10,
    games: int = 3000,
    seed: int | None = None,
    training: int | None = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Strategies:
    """Search for lists of at most `length` rules, and play `games` games of each matchup among them.

    The strategies that the rules state take part too, and so do the experts. `effort` sizes the search, and
    0 leaves it out. `training` and `out` are as in `cards`.
    """
    loaded, each = compiled(load(game, seats, settings, limits=limits)), games_each_run(games)
    length = whole_number("the length of a list", length, 1, _MOST_RULES)
    effort = whole_number("the effort", effort, 0, _MOST_EFFORT)
    if len(loaded.rules.strategies) > MOST_STATED:
        raise UsageError(
            f"at most {MOST_STATED} strategies can meet, and {loaded.name} states more; hold a tournament"
        )
    if not (effort or loaded.rules.strategies):
        raise UsageError(f"{loaded.name} states no strategy, so with no effort there is nothing to play")
    with running(KIND, seed, workers, out, progress) as runner:
        experts, terms = experts_for(runner, loaded, training)
        if runner.folder and (stored := stored_in(runner)):
            found = _stored_recipes(runner.folder, stored.study)
        else:
            sizes = Effort(_WATCHED * min(effort, 10) // 10, _RACE * effort // 10, _RACES, _ANSWERS)
            found = search(runner, loaded, experts, sizes, length) if effort else []
        terms |= {
            "length": length,
            "effort": effort,
            "recipes": [list(map(habit_text, one)) for one in found],
        }
        return runner.publish(_played(Stages(runner, terms), loaded, experts, runner.seed, found, each))


def reopen(folder: Path) -> Strategies:
    """From its records alone."""
    first, experts, study = Stored.read(folder, KIND)
    found = _stored_recipes(folder, study)
    return _played(Stages(None, folder=folder), first.game, experts, first.seed, found, first.games)


def _played(
    stages: Stages, game: Game, experts: Experts, seed: int, found: Sequence[Recipe], games: int
) -> Strategies:
    searched = min(max(_SEARCHED * games * game.seats // experts.length, 4), games)
    return Strategies(
        game, seed, matchups(stages, game, experts, seed, found, games, searched), stages.outcomes
    )


def _stored_recipes(folder: Path, study: Mapping[str, Any]) -> list[Recipe]:
    texts = part_of(folder, study, "recipes", tuple[tuple[str, ...], ...])
    try:
        return [tuple(map(parse_habit, recipe)) for recipe in texts]
    except UsageError as error:
        raise StorageError(f"{folder / MANIFEST} is damaged: {error}") from None
