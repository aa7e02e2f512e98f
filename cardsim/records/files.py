"""Writing files so that a crash leaves either the whole of one or nothing."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path

from cardsim.language.errors import CardsimError

PARTIAL = ".*.partial"  # the leading dot makes Parquet readers pass over it


class StorageError(CardsimError):
    """A run folder that cannot be read or written."""


def put_in_place(draft: Path, path: Path) -> None:
    """Windows will not replace a file that a reader or a virus scanner has open, so wait a little."""
    for pause in 0.01, 0.05, 0.2, 0.5:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)


def write_atomically(path: Path, data: bytes) -> None:
    partial = path.with_name(PARTIAL.replace("*", path.name))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        put_in_place(partial, path)
    except OSError as error:
        raise StorageError(
            f"cannot write {path}: {error.strerror or error}. "
            "The games stored so far are safe, and the run can carry on from them."
        ) from error
    finally:
        with suppress(OSError):
            partial.unlink()
