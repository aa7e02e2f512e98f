"""What a task costs on a Dask cluster, beyond playing its games."""

from __future__ import annotations

import importlib.util
from collections.abc import Iterator
from contextlib import closing
from operator import add
from time import perf_counter

from benchmarks.bench import Bench, Missing, Row, Wrong, duration, figure
from benchmarks.loopback import Loopback
from cardsim.engine import load
from cardsim.runs.plan import Plan
from cardsim.studies.simulate.study import seated
from cardsim.studies.simulate.totals import Totals
from cardsim.workers.cluster import Cluster, ClusterExecutor, connected
from cardsim.workers.executors import Executor, InProcess
from cardsim.workers.schedule import LONGEST_SECONDS
from cardsim.workers.tasks import Done, Job, Task


def measure(bench: Bench) -> Iterator[Row]:
    if importlib.util.find_spec("distributed") is None:
        raise Missing("Dask is not installed; it comes with the extra `cluster`")
    import psutil

    game, tasks = load("hearts"), bench.size(1000, 100)
    jobs = [Job(Plan("hearts", game, seated(game, "random"), tasks, 1), Totals.digest(game), add)]
    folder = bench.scratch / "cluster"
    folder.mkdir()
    with closing(Loopback(folder)) as cluster, connected(cluster.address) as client:
        cluster.add_worker()
        cluster.add_worker()
        client.wait_for_workers(2, timeout=120)
        parts = {
            "client": [psutil.Process()],
            "scheduler": [psutil.Process(cluster.scheduler.pid)],
            "worker": [psutil.Process(worker.pid) for worker in cluster.workers],
        }

        def cpu() -> dict[str, float]:
            return {name: sum(sum(one.cpu_times()[:2]) for one in part) for name, part in parts.items()}

        def timed(executor: Executor) -> tuple[dict[str, float], float, object]:
            _one_game_tasks(executor, 20)  # every worker compiles
            before, began = cpu(), perf_counter()
            totals = _one_game_tasks(executor, tasks)
            wall = (perf_counter() - began) / tasks
            spent = {name: (seconds - before[name]) / tasks for name, seconds in cpu().items()}
            return spent, wall, [totals.score(seat).to_json() for seat in range(game.seats)]

        alone, _, expected = timed(InProcess(jobs))
        spent, wall, scores = timed(ClusterExecutor(jobs, Cluster(client)))
    if scores != expected:
        raise Wrong("the cluster and this process give different results")
    spent["worker"] -= alone["client"]
    yield Row(
        "Overhead of a task on a cluster, in CPU time",
        duration(sum(spent.values())),
        ", ".join(f"{name} {duration(seconds)}" for name, seconds in spent.items())
        + f"; {figure(1 / wall)} one-game tasks a second, with all four processes on this machine",
    )
    busiest = max(("client", "scheduler"), key=spent.__getitem__)
    yield Row(
        f"Worker cores that one run could feed with {LONGEST_SECONDS:g} s tasks",
        figure(LONGEST_SECONDS / spent[busiest]),
        f"extrapolated: the {busiest} would then take a whole core",
    )


def _one_game_tasks(executor: Executor, count: int) -> Totals:
    results: list[Totals] = []
    for number in range(count):
        if number >= executor.slots + len(results):
            results += _digests(executor)
        executor.submit(Task(0, range(number, number + 1), False))
    while len(results) < count:
        results += _digests(executor)
    total: Totals = sum(results[1:], results[0])
    return total


def _digests(executor: Executor) -> list[Totals]:
    done = executor.collect()
    assert isinstance(done, Done)
    return done.digests
