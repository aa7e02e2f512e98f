"""`cardsim check`"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, Any

from typer import Exit, Option

from cardsim.errors import Diagnostic, RulesError, UsageError
from cardsim.language.limits import Limits
from cardsim.report.text import counted
from cardsim.terminal import options
from cardsim.terminal.output import FAULT, WRONG_USAGE, record_error, show, show_json, tell, tell_error


def check(
    games: options.SeveralGames,
    strict: Annotated[bool, Option("--strict", help="Exit with status 1 on a warning too.")] = False,
    seats: options.Seats = None,
    settings: options.Settings = None,
    limits: options.Limits = None,
    as_json: options.Json = False,
) -> None:
    """Find errors and likely slips in rules files."""
    from cardsim.loading import read_rules

    changes, bounds = options.parse_settings(settings), Limits.of(options.parse_limits(limits))
    status, entries = 0, []
    for game in games:
        try:
            found = read_rules(game, seats=seats, settings=changes, limits=bounds).warnings
        except RulesError as error:
            found = error.diagnostics
        except UsageError as error:
            tell_error(error)
            status = WRONG_USAGE
            entries.append({"game": game, "ok": False, "diagnostics": [], "error": str(error)})
            continue
        for diagnostic in found:
            tell(diagnostic)
        ok = not _count(found, "error") and not (strict and _count(found, "warning"))
        if not ok and not _count(found, "error"):
            record_error(
                f"{game} has {counted(_count(found, 'warning'), 'warning')}, and --strict allows none"
            )
        status = max(status, 0 if ok else FAULT)
        entries.append({"game": game, "ok": ok, "diagnostics": [_to_json(each) for each in found]})
        if not as_json:
            counts = [
                counted(n, severity) for severity in ("error", "warning") if (n := _count(found, severity))
            ]
            show(f"{game}: {', '.join(counts) or 'ok'}")
    if as_json:
        show_json({"games": entries})
    raise Exit(status)


def _count(diagnostics: Sequence[Diagnostic], severity: str) -> int:
    return sum(diagnostic.severity == severity for diagnostic in diagnostics)


def _to_json(diagnostic: Diagnostic) -> dict[str, Any]:
    return {
        "severity": diagnostic.severity,
        "file": diagnostic.source.path,
        "line": diagnostic.position.line,
        "column": diagnostic.position.column,
        "message": diagnostic.message,
        **({"notes": [_to_json(note) for note in diagnostic.notes]} if diagnostic.notes else {}),
    }
