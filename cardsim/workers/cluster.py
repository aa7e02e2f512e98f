"""An executor on a Dask cluster. Dask itself gives the tasks of a dead worker to another."""

from __future__ import annotations

import asyncio
import pickle
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Future as Answer
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from time import monotonic
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from uuid import uuid4

from cardsim._extras import install_command
from cardsim.errors import CardsimError, UsageError, WorkerError
from cardsim.runs.heartbeat import Activity
from cardsim.workers.shipping import RemoteTask, activities, packed
from cardsim.workers.tasks import Done, Job, Objection, Task
from cardsim.workers.watchdog import Watchdog

if TYPE_CHECKING:
    from distributed import Client, Future

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 60  # with no worker at all; long enough for one to be started again
COUNT_SECONDS = 1.0  # how often the workers are counted, as they may come and go
TASKS_A_THREAD = 2  # one is played while the other travels


@dataclass(frozen=True)
class Cluster:
    client: Client
    most: int | None = None  # tasks at once; by default, enough for every worker


def cluster_of(workers: object) -> Cluster | None:
    """The cluster that a `workers` argument stands for, if any. Asking does not import Dask."""
    if isinstance(workers, Cluster):
        return workers
    distributed = sys.modules.get("distributed")
    if distributed is None or not isinstance(workers, distributed.Client):
        return None
    if workers.asynchronous or workers.status != "running":
        raise UsageError("the Dask client must be connected, and not asynchronous")
    return Cluster(workers)


@contextmanager
def connected(address: str) -> Iterator[Client]:
    _check_address(address)
    try:
        from distributed import Client
    except ImportError:
        raise UsageError(f"a cluster needs Dask: install it with `{install_command('cluster')}`") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False, name="cardsim")
    except (ValueError, TypeError) as error:
        raise UsageError(f"cannot use the cluster at {address}: {error}") from error
    except Exception as error:  # whatever answers there may say anything
        raise WorkerError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`"
        ) from error
    with client:
        yield client


def _check_address(address: str) -> None:
    with suppress(ValueError):
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        if parts.hostname and parts.port:
            return
    raise UsageError(f"a scheduler's address is HOST:PORT or tcp://HOST:PORT, not {address!r}")


class ClusterExecutor:
    handover = 0.01

    def __init__(self, jobs: Sequence[Job], cluster: Cluster) -> None:
        self._jobs, self._cluster, self._client = jobs, cluster, cluster.client
        self._payloads = packed(jobs)
        self._running: dict[Future[bytes], Task] = {}
        self._finished: SimpleQueue[Future[bytes]] = SimpleQueue()
        self._replies: list[bytes] = []
        self._counted = self._staffed = monotonic()
        self._watchdog, self._awaited = Watchdog(jobs), ""
        self._asking: Answer[dict[str, Any]] | None = None
        self.slots = 1
        with self._explained():
            self._count_workers()

    def submit(self, task: Task) -> None:
        key = f"cardsim-{uuid4().hex}"
        remote = pickle.dumps(RemoteTask(self._payloads[task.job], task, key))
        with self._explained():
            future = self._client.submit(pickle.loads, remote, key=key)
        self._running[future] = task
        future.add_done_callback(self._finished.put)

    def collect(self) -> Done | Objection:
        with self._explained():
            while not self._replies:
                if monotonic() - self._counted > COUNT_SECONDS:
                    self._count_workers()
                    self._watch()
                with suppress(Empty):
                    self._fetch(self._finished.get(timeout=COUNT_SECONDS))
        result: Done | Objection | BaseException = pickle.loads(self._replies.pop())
        if isinstance(result, BaseException):
            raise result
        return result

    def close(self) -> None:
        """The client stays open: it is the caller's."""
        if self._asking:
            self._asking.cancel()
        while self._running:
            self._running.popitem()[0].release()

    def _fetch(self, first: Future[bytes]) -> None:
        """Every result that is ready, in one round trip."""
        ready = [first, *(self._finished.get() for _ in range(self._finished.qsize()))]
        for future in ready:
            if future.status == "error":
                raise self._failure(self._running[future], future.exception())
        fetching = asyncio.run_coroutine_threadsafe(self._gather(ready), self._client.loop.asyncio_loop)
        try:
            # A result that died with its worker is played again, which needs another worker.
            while not wait([fetching], COUNT_SECONDS).done:
                self._count_workers()
            self._replies = fetching.result()
        finally:
            fetching.cancel()
        for future in ready:
            del self._running[future]
            future.release()

    async def _gather(self, futures: list[Future[bytes]]) -> list[bytes]:
        return list(await self._client.gather(futures, asynchronous=True))

    def _watch(self) -> None:
        """While the oldest task stays the same, ask the workers where they are. None is waited for."""
        future, task = next(iter(self._running.items()))
        oldest = future.key
        if self._asking and self._asking.done():
            answers, self._asking = self._asking.result().values(), None
            if where := next((answer[oldest] for answer in answers if oldest in answer), None):
                self._watchdog.check(task, Activity(*where))
        if oldest == self._awaited and not self._asking:
            self._asking = asyncio.run_coroutine_threadsafe(self._ask(), self._client.loop.asyncio_loop)
        self._awaited = oldest

    async def _ask(self) -> dict[str, Any]:
        return dict(await self._client.run(activities, on_error="ignore"))

    def _failure(self, task: Task, error: Any) -> WorkerError:
        from distributed import KilledWorker

        if isinstance(error, KilledWorker):
            plan = self._jobs[task.job].plan
            return WorkerError(
                f"{error.allowed_failures + 1} workers died on games {task.games[0]} to {task.games[-1]} "
                f"of {plan.name} with seed {plan.seed}"
            )
        return WorkerError(
            f"a worker cannot run cardsim ({error!r}); install the same release on every worker"
        )

    def _count_workers(self) -> None:
        threads = sum(self._client.nthreads().values())
        self._counted = monotonic()
        if threads:
            self._staffed = self._counted
        elif self._counted - self._staffed > PATIENCE_SECONDS:
            raise WorkerError(
                f"the cluster has had no worker for {PATIENCE_SECONDS} seconds; start some with `dask worker`"
            )
        slots = TASKS_A_THREAD * max(threads, 1)
        self.slots = min(slots, self._cluster.most or slots)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except CardsimError:
            raise
        except Exception as error:  # Dask has many ways to say so
            raise WorkerError(f"lost touch with the cluster's scheduler ({error!r})") from error
