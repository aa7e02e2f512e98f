"""`cardsim format` and `cardsim lsp`"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cardsim.errors import CardsimError, UsageError
from cardsim.terminal.output import FAULT, WRONG_USAGE, show, tell, tell_error

CHECK_HELP = "Change nothing, and exit with status 1 if a file would change."
STDIO_HELP = "Talk over standard input and output, as it does in any case. Some editors pass this."


def format(
    files: Annotated[list[str], Argument(metavar="FILE...", help="The rules files to lay out.")],
    check: Annotated[bool, Option("--check", help=CHECK_HELP)] = False,
) -> None:
    """Indent and space rules files in the standard way."""
    from cardsim.editor.rewriting import format_file

    status = 0
    for file in files:
        try:
            differed = format_file(Path(file), write=not check)
        except CardsimError as error:
            tell_error(error)
            status = max(status, WRONG_USAGE if isinstance(error, UsageError) else FAULT)
            continue
        if differed and check:
            tell(f"{file}: not formatted")
            status = max(status, FAULT)
        else:
            show(f"{file}: {'formatted' if differed else 'ok'}")
    raise Exit(status)


def lsp(stdio: Annotated[bool, Option("--stdio", help=STDIO_HELP)] = False) -> None:
    """Serve an editor with errors, help and completion."""
    from cardsim.editor.server import server

    if sys.stdin.isatty():
        raise UsageError("lsp is for your editor to start; see docs/how-to/editor.md")
    server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))  # which it closes at the end
