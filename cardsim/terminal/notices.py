"""Showing what a run logs while it is held up, and each warning about a stored run as one plain line."""

from __future__ import annotations

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from cardsim.errors import StorageWarning
from cardsim.terminal.one_object import OneObject
from cardsim.terminal.output import FAULT, printable, tell

if TYPE_CHECKING:
    from rich.progress import Progress


class _Notices(logging.Handler):
    bar: Progress | None = None  # while one is drawn, lines go above it

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno < logging.CRITICAL:
            self.say(record.getMessage())
            return
        # The main thread is lost in a player's code. What has been stored is whole.
        try:
            if self.bar:
                self.bar.stop()
            tell(record.getMessage())
            if OneObject.current:
                OneObject.current.write(FAULT)
        finally:
            os._exit(FAULT)

    def say(self, text: str) -> None:
        if self.bar:
            self.bar.console.out(printable(text), highlight=False)
        else:
            tell(text)


NOTICES = _Notices()


@contextmanager
def shown() -> Iterator[None]:
    log = logging.getLogger("cardsim")
    level, propagates = log.level, log.propagate
    log.addHandler(NOTICES)
    log.setLevel(logging.INFO)
    log.propagate = False  # a player may set up logging of its own
    try:
        yield
    finally:
        log.removeHandler(NOTICES)
        log.setLevel(level)
        log.propagate = propagates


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
