import json
import shutil
from contextlib import chdir
from types import SimpleNamespace

import pytest
from support.commands import run
from support.paths import DUEL


@pytest.fixture
def command(tmp_path):
    """Runs a command line in a new folder that holds duel.rcy."""

    def run_line(line, typed="", status=0):
        found, out, err = run(*line.split(), typed=typed)
        assert found == status, err
        return SimpleNamespace(out=out, err=err, json=json.loads(out) if "--json" in line else None)

    shutil.copy(DUEL, tmp_path)
    with chdir(tmp_path):
        yield run_line
