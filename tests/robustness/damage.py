"""Ways to spoil a stored run."""

import json
from contextlib import contextmanager
from copy import deepcopy
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq

MISSING = object()
ODD_VALUES = [MISSING, None, "", "marker:Mark", "../../outside", -1, 0, 7, 10**30, 1.5, [], [[]], {"a": []}]
ODD_CELLS = [-1, 0, 100, 32_767, None, "x"]


def _routes(value, route=()):
    """Every field, but of the experiments only the first."""
    keys = value if isinstance(value, dict) else range(len(value))[:3] if isinstance(value, list) else ()
    for key in keys:
        if route != ("experiments",) or key == 0:
            yield (*route, key)
            yield from _routes(value[key], (*route, key))


def _with_field(document, route, value):
    parent = document = deepcopy(document)
    for key in route[:-1]:
        parent = parent[key]
    if value is MISSING:
        del parent[route[-1]]
    else:
        parent[route[-1]] = value
    return json.dumps(document).encode()


def with_cell(path, column, value):
    table, sink = pq.ParquetFile(path).read(use_threads=False), pa.BufferOutputStream()
    cells = [value, *table[column].to_pylist()[1:]]
    cells = pa.array([value] * len(cells) if isinstance(value, str) or column == "cause" else cells)
    pq.write_table(table.set_column(table.column_names.index(column), column, cells), sink)
    return sink.getvalue().to_pybytes()


def damages(folder):
    """Each as a name, a file, and a function that gives the file's new bytes, or None to remove it."""
    for path in sorted(folder.rglob("*.json")):
        document = json.loads(path.read_bytes())
        for route in _routes(document):
            for value in ODD_VALUES if route[2:3] != ("limits",) or route[3:] in ((), ("steps",)) else ():
                yield f"{route} = {value}", path, partial(_with_field, document, route, value)
    shards = sorted(folder.rglob("*.parquet"))
    for path in shards:
        yield "removed", path, lambda: None
        yield "cut short", path, lambda path=path: path.read_bytes()[:-9]
        for other in shards[::4]:
            yield f"swapped for {other}", path, other.read_bytes
        file = pq.ParquetFile(path)
        for column in file.schema.names if file.metadata.num_rows else ():
            for value in ODD_CELLS if column != "estimated" else ():
                yield f"{column} = {value}", path, partial(with_cell, path, column, value)


@contextmanager
def spoilt(path, contents):
    before = path.read_bytes()
    path.unlink() if contents is None else path.write_bytes(contents)
    try:
        yield
    finally:
        path.write_bytes(before)
