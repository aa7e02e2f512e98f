"""The level of play that a study is asked to reach, and its pace, as it is chosen and as it is stored."""

from __future__ import annotations

import os
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.errors import StorageError, UsageError
from cardsim.measures.conventions import Convention
from cardsim.measures.experiments import RANDOM
from cardsim.measures.footing import EXPERT, LEVELS, TRAINED_LEVELS
from cardsim.measures.pace import USUAL_PACE, GivenPace, Pace
from cardsim.players.trained.trainer import MOST_DECISIONS, usual_decisions
from cardsim.records.files import path_of
from cardsim.records.manifest import MANIFEST, PACE, Manifest
from cardsim.runs.plan import whole_number

TRAINING_SHARE = 6  # each run of training gets one part in so many of a lone player's decisions


class Level(NamedTuple):
    name: str = RANDOM
    training: int = 0  # decisions in each run of training; 0 if nothing is trained
    pace: Pace = USUAL_PACE  # it changes no game, so a stored run can be given another

    @classmethod
    def asked(
        cls,
        name: str | None,
        training: int | None,
        convention: Convention,
        out: str | PathLike[str] | None,
        pace: GivenPace = None,
    ) -> Level:
        """What is not given is that of the run stored in `out`, or else the usual."""
        stored = None
        if out is not None and (path_of(out) / MANIFEST).exists():
            stored = cls.stored(path_of(out), Manifest.read(path_of(out)).study)
        if name is None and not convention.by_sides:
            name = RANDOM
        elif name is None:
            name = stored.name if stored else os.environ.get("CARDSIM_LEVEL") or EXPERT
        if name not in LEVELS:
            raise UsageError(f"there is no level {name!r}; the levels are {', '.join(LEVELS)}")
        if name != RANDOM and not convention.by_sides:
            raise UsageError(f"the {convention.name} convention judges the seats in random play alone")
        if name not in TRAINED_LEVELS and training is not None:
            raise UsageError(f"nothing is trained at the level {name}, so it takes no size for the training")
        if name in TRAINED_LEVELS and training is None:
            training = (stored and stored.training) or max(usual_decisions() // TRAINING_SHARE, 1)
        level = cls(
            name, 0 if training is None else whole_number("the training", training, 1, MOST_DECISIONS)
        )
        if stored and stored._replace(pace=level.pace) != level:
            raise UsageError(
                f"{out} holds a different run ({stored} there, {level} here); use another folder"
            )
        return (stored or level).at(pace)

    def at(self, pace: GivenPace) -> Level:
        return self if pace is None else self._replace(pace=Pace.of(pace))

    @classmethod
    def stored(cls, folder: Path, study: Mapping[str, Any]) -> Level:
        name, training = study.get("level", RANDOM), study.get("training", 0)
        if name not in LEVELS or type(training) is not int or (training > 0) != (name in TRAINED_LEVELS):
            raise StorageError(f"{folder / MANIFEST} is damaged: it names no level of play")
        try:
            return cls(name, training).at(study.get(PACE))
        except UsageError as error:
            raise StorageError(f"{folder / MANIFEST} is damaged: {error}") from None

    def to_json(self) -> dict[str, Any]:
        """Nothing for random play, so that the runs of the first release carry on."""
        level = {} if self.name == RANDOM else {"level": self.name, "training": self.training}
        return level if self.pace == USUAL_PACE else {**level, PACE: str(self.pace)}

    def __str__(self) -> str:
        return f"level {self.name}" + f" with training {self.training:,}" * bool(self.training)


UNTRAINED = Level()
