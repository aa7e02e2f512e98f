"""Choosing a run's folder, and keeping other writers out of it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from os import PathLike
from pathlib import Path

from filelock import FileLock, Timeout

from cardsim.errors import StorageError, UsageError
from cardsim.records.files import path_of, require_plain
from cardsim.records.manifest import MANIFEST, RECORDS

RESULTS = Path("results")

_LOCK = ".lock"
_LOCK_WAIT = 1.0  # seconds; the workers of a killed run take a moment to let go
# What a run or its report might replace, or take for its own.
_OUTPUTS = (
    *(up + name for up in ("", "details/") for name in ("figures", "replays", "*.html", "*.csv")),
    *(up + name for up in ("", "pick/", "steps/*/") for name in (RECORDS, MANIFEST)),
    "notes.json",
)


@contextmanager
def folder_for(kind: str, out: Path | None) -> Iterator[Path]:
    """`out`, or else a new folder under results/, which goes again if the run never begins."""
    folder = _fresh_folder(kind) if out is None else out
    try:
        yield folder
    except Exception:
        if out is None and not (folder / MANIFEST).exists():
            with suppress(OSError):
                (folder / _LOCK).unlink(missing_ok=True)
                folder.rmdir()
        raise


def _fresh_folder(kind: str) -> Path:
    stem = f"{kind}-{datetime.now():%Y%m%d-%H%M%S}"
    for attempt in count(1):
        folder = RESULTS / (stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            RESULTS.mkdir(exist_ok=True)
            with suppress(FileExistsError):
                folder.mkdir()
                break
        except OSError as error:
            raise _unwritable(folder, error) from error
    return folder


@contextmanager
def claimed(out: str | PathLike[str]) -> Iterator[Path]:
    """Be the only writer of a folder, making it if need be. One thread may nest its claims.

    The operating system holds the lock, so a run that is killed leaves none behind.
    """
    folder = path_of(out)
    try:
        _refuse_other_files(folder)
        require_plain(folder)
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.resolve() / _LOCK, is_singleton=True)
        if not lock.is_locked:
            _refuse_other_lock(folder)
        lock.acquire(timeout=_LOCK_WAIT)
    except Timeout:
        raise StorageError(f"another run is writing to {folder}; wait for it or use another folder") from None
    except OSError as error:
        raise _unwritable(folder, error) from error
    try:
        yield folder
    finally:
        lock.release()


def _refuse_other_files(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file, not a folder")
    found = [path.relative_to(folder) for pattern in _OUTPUTS for path in folder.glob(pattern)]
    if found and not (folder / MANIFEST).exists():
        raise UsageError(f"{folder} holds no run, but files that one might replace ({found[0]}); use another")


def _refuse_other_lock(folder: Path) -> None:
    """Some releases of filelock empty the file that they lock, or remove it."""
    if (folder / _LOCK).is_file() and (folder / _LOCK).stat().st_size and not (folder / MANIFEST).exists():
        raise UsageError(f"{folder} holds another program's {_LOCK}; use another folder")


def _unwritable(folder: Path, error: OSError) -> StorageError:
    return StorageError(f"cannot write to {folder}: {error.strerror or error}")
