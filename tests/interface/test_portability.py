"""What differs between systems and installations. .ci/check_package.py tries a real installation."""

import ast
import re
import runpy
import shlex
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from support.paths import PROJECT

from cardsim import StorageError, _extras, cache
from cardsim.records import files

DECLARED = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def source_nodes():
    for path in sorted((PROJECT / "cardsim").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            yield path, node


def test_the_dependencies_are_those_that_are_imported():
    modules = set()
    for _, node in source_nodes():
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [node.module] if isinstance(node, ast.ImportFrom) else [one.name for one in node.names]
            modules |= {name.partition(".")[0] for name in names}
    assert not modules & {"fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"}  # Windows has none
    homes = packages_distributions()
    imported = {
        homes[name][0].lower().replace("_", "-") for name in modules - sys.stdlib_module_names - {"cardsim"}
    }
    wanted = [*DECLARED["dependencies"], *(one for extra in _extras.EXTRAS.values() for one in extra)]
    assert imported == {re.match(r"[\w-]+", one)[0] for one in wanted}


@pytest.mark.parametrize(
    ("name", "version"),
    [("gymnasium", "1.2.2"), ("pandas", "2.3.3"), ("llvmlite", "0.45.1")],
    ids=["RLlib", "Tianshou", "Intel Macs"],
)
def test_the_newest_version_that_others_can_use_is_allowed(name, version):
    wanted = map(Requirement, DECLARED["dependencies"] + DECLARED["optional-dependencies"]["pettingzoo"])
    assert {one.specifier.contains(version) for one in wanted if one.name == name} == {True}


def test_text_files_name_their_encoding():
    for path, node in source_nodes():
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("read_text", "write_text"):
            assert "encoding" in [keyword.arg for keyword in node.keywords], f"{path}:{node.lineno}"


@pytest.mark.parametrize(
    ("pip", "uv", "start"),
    [
        (True, "uv", ["my python", "-m", "pip", "install"]),
        (None, "uv", ["uv", "pip", "install", "--python", "my python"]),
        (None, None, ["my python", "-m", "ensurepip", "&&", "my python", "-m", "pip", "install"]),
    ],
)
def test_a_missing_extra_is_installed_by_its_own_packages(pip, uv, start, monkeypatch):
    monkeypatch.setattr(sys, "executable", "my python")
    monkeypatch.setattr(_extras, "find_spec", lambda name: pip)
    monkeypatch.setattr(_extras.shutil, "which", lambda name: uv)
    for extra, packages in DECLARED["optional-dependencies"].items():
        if extra != "benchmarks":
            assert shlex.split(_extras.install_command(extra)) == start + packages


@pytest.mark.parametrize(
    ("machine", "version", "chosen"),
    [
        ("x86_64", (3, 13, 5), "this one"),
        ("x86_64", (3, 14, 0), ">=3.11,<3.14"),
        ("x86_64", (3, 9, 6), ">=3.11,<3.14"),
        ("arm64", (3, 14, 0), "this one"),
        ("arm64", (3, 9, 6), ">=3.11"),
    ],
)
def test_a_mac_is_set_up_with_a_python_that_has_wheels(machine, version, chosen):
    choose = runpy.run_path(str(PROJECT / "bootstrap.py"))["suitable_python"]
    choose.__globals__["platform"] = SimpleNamespace(system=lambda: "Darwin", machine=lambda: machine)
    choose.__globals__["sys"] = SimpleNamespace(version_info=version, executable="this one")
    assert choose() == chosen


def homeless(name):
    raise RuntimeError("could not determine the home directory")


@pytest.mark.parametrize("usual_place", [homeless, lambda name: Path("~/.cache", name)])
def test_a_user_without_a_home_has_no_cache(usual_place, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CARDSIM_CACHE", raising=False)
    monkeypatch.setattr(cache, "user_cache_path", usual_place)
    assert cache.cached("a game", lambda: b"code") == b"code"
    assert not list(tmp_path.iterdir())


def test_a_file_that_a_reader_holds_is_replaced_once_it_is_free(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [1, 1]

    def as_on_windows(draft, path):
        if refusals and refusals.pop():
            raise PermissionError(13, "Access is denied")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    files.write_run_file(tmp_path / "file", b"first")
    refusals += [1] * 100
    with pytest.raises(StorageError, match="Access is denied"):
        files.write_run_file(tmp_path / "file", b"second")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"first"]
