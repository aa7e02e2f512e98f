"""Which of a game's cards are too strong, and which are dead."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.engine import Game, load
from cardsim.runs.outcome import Outcome
from cardsim.studies.arguments import GameLike
from cardsim.studies.card_worth.appraising import Appraiser, Sizes
from cardsim.studies.card_worth.kinds import attribute_named, kinds_of
from cardsim.studies.card_worth.result import Appraisal
from cardsim.studies.card_worth.rows import rows_of
from cardsim.studies.duels import Stages
from cardsim.studies.experts import Experts, compiled
from cardsim.studies.plain_json import part_of
from cardsim.studies.questioning import Stored, experts_for, games_each_run
from cardsim.studies.runner import running
from cardsim.workers.execute import Progress, Workers

if TYPE_CHECKING:
    import pandas as pd

KIND = "cards"
# One count serves all the cards, so for each pair it takes a few games: as many as have so many decisions.
_COUNTED_DECISIONS, _MOST_COUNTED = 600, 20


@dataclass(frozen=True, repr=False)
class Cards:
    """The worth and the use of each kind of card, and of each labelled option."""

    game: Game
    seed: int
    found: Appraisal
    outcomes: Sequence[Outcome[Any]]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each card, the strongest first, and then for each option."""
        import pandas as pd

        return pd.DataFrame(rows_of(self.found)).set_index("name")

    def to_json(self) -> dict[str, Any]:
        found = self.found
        sizes = {"games": found.games, "paired_games": found.paired, "training": found.experts.training}
        return {"game": self.game.name, "seed": self.seed, "by": found.by, **sizes, **found.to_json()}

    def _repr_html_(self) -> str:
        return self.table.to_html()

    def __repr__(self) -> str:
        return f"<Cards of {self.game.name}: {len(self.found.cards)} kinds, seed {self.seed}>"


def cards(
    game: GameLike,
    *,
    by: str | None = None,
    games: int = 1500,
    seed: int | None = None,
    training: int | None = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Cards:
    """Find each card's worth between experts, from `games` pairs of games with and without it.

    `by` groups the cards by one attribute, such as RANK. `training` is as in `compare`. With `out`, the
    records and the page are written there, and the same call carries on from them.
    """
    loaded, paired = compiled(load(game, seats, settings, limits=limits)), games_each_run(games)
    kinds_of(loaded.rules, by := attribute_named(loaded.rules, by))  # it refuses too many
    with running(KIND, seed, workers, out, progress) as runner:
        experts, terms = experts_for(runner, loaded, training)
        stages = Stages(runner, terms | {"by": by})
        return runner.publish(_judged(stages, loaded, experts, runner.seed, paired, by))


def reopen(folder: Path) -> Cards:
    """From its records alone."""
    first, experts, study = Stored.read(folder, KIND)
    by = attribute_named(first.game.rules, part_of(folder, study, "by", str | None))
    paired = max(first.games // _counted_for_each(experts), 1)
    return _judged(Stages(None, folder=folder), first.game, experts, first.seed, paired, by)


def _judged(stages: Stages, game: Game, experts: Experts, seed: int, paired: int, by: str | None) -> Cards:
    sizes = Sizes(paired * _counted_for_each(experts), paired, is_whole=True)
    return Cards(game, seed, Appraiser(stages, game, experts, seed, sizes, by).appraisal(), stages.outcomes)


def _counted_for_each(experts: Experts) -> int:
    return min(max(_COUNTED_DECISIONS // experts.length, 1), _MOST_COUNTED)
