"""The games that a manifest names and its records lack."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from cardsim.errors import StorageError
from cardsim.records.files import warn
from cardsim.records.manifest import RECORDS, Experiment

_MOST_NAMED = 4


def gaps_of(run: Path, experiment: Experiment) -> list[range]:
    from cardsim.records.shards import list_shards

    gaps, reached = [], 0
    for shard in list_shards(run / RECORDS / experiment.folder):
        gaps.append(range(reached, min(shard.games.start, experiment.games)))
        reached = max(reached, shard.games.stop)
    return [gap for gap in (*gaps, range(reached, experiment.games)) if gap]


def loss_in(run: Path, experiment: Experiment, among: range | None = None) -> str | None:
    """Words for the games that were once stored and are gone."""
    first, stop = (
        (0, experiment.stored) if among is None else (among.start, min(among.stop, experiment.stored))
    )
    lost = [gap for gap in gaps_of(run, experiment) if max(first, gap.start) < min(stop, gap.stop)]
    if not lost:
        return None
    return f"{run / RECORDS / experiment.folder / 'games'} has lost {_games(lost)} of {experiment.name}"


def refuse_loss(run: Path, experiment: Experiment, among: range | None = None) -> None:
    if loss := loss_in(run, experiment, among):
        raise StorageError(f"{loss}. Repeat the run with the same folder to play what is missing.")


def name_gaps(run: Path, experiments: Sequence[Experiment]) -> None:
    """Raise for games that are lost, and warn of those that may never have been played."""
    for experiment in experiments:
        refuse_loss(run, experiment)
    named = [f"{_games(gaps)} of {each.name}" for each in experiments if (gaps := gaps_of(run, each))]
    if named:
        more = f"; and games of {len(named) - _MOST_NAMED} more experiments" * (len(named) > _MOST_NAMED)
        warn(f"{run} lacks {'; '.join(named[:_MOST_NAMED])}{more}. It is unfinished, or has lost a file.")


def _games(gaps: Sequence[range]) -> str:
    spans = [f"{gap[0]}" if len(gap) == 1 else f"{gap[0]} to {gap[-1]}" for gap in gaps[:_MOST_NAMED]]
    more = sum(map(len, gaps[_MOST_NAMED:]))
    return f"game{'s' * (sum(map(len, gaps)) > 1)} {', '.join(spans)}" + f" and {more:,} more" * bool(more)
