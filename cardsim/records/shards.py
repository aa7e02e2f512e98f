"""One experiment's records on disk: a Parquet file for each table and each range of games.

A shard exists once its `games` file does, so that file is written last and removed first.
Each file carries the stamp of its experiment, by which it is told from those of any other.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from cardsim.errors import StorageError
from cardsim.records.batch import Batch
from cardsim.records.files import set_aside, write_run_file
from cardsim.records.manifest import Experiment
from cardsim.records.soundness import flaws
from cardsim.records.tables import TABLES, from_tables, to_table

_NAME = re.compile(r"([0-9]{12,15})-([0-9]{12,15})\.parquet")
_DRAFT = re.compile(rf"\.{_NAME.pattern}(\.[0-9a-f]+)?\.partial")  # Parquet readers pass over a leading dot
_STAMP = b"cardsim-stamp"
_RISING = ("game", "deal")


def encode(batch: Batch, keep_decisions: bool, stamp: str, tracked: Sequence[str]) -> dict[str, bytes]:
    """A shard's files, by table. Workers encode, and the one process that holds the lock writes."""
    files = {}
    for name in TABLES if keep_decisions else TABLES[:1]:
        table, sink = to_table(batch, name, tracked), pa.BufferOutputStream()
        pq.write_table(
            table.replace_schema_metadata({_STAMP: stamp}),
            sink,
            compression="zstd",
            use_dictionary=[column for column in table.column_names if column not in _RISING],
            column_encoding=dict.fromkeys(_RISING, "DELTA_BINARY_PACKED"),
            write_statistics=["game"],
            write_page_checksum=True,
        )
        files[name] = sink.getvalue().to_pybytes()
    return files


@dataclass(frozen=True)
class Shard:
    folder: Path
    games: range

    def path(self, table: str) -> Path:
        return self.folder / table / f"{self.games.start:012}-{self.games.stop - 1:012}.parquet"

    def write(self, files: Mapping[str, bytes]) -> None:
        for table in reversed(TABLES):
            if table in files:
                write_run_file(self.path(table), files[table])

    def remove(self) -> None:
        """After `refuse_foreign`. A file too damaged to show whose it is is kept, under a hidden name."""
        for path in filter(Path.exists, map(self.path, TABLES)):
            if _stamp_in(path) is None:
                set_aside(path, "damaged")
            else:
                path.unlink()

    @property
    def has_decisions(self) -> bool:
        return self.path("decisions").exists()

    def read(self, experiment: Experiment) -> Batch:
        has_decisions = self.has_decisions or self.games.start < experiment.keep_decisions
        tables = {name: self._table(name, experiment) for name in (TABLES if has_decisions else TABLES[:1])}
        try:
            batch = from_tables(tables, experiment.seats, experiment.tracked)
        except (KeyError, ValueError, TypeError, pa.ArrowException) as error:
            raise self._damaged("games", f"unexpected contents: {error}") from error
        for flaw in flaws(batch, self.games, len(experiment.players), has_decisions=has_decisions):
            raise self._damaged(*flaw)
        return batch

    def foreign(self, table: str) -> StorageError:
        return StorageError(
            f"{self.path(table)} does not belong to the run in {self.folder.parents[1]}. "
            "Move it away, with any others that came with it, and repeat the run with the same folder."
        )

    def _table(self, name: str, experiment: Experiment) -> pa.Table:
        try:
            data = pa.BufferReader(self.path(name).read_bytes())
            # No threads, as this process may be about to fork.
            table = pq.ParquetFile(data, page_checksum_verification=True).read(use_threads=False)
            if not _belongs(self.path(name), _stamp_of(table.schema.metadata), experiment):
                raise self.foreign(name)
        except (OSError, ValueError, pa.ArrowException) as error:
            raise self._damaged(name, str(error).strip()) from error
        return table

    def _damaged(self, table: str, reason: str) -> StorageError:
        return StorageError(
            f"{self.path(table)} is damaged ({reason}). Repeat the run with the same folder to mend it."
        )


def list_shards(folder: Path, table: str = "games") -> list[Shard]:
    """The shards that have a file for this table, in game order."""
    matches = (_NAME.fullmatch(path.name) for path in (folder / table).glob("*.parquet"))
    shards = (Shard(folder, range(int(match[1]), int(match[2]) + 1)) for match in matches if match)
    return sorted((shard for shard in shards if shard.games), key=lambda shard: shard.games.start)


def remove_leftovers(folder: Path) -> None:
    """Clear away what an interrupted write left behind."""
    whole = set(list_shards(folder))
    for table in TABLES:
        for path in (folder / table).glob(".*"):
            if _DRAFT.fullmatch(path.name):
                path.unlink()
        for shard in set(list_shards(folder, table)) - whole:
            shard.remove()


def refuse_foreign(folder: Path, experiment: Experiment) -> None:
    """Raise if a file among an experiment's records is of another, or was not written by cardsim."""
    for table in TABLES:
        for shard in list_shards(folder, table):
            stamp = _stamp_in(shard.path(table))
            if stamp is not None and not _belongs(shard.path(table), stamp, experiment):
                raise shard.foreign(table)


def unstamped_files(folder: Path) -> list[str]:
    """Their digests, for an experiment's `adopted`."""
    paths = (shard.path(table) for table in TABLES for shard in list_shards(folder, table))
    return sorted({_digest(path) for path in paths if _stamp_in(path) == ""})


def _belongs(path: Path, stamp: str, experiment: Experiment) -> bool:
    return stamp == experiment.stamp or (not stamp and _digest(path) in experiment.adopted)


def _stamp_in(path: Path) -> str | None:
    """None if the file is not Parquet."""
    with suppress(OSError, ValueError, pa.ArrowException), path.open("rb") as file:
        return _stamp_of(pq.read_schema(file).metadata)
    return None


def _stamp_of(metadata: Mapping[bytes, bytes] | None) -> str:
    return (metadata or {}).get(_STAMP, b"").decode(errors="replace")


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()[:16]
