"""The command line. A command's module imports the engine only once the command runs."""

from __future__ import annotations

import io
import os
import re
import signal
import sys
import traceback
from typing import Annotated

import typer

from cardsim._version import __version__
from cardsim.cli.check import check
from cardsim.cli.editor import format, lsp
from cardsim.cli.library import games, new
from cardsim.cli.play import play, review
from cardsim.cli.replay import replay
from cardsim.cli.report import report
from cardsim.errors import CardsimError, UsageError
from cardsim.studies import registry
from cardsim.terminal import notices
from cardsim.terminal.one_object import OneObject, is_asked_for
from cardsim.terminal.output import FAULT, WRONG_USAGE, record_error, tell, tell_error
from cardsim.terminal.running import INTERRUPTED

_OWN_CODE = re.compile(r"\w:\s*[^\W\d][\w.]*\s*($|[,:@])")  # as in bots:Duck, but not mc:rollouts=5

_COMMANDS = {
    command.__name__: command for command in (check, play, review, replay, report, games, new, format, lsp)
}
# In the help. Any other command follows these.
_ORDER = (
    *(
        "check",
        "simulate",
        "compare",
        "cards",
        "strategies",
        "sweep",
        "balance",
        "coverage",
        "solve",
        "tournament",
        "rate",
        "handicap",
    ),
    *("train", "play", "review", "replay", "habits", "report", "games", "new", "format", "lsp"),
)


def application(asked: str | None = None) -> typer.Typer:
    """With every command, or only with the one that is asked for, so that it starts without the others."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_overview)
    names = dict.fromkeys([*_ORDER, *_COMMANDS, *registry.names()])
    for name in [asked] if asked in names else names:
        app.command()(_COMMANDS.get(name) or registry.command_of(name))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"cardsim {__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Check, play and compare card games written in RECYCLE."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command, and exit with its status."""
    if arguments is None:
        _fix_order_of_sets()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a card's suit must not crash a legacy console
    # NumPy's idle BLAS threads would spin on the cores that the workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if not is_asked_for(sys.argv[1:] if arguments is None else arguments):
        sys.exit(_run(arguments))
    answer = OneObject()
    if arguments is None:
        signal.signal(signal.SIGTERM, _terminate)
    try:
        status = _run(arguments)
    except _Terminated:
        record_error("Terminated.")
        status = 128 + signal.SIGTERM
    except BaseException as error:
        traceback.print_exc()
        record_error(f"{type(error).__name__}: {error}")
        status = FAULT
    try:
        answer.write(status)
    except OSError as error:
        status = _cannot_write(error)
    if arguments is not None:
        answer.close()
    sys.exit(status)


def _fix_order_of_sets() -> None:
    """A player may loop over a set of strings, whose order Python draws anew as each process starts."""
    if os.name == "posix" and "PYTHONHASHSEED" not in os.environ and any(map(_OWN_CODE.search, sys.argv[1:])):
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONHASHSEED": "0"})


def _run(arguments: list[str] | None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    try:
        try:
            with notices.storage_warnings_told(), notices.shown():
                application(next(iter(words), None))(arguments, prog_name="cardsim")
        finally:
            sys.stdout.flush()
    except SystemExit as ending:
        if explain := getattr(ending.__context__, "format_message", None):  # Typer has shown it already
            record_error(explain())
        elif ending.code == INTERRUPTED and OneObject.current and not OneObject.current.errors:
            record_error("Interrupted.")
        if not isinstance(ending.code, int):
            raise
        return ending.code
    except CardsimError as error:
        tell_error(error)
        return WRONG_USAGE if isinstance(error, UsageError) else FAULT
    except OSError as error:
        return _cannot_write(error)
    return 0


def _cannot_write(error: OSError) -> int:
    if not isinstance(error, BrokenPipeError):
        tell(f"error: {error}")
    sys.stdout = io.StringIO()  # or Python would try to flush it again on exit
    return FAULT


class _Terminated(BaseException):
    """No player's `except Exception` catches it."""


def _terminate(*_: object) -> None:
    raise _Terminated
