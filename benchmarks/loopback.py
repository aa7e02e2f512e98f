"""A Dask scheduler and workers on 127.0.0.1, each with a working folder and a cache of its own."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.bench import ROOT

# Even without a dashboard Dask serves HTTP, by default on every interface.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Loopback:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.workers: list[subprocess.Popen[bytes]] = []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "scheduler", "--port", "0", "--scheduler-file", str(file))
        deadline = time.monotonic() + 120
        while self.scheduler.poll() is None and time.monotonic() < deadline:
            with suppress(OSError, ValueError):
                self.address: str = json.loads(file.read_text())["address"]
                return
            time.sleep(0.05)
        self.close()
        raise RuntimeError("the scheduler did not start:\n" + (folder / "scheduler" / "log").read_text())

    def add_worker(self, threads: int = 1) -> None:
        options = ["--no-nanny", "--nthreads", str(threads), "--local-directory", "."]
        self.workers.append(self._start(f"worker-{len(self.workers)}", "worker", self.address, *options))

    def close(self) -> None:
        for process in *self.workers, self.scheduler:
            process.kill()
            process.wait()

    def _start(self, name: str, *arguments: str) -> subprocess.Popen[bytes]:
        home = self.folder / name
        home.mkdir()
        own = {"CARDSIM_CACHE": str(home / "cache"), "DASK_TEMPORARY_DIRECTORY": str(home)}
        with (home / "log").open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *LOOPBACK],
                cwd=home,
                env={**os.environ, **own, "PYTHONPATH": str(ROOT)},
                stdout=log,
                stderr=log,
            )
