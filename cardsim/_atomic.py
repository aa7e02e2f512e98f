"""Writing a file so that a crash leaves either the whole of it or nothing."""

import os
import secrets
import time
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, data: bytes, *, durable: bool = False, mode: int | None = None) -> None:
    """By way of a draft with a new name. The caller has made sure that `path` is cardsim's to replace.

    A `durable` file is on the disk before it takes its place, so that it outlasts a power cut too.
    """
    draft = path.with_name(f".{path.name[:100]}.{secrets.token_hex(6)}.partial")
    file = draft.open("xb")
    try:
        with file:
            if mode is not None:
                draft.chmod(mode)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _put_in_place(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


def _put_in_place(draft: Path, path: Path) -> None:
    """Windows will not replace a file that a reader or a virus scanner has open, so wait a little."""
    for pause in 0.01, 0.05, 0.2, 0.5:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)
