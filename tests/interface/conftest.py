import io
import json
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from cardsim.cli import main


@pytest.fixture
def command(tmp_path):
    """Runs a command line in a new folder that holds duel.rcy."""

    def run(line, typed="", status=0):
        out, err = io.StringIO(), io.StringIO()
        with (
            patch("sys.stdin", io.StringIO(typed)),
            redirect_stdout(out),
            redirect_stderr(err),
            pytest.raises(SystemExit) as ending,
        ):
            main(line.split())
        assert ending.value.code == status, err.getvalue()
        document = json.loads(out.getvalue()) if "--json" in line else None
        return SimpleNamespace(out=out.getvalue(), err=err.getvalue(), json=document)

    shutil.copy(Path(__file__).with_name("duel.rcy"), tmp_path)
    with chdir(tmp_path):
        yield run
