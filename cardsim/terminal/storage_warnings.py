"""Showing a warning about a stored run as one plain line."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cardsim.errors import StorageWarning
from cardsim.terminal.output import tell


@contextmanager
def storage_warnings_told() -> Iterator[None]:
    usual = warnings.showwarning

    def show(message: Warning | str, *details: Any, **more: Any) -> None:
        if isinstance(message, StorageWarning):
            tell(f"warning: {message}")
        else:
            usual(message, *details, **more)

    with warnings.catch_warnings(action="always", category=StorageWarning):
        warnings.showwarning = show
        yield
