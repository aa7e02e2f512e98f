"""Games side by side: the same experiments on each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from cardsim.engine import load
from cardsim.errors import UsageError
from cardsim.language.files import with_all
from cardsim.measures.pace import GivenPace
from cardsim.players import Player
from cardsim.records.outputs import refuse_others
from cardsim.studies.arguments import GameLike, distinct_labels, one_or_more
from cardsim.studies.compare.baseline import against_baseline, beside
from cardsim.studies.compare.result import Comparison
from cardsim.studies.compare.stored_sweeps import Folders, stored_remedies
from cardsim.studies.level import Level
from cardsim.studies.measuring.answers import Asked
from cardsim.studies.measuring.digests import Measuring
from cardsim.studies.measuring.experiments import experiments, games_for, trace_games_for
from cardsim.studies.measuring.own_measures import Given, own_measures
from cardsim.studies.measuring.planning import measure_games
from cardsim.studies.runner import Runner, running
from cardsim.studies.variants import original, thinking_player
from cardsim.workers.execute import Progress, Workers


class ShownComparison(Comparison):
    """It shows as tables and figures in a notebook. `Comparison` cannot, since the page imports it."""

    def _repr_html_(self) -> str:
        from cardsim.studies.compare.page import notebook_cell

        return notebook_cell(self)


def compare(
    rules: GameLike | Iterable[GameLike],
    /,
    *,
    baseline: GameLike | None = None,
    sweeps: Folders = None,
    games: int = 1000,
    seed: int | None = None,
    convention: str = "default",
    player: str | Player | None = None,
    level: str | None = None,
    training: int | None = None,
    pace: GivenPace = None,
    skill_trace: int = 0,
    measures: Given = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    figures: bool = False,
    progress: Progress | None = None,
) -> Comparison:
    """Measure each game in experiments of `games` games. The name `all` means every bundled game.

    `level` is the strongest play to judge the seats by: `random`, `mc`, `expert` (the default) or `search`.
    The last two train players first, in three runs of `training` decisions.
    `pace` turns decisions into minutes, as in `{"move": 3, "think": 4, "shuffle": 1}`, which are seconds.
    `player` replaces the convention's skilled player. `skill_trace` plays that many games at each of the
    skill trace's eight levels. `measures` are functions of your own, each giving a number for each game.
    With a `baseline`, the result is that of `sweep`: it has each game's `differences` from that one.
    `sweeps` are folders of stored sweeps or searches of these very rules, whose remedies the report names.

    With `out`, the records and the report (`index.html`) are written there, and the same call carries on
    from the games already stored. Without it nothing is written. `figures` also saves each figure there,
    as an SVG file and a PNG file.

    >>> list(compare(["hearts", "agram"], games=10, seed=1).table.index)
    ['hearts', 'agram']
    """
    loaded = [
        load(game, seats, settings, engine=engine, limits=limits) for game in with_all(one_or_more(rules))
    ]
    chosen, skilled = thinking_player(convention, player)
    asked = Level.asked(level, training, chosen, out, pace)
    if figures and out is None:
        raise UsageError("figures are saved in the run's folder, so give `out` as well")
    if baseline is not None:
        if sweeps:
            raise UsageError("a comparison with a baseline is a sweep itself, and names its own remedies")
        base = load(baseline, seats, settings, engine=engine, limits=limits)
        variants, place = beside(original(base, convention, skilled, asked), loaded)
        with running("sweep", seed, workers, out, progress) as runner:  # it is stored and reported as one
            publish = _publisher(runner, [variant.label for variant in variants], figures)
            swept = against_baseline(
                runner, variants, place, count=games, skill_trace=skill_trace, measures=measures
            )
            return publish(swept)

    count, trace_games, own = games_for(games, chosen), trace_games_for(skill_trace), own_measures(measures)
    if not loaded:
        raise UsageError("name at least one game to compare")
    labels = distinct_labels(loaded)
    remedies = stored_remedies(sweeps, dict(zip(labels, loaded, strict=True)), measures)
    with running("compare", seed, workers, out, progress) as runner:
        publish = _publisher(runner, labels, figures)
        planned = [
            (
                Measuring(label, game, chosen, own, level=asked, asked=Asked(everything=True)),
                experiments(game, label, count, runner.seed, chosen, player=skilled, trace_games=trace_games),
            )
            for game, label in zip(loaded, labels, strict=True)
        ]
        measured = measure_games(runner, planned, count, {"convention": chosen.name})
        return publish(ShownComparison(tuple(measured), count, runner.seed, chosen, remedies))


def _publisher(runner: Runner, labels: Sequence[str], figures: bool) -> Callable[[Comparison], Comparison]:
    """If a figure would replace a file of the user's, it raises now, before any game is played."""
    if not figures or not (folder := runner.folder):
        return runner.publish
    from cardsim.studies.compare.figure_files import figure_paths, save_figures

    refuse_others(figure_paths(folder, labels))

    def publish(result: Comparison) -> Comparison:
        save_figures(runner.publish(result), folder)
        return result

    return publish
