"""Small games with known answers, and a way to run commands, for the tests of the workbench."""

import json
from fractions import Fraction as F
from pathlib import Path

import pytest

from cardsim.cli import main

HERE = Path(__file__).parent
FERRY = HERE.parent / "cases" / "exact" / "Ferry3.rcy"
TOLL, HIGH_CARD = HERE / "Toll.rcy", HERE / "HighCard.rcy"

# By enumeration, for each LIMIT.
FERRY_SHARES = {
    4: [F(157, 360), F(71, 315), F(853, 2520)],
    5: [F(1417, 2520), F(649, 2520), F(227, 1260)],
    6: [F(2, 7), F(153, 280), F(47, 280)],
}
FERRY_FAIRNESS = {limit: float(3 * min(shares)) for limit, shares in FERRY_SHARES.items()}


def command(capsys, *arguments, status=0):
    """Its output, read as JSON if it asks for that; or its errors, if it is to fail."""
    with pytest.raises(SystemExit) as exit:
        main(list(map(str, arguments)))
    output, errors = capsys.readouterr()
    assert exit.value.code == status, errors
    return errors if status else json.loads(output) if "--json" in arguments else output


def report_files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in (".html", ".csv")}


def shards(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.parquet")}
