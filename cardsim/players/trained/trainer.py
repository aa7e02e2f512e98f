"""Deciding what training a game's player needs, and having it done once."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from cardsim.errors import StorageError, UsageError
from cardsim.jit.typed import WIDTH
from cardsim.language.habits import Habit, habit_text
from cardsim.language.tree import Rules
from cardsim.learning import training
from cardsim.learning.adapting import Adaptation
from cardsim.learning.crew import vocabulary_of
from cardsim.learning.trained import Trained
from cardsim.players.patience import FIRST_WORD_SECONDS, LOG, Backoff
from cardsim.players.trained.file import Origin, PlayerFile
from cardsim.players.trained.rules import base_of, game_digest, rows_digest, rules_digest, source_digest
from cardsim.players.trained.shelf import shelved

MOST_DECISIONS = 10**13
VARIANT_SHARE = 4  # a variant's training is so many times shorter than its base's


class Step(NamedTuple):
    """How far the making of a player has come."""

    words: str  # such as "training a player for hearts"
    fraction: float


class Logged:
    """Progress for a caller who asked for none, so that a long wait is never silent."""

    def __init__(self) -> None:
        self._began, self._backoff = monotonic(), Backoff(FIRST_WORD_SECONDS)

    def __call__(self, step: Step) -> None:
        if step.fraction < 1 and self._backoff.is_due(monotonic() - self._began):
            LOG.warning(f"note: {step.words}: {step.fraction:.0%} so far")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usual_decisions() -> int:
    if not (given := os.environ.get("CARDSIM_TRAINING", "").strip()):
        return training.DEFAULT_DECISIONS
    if not (re.fullmatch("[0-9]{1,14}", given) and 1 <= int(given) <= MOST_DECISIONS):
        raise UsageError(
            f"CARDSIM_TRAINING must be a number of decisions from 1 to {MOST_DECISIONS:,}, not {given!r}"
        )
    return int(given)


@dataclass(frozen=True)
class Trainer:
    """Only `among_variants` has a bearing on the players that it gives."""

    workers: int = field(default_factory=cores)
    progress: Callable[[Step], None] = field(default_factory=Logged)
    # The game is compared with its variants, so it gets the same further training as they do.
    among_variants: bool = False

    def player(self, rules: Rules, decisions: int, seed: int) -> PlayerFile:
        base = base_of(rules)
        first = self._cached(base or rules, decisions, seed, None)
        return self._adapted(first, rules, decisions, seed) if base or self.among_variants else first

    def player_from(self, path: Path, rules: Rules, decisions: int, seed: int) -> PlayerFile:
        """The file's player, after further training unless it was made for these very rules."""
        file = related_file(path, rules)
        if file.origin.source != source_digest(rules) or file.origin.seats != rules.seats:
            # Anything may have changed, so it trains for as long as a new player would.
            return self._cached(rules, decisions, seed, file)
        if self.among_variants or not fits(file, rules):
            return self._adapted(file, rules, decisions, seed)
        return file

    def restrained(
        self, free: PlayerFile, rules: Rules, without: Habit | None, decisions: int, seed: int
    ) -> PlayerFile:
        """The player once it has learned to meet its former self without the options of a habit."""
        return self._cached(rules, decisions, seed, free, Adaptation(free.trained, without))

    def train(
        self,
        rules: Rules,
        decisions: int,
        seed: int,
        start: PlayerFile | None,
        keep: Callable[[PlayerFile], None] | None = None,
        *,
        resuming: bool = False,
        adaptation: Adaptation | None = None,
    ) -> PlayerFile:
        """For so many further decisions, without the cache. `keep` is given the player now and then."""
        root = (start.origin.start if resuming else start.digest) if start else ""
        facts = rules.name, rules.seats, source_digest(rules), rules_digest(rules)
        origin = Origin(training.LEARNER_VERSION, *facts, root)
        words = f"training a player for {rules.name}"
        if adaptation and adaptation.without:
            words += f" to do without {habit_text(adaptation.without)}"

        def checkpoint(trained: Trained) -> None:
            if keep:
                keep(PlayerFile.of(trained, origin))

        self.progress(Step(words, 0.0))
        trained = training.train(
            rules,
            decisions,
            seed,
            start=start.trained if start else None,
            adaptation=adaptation,
            workers=self.workers,
            progress=lambda done, total: self.progress(Step(words, min(done / total, 1.0))),
            keep=checkpoint if keep else None,
        )
        return PlayerFile.of(trained, origin)

    def _adapted(self, start: PlayerFile, rules: Rules, decisions: int, seed: int) -> PlayerFile:
        return self._cached(rules, -(-decisions // VARIANT_SHARE), seed, start)

    def _cached(
        self,
        rules: Rules,
        decisions: int,
        seed: int,
        start: PlayerFile | None,
        adaptation: Adaptation | None = None,
    ) -> PlayerFile:
        game = game_digest(rules), rows_digest(rules)
        recipe: tuple[object, ...] = training.LEARNER_VERSION, *game, decisions, seed, start and start.digest
        if adaptation:
            recipe += (f"without {habit_text(adaptation.without or ())}",)
        waiting = Step(f"waiting for another process to train a player for {rules.name}", 0.0)
        return shelved(
            repr(recipe),
            partial(self.train, rules, decisions, seed, start, adaptation=adaptation),
            partial(self.progress, waiting),
        )


def fits(file: PlayerFile, rules: Rules) -> bool:
    """Whether it can play these rules as it is."""
    return (
        file.origin.learner == training.LEARNER_VERSION
        and file.trained.weights.shape[1] == WIDTH
        and file.origin.rules == rules_digest(rules)
        and file.trained.blocks == vocabulary_of(rules).blocks
    )


def related_file(path: Path, rules: Rules) -> PlayerFile:
    """A user's file. Its player can be carried over to rules with the same text, or name, as its own."""
    try:
        file = file_at(path)
    except StorageError as error:
        raise UsageError(str(error)) from None
    origin = file.origin
    if origin.learner != training.LEARNER_VERSION or file.trained.weights.shape[1] != WIDTH:
        raise UsageError(
            f"{path} was made by a release whose learner differs from this one's; "
            "train a new player, or use that release"
        )
    if origin.source != source_digest(rules) and origin.game != rules.name:
        raise UsageError(
            f"{path} holds a player for {origin.game!r:.60}, not for {rules.name!r}; "
            "make one for this game with `cardsim train`"
        )
    return file


def file_at(path: Path) -> PlayerFile:
    """It is read again only when it has changed, as a player that is not ready asks at every move."""
    return _read(path, last_write(path))


def last_write(path: Path) -> object:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino, found.st_size, found.st_mtime_ns


@lru_cache(maxsize=4)
def _read(path: Path, written: object) -> PlayerFile:
    return PlayerFile.read(path)
