"""`cardsim rate`"""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cardsim.errors import UsageError
from cardsim.terminal import options
from cardsim.terminal.output import show_study, tell
from cardsim.terminal.running import working

OUT_HELP = "The folder for the report; by default a new one under results/."
DATES_HELP = "The order in dates such as 01/02/2024, if the file leaves it open."
COLUMN_HELP = (
    "State what a column means: date, game, player, surname, partner, opponent, team, score, share, place, "
    "result, winner, loser, draw, 1st, 2nd, ..., others, person (the heading is a player's name) or ignore. "
    "A number says whose it is, as in 'player 2', 'partner 2' and 'score 2'. Repeatable."
)
WINS_HELP = "Which score wins. By default the highest, unless the sheet's winners have the lowest."
PAIRS_HELP = "A sign that joins partners in a cell, besides &, /, +, ; and 'and'. With none, nothing does."
TRANSPOSE_HELP = "The sheet has a row for each player and a column for each game."


def rate(
    file: Annotated[Path, Argument(metavar="FILE", help="A CSV file of results, as a spreadsheet saves it.")],
    columns: Annotated[
        list[str] | None, Option("--column", metavar="HEADING=MEANING", help=COLUMN_HELP)
    ] = None,
    lower_wins: Annotated[bool | None, Option("--lower-wins/--higher-wins", help=WINS_HELP)] = None,
    dates: Annotated[str | None, Option(metavar="dmy|mdy|ymd", help=DATES_HELP)] = None,
    pairs: Annotated[str | None, Option(metavar="SIGN|none", help=PAIRS_HELP)] = None,
    transpose: Annotated[bool, Option("--transpose", help=TRANSPOSE_HELP)] = False,
    out: Annotated[Path | None, Option(metavar="DIR", help=OUT_HELP)] = None,
    as_json: options.Json = False,
) -> None:
    """Rate a club's players from its own results."""
    from cardsim.records.folder import folder_for
    from cardsim.studies.rate import study
    from cardsim.studies.standings.summary import standings_summary

    if unpaired := [column for column in columns or () if "=" not in column]:
        raise UsageError(f"--column takes HEADING=MEANING, such as Pot=ignore, not {unpaired[0]!r}")
    stated = dict(column.rsplit("=", 1) for column in columns or ())
    with folder_for("rate", out) as folder, working("starting", "this step") as progress:
        result = study.rate(
            file,
            columns=stated,
            lower_wins=lower_wins,
            dates=dates,
            pairs=pairs,
            transpose=transpose,
            out=folder,
            progress=progress,
        )
    show_study(result, partial(standings_summary, f"Read {result.reading}"), folder, as_json)
    for note in result.notes:
        tell(f"note: {note}")
