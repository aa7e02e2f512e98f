"""The command that installs an optional part into the running environment."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec

# As in pyproject.toml. The command names these and not `cardsim[extra]`, which an index might take for
# somebody else's package.
EXTRAS = {
    "cluster": ["distributed>=2026.11"],
    "openspiel": ["open-spiel>=2.0"],
    "pettingzoo": ["gymnasium>=1.4", "pettingzoo>=1.28"],
    "play": ["starlette>=1.11", "uvicorn>=0.58"],
}


def install_command(extra: str) -> str:
    python = _quoted(sys.executable)
    packages = " ".join(f'"{package}"' for package in EXTRAS[extra])  # every shell takes double quotes
    with_pip = f"{python} -m pip install {packages}"
    if find_spec("pip"):
        return with_pip
    if uv := shutil.which("uv"):  # its environments have no pip
        return f"{_quoted(uv)} pip install --python {python} {packages}"
    return f"{python} -m ensurepip && {with_pip}"


def _quoted(path: str) -> str:
    return subprocess.list2cmdline([path]) if os.name == "nt" else shlex.quote(path)
