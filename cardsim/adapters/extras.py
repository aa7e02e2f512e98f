"""The error for a framework that is not installed."""

from __future__ import annotations

from cardsim._extras import install_command
from cardsim.errors import MissingExtra


def missing(framework: str, extra: str) -> MissingExtra:
    return MissingExtra(f"{framework} is not installed; add it with `{install_command(extra)}`")
