"""A batch as the three Arrow tables that are stored and shown, and back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cardsim.errors import Cause
from cardsim.records.batch import Batch, decision_numbers
from cardsim.records.rows import no_games, tracked_column

TABLES = ("games", "decisions", "estimates")

# A field with a value for each seat becomes the columns STEM_0, STEM_1 and so on.
_STEMS = {"seating": "player", "scores": "score", "ranks": "rank", "rank_sums": "rank_sum"}
_ONLY_IF_FINISHED = ("scores", "ranks")

# Causes are stored by name, so that their numbers are free to change.
_CAUSES = {cause.name.lower() if cause else "finished": cause for cause in Cause}
_CAUSE_INDEXES = np.zeros(max(Cause) + 1, np.int8)
_CAUSE_INDEXES[list(_CAUSES.values())] = range(len(_CAUSES))


def to_table(batch: Batch, name: str, tracked: Sequence[str]) -> pa.Table:
    part = getattr(batch, name)
    columns = {key: _array(values) for key, values in _keys(batch, name).items()}
    for field in fields(part):
        values = getattr(part, field.name)
        if field.name == "cause":
            columns["cause"] = pa.DictionaryArray.from_arrays(_array(_CAUSE_INDEXES[values]), _cause_names())
        elif field.name in _STEMS:
            valid = part.cause == 0 if field.name in _ONLY_IF_FINISHED else None
            for seat in range(values.shape[1]):
                columns[f"{_STEMS[field.name]}_{seat}"] = _array(values[:, seat], valid)
        elif field.name == "tracked":
            for one, totals in zip(tracked, values.T, strict=True):
                columns[tracked_column(one)] = _array(totals, part.cause == 0)
        elif field.name not in columns:
            columns[field.name] = _array(values)
    return pa.Table.from_arrays(list(columns.values()), names=list(columns))


def from_tables(tables: Mapping[str, pa.Table], seats: int, tracked: Sequence[str]) -> Batch:
    """The inverse of `to_table`. A table that is left out has no rows."""
    empty = no_games(seats, len(tracked))
    parts = {name: getattr(empty, name) for name in TABLES}
    for name, table in tables.items():
        columns = {}
        for field in fields(parts[name]):
            if field.name == "cause":
                values = _causes(table["cause"])
            elif field.name == "faulty_seat" and field.name not in table.column_names:
                values = np.full(table.num_rows, -1)
            elif field.name in _STEMS:
                by_seat = (table[f"{_STEMS[field.name]}_{seat}"] for seat in range(seats))
                values = np.column_stack([column.fill_null(0).to_numpy() for column in by_seat])
            elif field.name == "tracked":
                totals = [table[tracked_column(one)].fill_null(0).to_numpy() for one in tracked]
                values = np.column_stack(totals) if totals else np.zeros((table.num_rows, 0), np.int64)
            else:
                values = table[field.name].to_numpy()
            kind = getattr(parts[name], field.name).dtype
            if values.dtype.kind != kind.kind:
                raise TypeError(f"the column {field.name} has gaps, or is not of type {kind}")
            columns[field.name] = values.astype(kind)
        parts[name] = type(parts[name])(**columns)
    return Batch(**parts)


def _keys(batch: Batch, name: str) -> dict[str, NDArray[Any]]:
    """The columns that say which game, decision and option a row is about."""
    if name == "games":
        return {}
    decisions = batch.decisions
    firsts = np.flatnonzero(np.diff(decisions.game, prepend=-1))
    numbers = decision_numbers(np.diff(firsts, append=len(decisions.game))).astype(np.int32)
    if name == "decisions":
        return {"game": decisions.game, "decision": numbers}
    options = decisions.options[decisions.estimated]
    return {
        "game": decisions.game[decisions.estimated].repeat(options),
        "decision": numbers[decisions.estimated].repeat(options),
        "option": decision_numbers(options).astype(np.int32),
    }


def _array(values: NDArray[Any], valid: NDArray[np.bool_] | None = None) -> pa.Array:
    """Like `pa.array`, which would make every worker import pandas."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else np.ascontiguousarray(values)
    mask = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [mask, pa.py_buffer(data)])


def _cause_names() -> pa.Array:
    offsets = np.cumsum([0, *map(len, _CAUSES)], dtype=np.int32)
    text = "".join(_CAUSES).encode("ascii")
    return pa.Array.from_buffers(pa.string(), len(_CAUSES), [None, pa.py_buffer(offsets), pa.py_buffer(text)])


def _causes(column: pa.ChunkedArray) -> NDArray[Any]:
    coded = column.combine_chunks().dictionary_encode()
    names, indexes = coded.dictionary.to_pylist(), np.asarray(coded.indices)
    # A file lists every cause that its release knew. Only those that occur need be known here.
    numbers = np.zeros(len(names), np.int8)
    for index in np.flatnonzero(np.bincount(indexes)):
        numbers[index] = _CAUSES[names[index]]
    return numbers.take(indexes)
