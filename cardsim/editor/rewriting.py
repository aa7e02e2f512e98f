"""Laying out a file on disk, in the encoding that it has."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from pathlib import Path

from cardsim._atomic import write_atomically
from cardsim.editor.layout import laid_out
from cardsim.editor.soundness import LIMITS
from cardsim.errors import CardsimError, UsageError
from cardsim.language.decoding import decode, read_bytes, read_source


def format_file(path: Path, *, write: bool) -> bool:
    """Whether its layout differed from the standard one."""
    if not os.path.isfile(path):
        raise UsageError(
            f"{path} is a folder; name the files in it" if os.path.isdir(path) else f"there is no file {path}"
        )
    read_source(path, LIMITS)  # which explains a binary or a vast file
    data = read_bytes(path, LIMITS.file_size)
    text, encoding = _decoded_exactly(data, path)
    tidy = laid_out(text, str(path)).encode(encoding)
    if write and tidy != data:
        _replace(path, tidy)
    return tidy != data


def _decoded_exactly(data: bytes, path: Path) -> tuple[str, str]:
    """With an encoding that gives these very bytes back, byte order included."""
    if decoded := decode(data):
        for encoding in decoded.encoding, f"{decoded.encoding}-be":
            with suppress(UnicodeError, LookupError):
                if (text := data.decode(encoding)).encode(encoding) == data:
                    return text, encoding
    raise CardsimError(f"{path} has bytes that are no text, and is left as it is; save it as UTF-8")


def _replace(path: Path, data: bytes) -> None:
    try:
        real = path.resolve()  # a link stays a link
        mode = stat.S_IMODE(real.stat().st_mode)
        if not (mode & stat.S_IWUSR and os.access(real, os.W_OK)):
            raise CardsimError(f"{path} is read-only, and is left as it is")
        write_atomically(real, data, durable=True, mode=mode)
    except OSError as error:
        raise CardsimError(f"cannot write {path}: {error.strerror}") from error
