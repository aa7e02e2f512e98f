"""The options that commands share, and their meaning."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from cardsim.errors import RulesError, UsageError
from cardsim.terminal.output import FAULT, tell, tell_error

if TYPE_CHECKING:
    from cardsim.engine import Game


class EngineName(StrEnum):
    native = "native"
    interpreter = "interpreter"


GAME_HELP = "A rules file, or the name of a bundled game."
MEASURE_HELP = "A measure of your own: a function of the records. Repeatable."
TRACE_HELP = "Also measure the skill trace, with N games at each of its eight levels. It is slow."
LEVEL_HELP = "The strongest play to judge the seats by; random and mc train nothing.  [default: expert]"
PACE_HELP = (
    "Seconds for a decision, for each doubling of its options, and for a card shuffled: move, think, shuffle."
)
TRAINING_HELP = "Decisions in each of the experts' three runs of training. More gives stronger experts."
REPORT_HELP = (
    "The folder for the report and records; by default a new one under results/. A stored run carries on."
)
PAGE_HELP = (
    "The folder for the page and records; by default a new one under results/. A stored run carries on."
)

OneGame = Annotated[str, Argument(metavar="GAME", help=GAME_HELP)]
SeveralGames = Annotated[list[str], Argument(metavar="GAME...", help=GAME_HELP)]
Seed = Annotated[int | None, Option(metavar="S", help="Fixes every deal and move. By default one is drawn.")]
Workers = Annotated[int | None, Option(metavar="W", help="Processes to play in. By default one a core.")]
Cluster = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on the Dask cluster whose scheduler is at HOST:PORT.")
]
Engine = Annotated[EngineName, Option(help="Both give the same results; the interpreter is far slower.")]
Seats = Annotated[int | None, Option(metavar="N", help="The number of players.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a declared constant. Repeatable.")
]
Limits = Annotated[
    list[str] | None, Option("--limit", metavar="NAME=N", help="Change a limit, such as steps. Repeatable.")
]
MoveTimeout = Annotated[
    float | None,
    Option(metavar="SECONDS", help="A Python player that takes longer over a move forfeits the game."),
]
Json = Annotated[bool, Option("--json", help="Print the results as one JSON object.")]
Sweeps = Annotated[
    list[str] | None,
    Option(
        "--sweep", metavar="DIR", help="Name the remedies that this stored sweep or search found. Repeatable."
    ),
]
Figures = Annotated[bool, Option("--figures", help="Also save each figure as an SVG file and a PNG file.")]
Games = Annotated[int, Option(metavar="N", help="Games in each experiment.")]
Convention = Annotated[str, Option(metavar="default|blog", help="How the measures are computed.")]
Player = Annotated[str | None, Option(metavar="P", help="The thinking player, such as mc:rollouts=100.")]
Level = Annotated[str | None, Option(metavar="random|mc|expert|search", help=LEVEL_HELP)]
Training = Annotated[int | None, Option(metavar="N", help=TRAINING_HELP)]
Pace = Annotated[str | None, Option(metavar="NAME=SECONDS,...", help=PACE_HELP)]
SkillTrace = Annotated[int, Option(metavar="N", help=TRACE_HELP, show_default=False)]
Measures = Annotated[list[str] | None, Option("--measure", metavar="MODULE:FUNCTION", help=MEASURE_HELP)]

_INTEGER = re.compile(r"[+-]?[0-9]{1,30}")


def parse_settings(assignments: Sequence[str] | None) -> dict[str, str]:
    return _pairs("--set", "NAME=VALUE", assignments)


def parse_limits(assignments: Sequence[str] | None) -> dict[str, int]:
    limits = {}
    for name, value in _pairs("--limit", "NAME=N", assignments).items():
        digits = re.sub(r"[,_](?=[0-9]{3}(?![0-9]))", "", value)  # as the messages write them
        if not _INTEGER.fullmatch(digits):
            raise UsageError(f"--limit {name} takes a whole number, not {value!r}")
        limits[name] = int(digits)
    return limits


def parse_vary(assignments: Sequence[str]) -> dict[str, str]:
    axes = {}
    for assignment in assignments:
        name, _, values = map(str.strip, assignment.partition("="))
        if not name or not values:
            raise UsageError(f"--vary takes NAME=VALUES, as in LIMIT=4,5,6 or seats=2..6, not {assignment!r}")
        if name in axes:
            raise UsageError(f"{name} is varied twice")
        axes[name] = values
    return axes


def load_games(
    names: Sequence[str],
    seats: int | None,
    settings: Sequence[str] | None,
    limits: Sequence[str] | None,
    engine: EngineName,
) -> list[Game]:
    """Show every game's warnings and errors. If there is an error, nothing is played."""
    from cardsim.engine import load

    changes, bounds = parse_settings(settings), parse_limits(limits)
    games = []
    for name in names:
        try:
            games.append(load(name, seats, changes, engine=engine.value, limits=bounds))
        except RulesError as error:
            tell_error(error)
        else:
            for warning in games[-1].warnings:
                if warning.severity == "warning":
                    tell(warning)
    if len(games) < len(names):
        raise Exit(FAULT)
    return games


def tell_new_warnings(game: Game, variants: Iterable[Game]) -> None:
    """Those that only some variants of a loaded game have."""
    for warning in dict.fromkeys(warning for variant in variants for warning in variant.warnings):
        if warning.severity == "warning" and warning not in game.warnings:
            tell(warning)


def tell_of_experts(engine: EngineName, were_trained: bool) -> None:
    if were_trained and engine is EngineName.interpreter:
        tell("note: compiled code played the experts' games, as the interpreter would take days over them")


def _pairs(option: str, form: str, assignments: Sequence[str] | None) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for assignment in assignments or ():
        name, _, value = map(str.strip, assignment.partition("="))
        if not name or not value:
            raise UsageError(f"{option} takes {form}, not {assignment!r}")
        if pairs.setdefault(name, value) != value:
            raise UsageError(f"{option} gives {name} two values, {pairs[name]} and {value}")
    return pairs
