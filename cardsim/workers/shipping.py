"""Work as it travels to another machine, which shares no files with this one."""

from __future__ import annotations

import pickle
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any
from uuid import uuid4

import cloudpickle

from cardsim._version import __version__
from cardsim.engine import STREAMS_VERSION
from cardsim.errors import WorkerError
from cardsim.players.introspection import is_installed
from cardsim.runs.heartbeat import Heartbeat
from cardsim.runs.play import prepare
from cardsim.workers.consistency import ConsistencyChecker
from cardsim.workers.pickling import pickled_error
from cardsim.workers.tasks import Done, Job, Objection, Task

RELEASE = f"{__version__} (streams {STREAMS_VERSION})"

IDLE_SECONDS = 10.0  # between tasks, after which the process of timed players is ended

_COMPILING = threading.Lock()
_PLAYING = threading.Lock()  # for a user's players, as a worker's threads share the global generators
_HEARTBEATS: dict[str, Heartbeat] = {}
_RESTS: dict[ConsistencyChecker, threading.Timer] = {}


@dataclass(frozen=True)
class RemoteTask:
    """Unpickling one performs its task. So the scheduler sees only bytes, and needs no cardsim.

    Each carries its job, so that any worker can take it, also one that has just joined.
    """

    job: bytes
    task: Task
    key: str

    def __reduce__(self) -> tuple[Any, ...]:
        return answer, (RELEASE, self.job, pickle.dumps((self.key, self.task)))


def answer(release: str, payload: bytes, pickled_task: bytes) -> bytes:
    """The pickled result, or error."""
    try:
        if release != RELEASE:
            raise WorkerError(f"a worker has cardsim {RELEASE}, not {release}; install the same on all")
        key, task = pickle.loads(pickled_task)
        with _COMPILING:
            checker = _unpacked(payload, threading.get_ident())
            prepare(checker.job.plan.game, checker.job.plan.players, task.keep_decisions)
        with _PLAYING if checker.job.referee.has_own_players else nullcontext():
            reply: bytes = cloudpickle.dumps(_performed(checker, task, key))
    except Exception as error:
        return pickled_error(error)
    return reply


def activities() -> dict[str, tuple[int, ...]]:
    """Where each of this worker's tasks has got to."""
    return {key: tuple(heartbeat.read()) for key, heartbeat in list(_HEARTBEATS.items())}


def _performed(checker: ConsistencyChecker, task: Task, key: str) -> Done | Objection:
    if timer := _RESTS.pop(checker, None):
        timer.cancel()
    try:
        return checker.perform(task, _HEARTBEATS.setdefault(key, Heartbeat()))
    finally:
        del _HEARTBEATS[key]
        if checker.job.timed:
            # A worker outlives the run, and is not told when that ends.
            timer = _RESTS[checker] = threading.Timer(IDLE_SECONDS, _rest, [checker])
            timer.daemon = True
            timer.start()


def _rest(checker: ConsistencyChecker) -> None:
    with _PLAYING:
        if _RESTS.get(checker) is threading.current_thread():
            del _RESTS[checker]
            checker.rest()


def packed(jobs: Sequence[Job]) -> list[bytes]:
    """Each job, with the code of any player that is not in an installed package."""
    homes = {type(player).__module__ for job in jobs for player in job.plan.players}
    registered = cloudpickle.list_registry_pickle_by_value()
    modules = [module for module in _own_modules(homes) if module.__name__ not in registered]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        # Marked, so that a worker does not take up an earlier run's copy, with whatever that has learnt.
        return [cloudpickle.dumps((job, uuid4().bytes)) for job in jobs]
    except Exception as error:
        raise WorkerError(f"a player cannot be sent to the cluster ({error})") from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


@lru_cache(maxsize=256)
def _unpacked(payload: bytes, thread: int) -> ConsistencyChecker:
    """A copy for each thread, since a player may keep notes."""
    try:
        job: Job = pickle.loads(payload)[0]
    except ImportError as error:
        raise WorkerError(f"a worker lacks what a player needs ({error}); install it there") from error
    return ConsistencyChecker(job)


def _own_modules(homes: Iterable[str]) -> list[ModuleType]:
    """The user's modules among these, and those imported from the same folders."""
    folders = {_folder(sys.modules.get(name)) for name in homes} - {None}
    if not folders:
        return []
    return [
        module
        for name, module in list(sys.modules.items())
        if _folder(module) in folders and module.__name__ == name
    ]


def _folder(module: ModuleType | None) -> Path | None:
    """The folder that a module of the user's own was imported from."""
    facts = getattr(module, "__dict__", {})
    name, file = facts.get("__name__", ""), facts.get("__file__") or ""
    if name == "__main__":
        return Path(file).absolute().parent if file else Path.cwd()
    path, package = Path(file).absolute(), name.partition(".")[0]
    if path.suffix != ".py" or is_installed(str(path)) or package in ("cardsim", *sys.stdlib_module_names):
        return None
    depth = name.count(".") + (path.stem == "__init__")
    return path.parents[min(depth, len(path.parents) - 1)]
