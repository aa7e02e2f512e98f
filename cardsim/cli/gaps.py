"""Showing the warning that a run lacks some games as one plain line."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cardsim.cli.output import tell
from cardsim.records.files import GapWarning


@contextmanager
def gaps_told() -> Iterator[None]:
    usual = warnings.showwarning

    def show(message: Warning | str, *details: Any, **more: Any) -> None:
        if isinstance(message, GapWarning):
            tell(f"warning: {message}")
        else:
            usual(message, *details, **more)

    with warnings.catch_warnings(action="always", category=GapWarning):
        warnings.showwarning = show
        yield
