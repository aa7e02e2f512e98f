"""The replays that a comparison's report holds: those of its findings, and a few notable games."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from markupsafe import Markup

from cardsim.errors import NotKept, StorageError, UsageError
from cardsim.records.manifest import MANIFEST, Manifest
from cardsim.report.finding import Watch
from cardsim.report.grading import is_flaw
from cardsim.report.replay import replay_markup
from cardsim.runs.archive import Archive, Recalled, play_again
from cardsim.runs.plan import Plan
from cardsim.runs.replay import Replay
from cardsim.runs.trained import seats_trained
from cardsim.studies.compare.sheet import Findings, Sheet

# The decisions that a replay tells, so that a report stays quick and small. Evidence is worth more of them.
MOST_DECISIONS, MOST_FOR_A_FINDING = 200, 500
NOTABLE = {"typical": "most typical", "dramatic": "most dramatic", "longest": "longest"}


@dataclass
class Cited:
    anchor: str
    record: Recalled
    result: str
    markup: Markup  # made at once, so that the game's many states can be freed
    reasons: list[str] = field(default_factory=list)  # each as in "Watch ..."


class Runs:
    """The stored runs in some folders. If there are none, games are played again."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._stored = {folder: Manifest.read(folder) for folder in folders if (folder / MANIFEST).exists()}

    def recall(self, plan: Plan, number: int) -> Recalled | None:
        for folder, manifest in self._stored.items():
            with suppress(NotKept, StorageError, UsageError):
                return Archive(folder, plan.name, plan.game, manifest=manifest).recall(number)
        if not self._stored and not seats_trained(plan):
            names = [plan.names[player] for player in plan.seating(np.array([number]))[0]]
            with suppress(NotKept):
                return play_again(plan.game, plan.name, plan.seed, number, number, names)
        return None


class Held:
    """The replays on one page. Each that can be told is held once, however often it is cited."""

    def __init__(self, page: Findings) -> None:
        self._page = page
        self._held: dict[Hashable, Cited | None] = {}
        for place, finding in enumerate(page.findings):
            if finding.watch and (place < page.leading or is_flaw(finding)):
                self._hold(finding.watch, MOST_FOR_A_FINDING)

    def __iter__(self) -> Iterator[Cited]:
        return filter(None, self._held.values())

    def of(self, watch: Watch | None) -> Cited | None:
        return self._held.get(_key(watch)) if watch else None

    def _hold(self, watch: Watch, most: int) -> Cited | None:
        if (key := _key(watch)) not in self._held:
            self._held[key] = None
            if record := self._recall(watch):
                anchor = self._page.anchor(f"replay-{len(self._held)}")
                replay = Replay(record, most=most, playouts=False)
                self._held[key] = Cited(anchor, record, replay.result, replay_markup(replay, anchor))
        if (cited := self._held[key]) and watch.what not in cited.reasons:
            cited.reasons.append(watch.what)
        return cited

    def _recall(self, watch: Watch) -> Recalled | None:
        if watch.recall:
            with suppress(NotKept, StorageError, UsageError):
                return watch.recall()
        return None


class Replays(Held):
    """Those of one game of a comparison, with its notable games."""

    def __init__(self, sheet: Sheet, runs: Runs) -> None:
        self._sheet, self._runs = sheet, runs
        super().__init__(sheet)
        self.notable: dict[str, Cited] = {}  # by title
        varies = sheet.game.further["duration_sd"].value != 0
        for kind, number in sheet.game.notable.items():
            watch = Watch(f"the {NOTABLE[kind]} game", sheet.game.skilled_experiment, number or 0)
            if (
                number is not None
                and (varies or kind != "longest")
                and (cited := self._hold(watch, MOST_DECISIONS))
            ):
                self.notable[NOTABLE[kind]] = cited

    def _recall(self, watch: Watch) -> Recalled | None:
        if watch.recall:
            return super()._recall(watch)
        game = self._sheet.game
        plans = (one.plan for one in game.outcomes if one.plan.name == f"{game.label}/{watch.experiment}")
        return next((self._runs.recall(plan, watch.number) for plan in plans), None)


def _key(watch: Watch) -> Hashable:
    return watch.experiment, watch.number, watch.recall
