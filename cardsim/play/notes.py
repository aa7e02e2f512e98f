"""What people wrote beside their moves, and where they asked for a hint."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from cardsim.errors import StorageError
from cardsim.records.files import write_run_file

NOTES = "notes.json"
FORMAT = "cardsim-notes"
FORMAT_VERSION = 1
LONGEST_NOTE = 2_000


class Note(NamedTuple):
    text: str = ""
    hinted: bool = False


def write_notes(folder: Path, notes: Mapping[tuple[int, int], Note]) -> None:
    """`notes` are by game and decision."""
    rows = [{"game": key[0], "decision": key[1], **note._asdict()} for key, note in sorted(notes.items())]
    document = {"format": FORMAT, "version": FORMAT_VERSION, "notes": rows}
    write_run_file(folder / NOTES, json.dumps(document, indent=2).encode("ascii") + b"\n")


def read_notes(folder: Path) -> dict[tuple[int, int], Note]:
    path = folder / NOTES
    try:
        document = json.loads(path.read_bytes())
        if (document["format"], document["version"]) != (FORMAT, FORMAT_VERSION):
            raise StorageError(f"{path} is not in a format that this release reads; a newer cardsim may")
        return {
            (int(row["game"]), int(row["decision"])): Note(str(row["text"]), bool(row["hinted"]))
            for row in document["notes"]
        }
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise StorageError(f"{path} is damaged: {error!r}") from error
