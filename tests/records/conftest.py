import shutil
import tarfile

import pytest
from support.paths import FORMATS


@pytest.fixture(scope="session")
def _unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    for path in (FORMATS / "releases").glob("release-0.1.0*.tar.xz"):
        with tarfile.open(path) as archive:
            archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def first_release(_unpacked, tmp_path, monkeypatch):
    """In a folder of runs and reports that release 0.1.0 wrote with seed 1. They are never made again."""
    monkeypatch.chdir(shutil.copytree(_unpacked, tmp_path / "work"))
