"""The replays that a comparison's report links to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cardsim.errors import NotKept, StorageError, UsageError
from cardsim.records.manifest import MANIFEST
from cardsim.report.replay import replay_page
from cardsim.runs.archive import Archive, Recalled, play_again
from cardsim.runs.plan import Plan
from cardsim.runs.replay import Replay
from cardsim.studies.compare.result import Comparison
from cardsim.studies.measuring.measured_game import MeasuredGame

MOST_DECISIONS = 200  # on such a page, so that a report stays quick and small
TITLES = {"typical": "most typical", "dramatic": "most dramatic", "longest": "longest"}


class Notable(NamedTuple):
    title: str
    number: int
    path: str  # of its page, from the report's folder
    page: str | None  # None where it shares the page of an earlier one


def notable_games(
    comparison: Comparison, game: MeasuredGame, stem: str, runs: Sequence[Path]
) -> Iterator[Notable]:
    """From the records in these folders, or played again if there are none. One that fails is left out."""
    plans = (outcome.plan for outcome in comparison.outcomes)
    plan = next((plan for plan in plans if plan.name == f"{game.label}/{game.skilled_experiment}"), None)
    kinds: dict[int, list[str]] = {}
    for kind, number in game.notable.items():
        if number is not None:
            kinds.setdefault(number, []).append(kind)
    for number, (first, *others) in kinds.items():
        if plan and (record := _record(plan, number, runs)):
            path = f"replays/{stem}-{first}.html"
            title = " and ".join(TITLES[kind] for kind in kinds[number])
            replay = Replay(record, most=MOST_DECISIONS)
            page = replay_page(replay, kind=title, back=f"../{stem}.html", menus=False)
            yield Notable(TITLES[first], number, path, page)
            yield from (Notable(TITLES[kind], number, path, None) for kind in others)


def _record(plan: Plan, number: int, runs: Sequence[Path]) -> Recalled | None:
    stored = [folder for folder in runs if (folder / MANIFEST).exists()]
    for folder in stored:
        with suppress(NotKept, StorageError, UsageError):
            return Archive(folder, plan.name, plan.game).recall(number)
    if not stored:
        with suppress(NotKept):
            return play_again(plan.game, plan.name, plan.seed, number, number, plan.names)
    return None
