import io
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest
from matplotlib.figure import Figure
from support.commands import MOVES, run, study


@pytest.fixture(scope="module", autouse=True)
def blank_figures():
    """Figures are laid out but not rendered, which would take most of these tests' time."""

    def save(self, file, **options):
        text = '<svg xmlns="http://www.w3.org/2000/svg" width="1pt" height="1pt" viewBox="0 0 1 1"></svg>'
        file.write(text if isinstance(file, io.TextIOBase) else text.encode())

    with patch.object(Figure, "savefig", save):
        yield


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
