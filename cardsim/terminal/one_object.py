"""`--json`: standard output holds one JSON object, whatever else prints and however a command ends."""

from __future__ import annotations

import io
import json
import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout, suppress
from itertools import takewhile
from typing import Any, ClassVar, TextIO


def is_asked_for(arguments: Sequence[str]) -> bool:
    """Known before the arguments are parsed, since they may be wrong."""
    return any(word.partition("=")[0] == "--json" for word in takewhile("--".__ne__, arguments))


class OneObject:
    """While it is open, all that would go to standard output goes to standard error."""

    current: ClassVar[OneObject | None] = None

    def __init__(self) -> None:
        self.document: dict[str, Any] = {}
        self.errors: list[str] = []
        self._undo = ExitStack()
        stdout: TextIO = sys.stdout
        self._output = stdout
        stdout.flush()
        if stdout is sys.__stdout__:
            # C code and other processes write to the descriptor itself.
            self._output = self._undo.enter_context(io.TextIOWrapper(io.FileIO(os.dup(1), "w"), "ascii"))
            self._undo.callback(os.dup2, self._output.fileno(), 1)
            self._undo.callback(lambda: stdout.flush())
            os.dup2(2, 1)
        self._undo.enter_context(redirect_stdout(sys.stderr))
        OneObject.current = self

    def write(self, status: int) -> None:
        OneObject.current = None
        if status:
            self.document["error"] = "\n".join(self.errors) or f"the command ended with status {status}"
        print(json.dumps(self.document, indent=2), file=self._output, flush=True)

    def close(self) -> None:
        """For a caller that lives on. A command leaves it open, since a player can print at exit too."""
        with suppress(OSError, ValueError):
            self._undo.close()
