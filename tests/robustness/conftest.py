import shutil
from pathlib import Path

import pytest
from support.commands import MOVES, run, study


@pytest.fixture(autouse=True)
def elsewhere(in_empty_folder):
    """No command here may write into the checkout."""


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """A copy, in the current folder, of a small run of the command that is asked for."""
    originals = tmp_path_factory.mktemp("runs")

    def copy(command):
        if not (originals / command).exists():
            assert run(*study(command), "--out", originals / command, typed=MOVES)[0] == 0
        return shutil.copytree(originals / command, Path(command).absolute())

    return copy
