"""Looking at stored runs."""

import re

from pandas.testing import assert_frame_equal


def assert_same_records(one, other):
    for table in "games", "decisions", "estimates":
        assert_frame_equal(getattr(one, table), getattr(other, table))


def as_if_interrupted(folder):
    """Make the games that a test has deleted from a run count as never played, and not as lost."""
    for path in folder.rglob("manifest.json"):
        path.write_bytes(re.sub(rb'"stored": \d+', b'"stored": 0', path.read_bytes()))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*") if path.name != ".lock"}


def report_files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in (".html", ".csv")}


def shards(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.parquet")}
