"""Writing files so that a crash leaves either the whole of one or nothing."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from cardsim.language.errors import CardsimError

PARTIAL = ".*.partial"  # the leading dot makes Parquet readers pass over it


class StorageError(CardsimError):
    """A run folder that cannot be read or written."""


def write_atomically(path: Path, data: bytes) -> None:
    partial = path.with_name(PARTIAL.replace("*", path.name))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise StorageError(
            f"cannot write {path}: {error.strerror or error}. "
            "The games stored so far are safe, and the run can carry on from them."
        ) from error
    finally:
        with suppress(OSError):
            partial.unlink()
