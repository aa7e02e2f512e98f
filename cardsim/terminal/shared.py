"""The options of every command that plays games: declared, parsed and handed to its study here alone."""

from __future__ import annotations

import inspect
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypedDict

from typer import Option

from cardsim.terminal import options
from cardsim.terminal.output import Study, Summarise, show_study, tell
from cardsim.terminal.running import playing

if TYPE_CHECKING:
    from cardsim.engine import Game
    from cardsim.workers.execute import Progress, Workers

Command = Callable[..., None]


class Keywords(TypedDict):
    """The shared options as a study's Python call takes them. The others went into loading its games."""

    seed: int | None
    workers: Workers
    out: Path | None
    progress: Progress


@dataclass
class SharedOptions:
    """Each field after the first is an option."""

    kind: str  # the command's name
    seed: options.Seed = None
    seats: options.Seats = None
    settings: options.Settings = None
    limits: options.Limits = None
    workers: options.Workers = None
    cluster: options.Cluster = None
    engine: options.Engine = options.EngineName.native
    out: Path | None = None  # `plays_games` gives it its help
    as_json: options.Json = False

    def __post_init__(self) -> None:
        self._pool: Workers = self.workers

    def load(self, *names: str) -> list[Game]:
        return options.load_games(names, self.seats, self.settings, self.limits, self.engine)

    @contextmanager
    def playing(self) -> Iterator[Keywords]:
        """Show progress. Without `--out`, nothing is stored."""
        with playing(self.out) as progress:
            yield Keywords(seed=self.seed, workers=self._pool, out=self.out, progress=progress)

    @contextmanager
    def reporting(self) -> Iterator[Keywords]:
        """Show progress. Without `--out`, the run and its report get a new folder."""
        from cardsim.records.folder import folder_for

        with folder_for(self.kind, self.out) as self.out, self.playing() as keywords:
            yield keywords

    def show(self, result: Study, summarise: Summarise[Study]) -> None:
        """After `reporting`: the result's summary or its JSON, with the path of its report."""
        assert self.out
        show_study(result, summarise, self.out, self.as_json)

    @contextmanager
    def connected(self) -> Iterator[None]:
        """To the cluster, if one was named."""
        if self.cluster is None:
            yield
            return
        from cardsim.workers.cluster import Cluster, connected
        from cardsim.workers.execute import worker_count

        most = worker_count(self.workers)
        with connected(self.cluster) as client:
            logging.getLogger("distributed.client").disabled = True  # the run's own error says it better
            if not client.nthreads():
                tell(f"Waiting for a worker to join {self.cluster}")
            self._pool = Cluster(client, most)
            yield


def plays_games(out_help: str = options.REPORT_HELP) -> Callable[[Command], Command]:
    """Add the shared options after a command's own. Its first parameter gets them, as `SharedOptions`."""
    shared = {one.name: one for one in _after_first(SharedOptions)}
    shared["out"] = shared["out"].replace(
        annotation=Annotated[Path | None, Option(metavar="DIR", help=out_help)]
    )

    def decorate(command: Command) -> Command:
        @wraps(command)
        def wrapped(**arguments: Any) -> None:
            given = SharedOptions(command.__name__, **{name: arguments.pop(name) for name in shared})
            with given.connected():
                command(given, **arguments)

        # Typer reads a command's options from these two.
        parameters = [*_after_first(command), *shared.values()]
        wrapped.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapped.__annotations__ = {one.name: one.annotation for one in parameters}
        return wrapped

    return decorate


def _after_first(function: Callable[..., object]) -> list[inspect.Parameter]:
    return list(inspect.signature(function, eval_str=True).parameters.values())[1:]
