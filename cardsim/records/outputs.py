"""Writing a report's files over cardsim's own, and over no others.

A page carries the digest of its own text, so it is known wherever it goes. Any other file has its digest in
a list in its folder. A file that was edited matches neither, and is the user's from then on.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from hashlib import sha256
from os.path import lexists
from pathlib import Path

from cardsim._atomic import write_atomically
from cardsim.errors import CardsimError, UsageError
from cardsim.records.files import LISTING, set_aside
from cardsim.records.unmarked import is_of_first_release

_LISTING_HEAD = b"cardsim-files 1: the files here that cardsim wrote, and so may replace"
_PAGES = (".html", ".htm")
_SEALED = re.compile(rb"([^\n]*\n)<!-- cardsim-page 1 ([0-9a-f]{64}) -->\r?\n")


def write_file(path: Path, contents: str | bytes) -> Path:
    """Write the whole of a file or nothing. One that is there already must be cardsim's own."""
    data = contents.encode("utf-8", errors="replace") if isinstance(contents, str) else contents
    refuse_others([path])
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and _is_unmarked(path):
            set_aside(path, "old")
        if path.suffix.lower() in _PAGES:
            doctype, _, rest = data.partition(b"\n")
            data = b"%s\n<!-- cardsim-page 1 %s -->\n%s" % (doctype, _digest(doctype + b"\n" + rest), rest)
        else:
            _list(path, data)  # first, so that a crash leaves either version known
        write_atomically(path, data)
    except OSError as error:
        raise CardsimError(f"cannot write {path}: {error.strerror or error}") from error
    return path


def remove_own(folder: Path, paths: Iterable[Path]) -> None:
    """Remove those that are cardsim's own, and then each folder within `folder` that this leaves empty."""
    emptied = set()
    try:
        for path in filter(_is_own, paths):
            emptied.add(path.parent)
            if _is_unmarked(path):
                set_aside(path, "old")
            else:
                path.unlink()
        for inner in emptied - {folder}:
            if {path.name for path in inner.iterdir()} <= {LISTING}:
                (inner / LISTING).unlink(missing_ok=True)
                inner.rmdir()
    except OSError as error:
        raise CardsimError(f"cannot remove {error.filename}: {error.strerror or error}") from error


def refuse_others(paths: Iterable[Path]) -> None:
    """Raise unless cardsim may write at each of these paths."""
    for path in paths:
        try:
            if blocking := next((up for up in path.parents if lexists(up) and not up.is_dir()), None):
                raise UsageError(f"cannot write {path}: {blocking} is a file, not a folder")
            if lexists(path) and not _is_own(path):
                raise UsageError(
                    f"this would replace {path}, which cardsim did not write or which has been edited since; "
                    "move it, or write elsewhere"
                )
        except OSError as error:
            raise CardsimError(f"cannot write {path}: {error.strerror or error}") from error


def _is_own(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    data = path.read_bytes()
    if sealed := _SEALED.match(data):
        return sealed[2] == _digest(sealed[1] + data[sealed.end() :])
    if digests := _listed(path):
        return _digest(data) in digests
    return is_of_first_release(path.name, data)


def _is_unmarked(path: Path) -> bool:
    """Such a file of cardsim's begins as release 0.1.0's did, but may have been edited further on."""
    return not _SEALED.match(path.read_bytes()) and not _listed(path)


def _listed(path: Path) -> set[bytes]:
    listing = path.with_name(LISTING)
    lines = listing.read_bytes().splitlines() if listing.is_file() else []
    entries = (line.partition(b" ") for line in lines)
    return {digest for digest, _, name in entries if name == path.name.encode()}


def _list(path: Path, data: bytes) -> None:
    listing, digest = path.with_name(LISTING), _digest(data)
    if digest not in _listed(path):
        with listing.open("ab") as file:
            # The line break comes first, to end whatever a crash cut short.
            file.write(b"%s\n%s %s" % (b"" if file.tell() else _LISTING_HEAD, digest, path.name.encode()))


def _digest(data: bytes) -> bytes:
    """Version control may change the line endings."""
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest().encode()
