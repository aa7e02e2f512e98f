"""`cardsim tournament` and `cardsim rate`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cardsim.cli import options
from cardsim.cli.output import counted, figure, show, show_study, show_table, tell
from cardsim.cli.running import conclude, playing, working
from cardsim.errors import UsageError

if TYPE_CHECKING:
    from cardsim.studies.standings import Ratings

PLAYERS_HELP = "The entrants, in any number: random, mc, mc:rollouts=100 or package.module:Class."
GAMES_HELP = "Games of each game, rounded up to whole rotations; with --precision, the most.  [default: 1000]"
PRECISION_HELP = "Play until no rating's 95% interval is wider than this, in Elo points."
FORMAT_HELP = "In a gauntlet the first player meets each of the others, who never meet."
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
UNTIMED_NOTE = (
    "note: moves are not timed, so a Python player that never answers would hold up the tournament; "
    "--move-timeout SECONDS makes it forfeit."
)


def tournament(
    names: options.SeveralGames,
    players: Annotated[str, Option(metavar="P,P,...", help=PLAYERS_HELP)],
    games: Annotated[int | None, Option(metavar="N", help=GAMES_HELP)] = None,
    precision: Annotated[float | None, Option(metavar="POINTS", help=PRECISION_HELP)] = None,
    format: Annotated[str, Option(metavar="round-robin|gauntlet", help=FORMAT_HELP)] = "round-robin",
    seed: options.Seed = None,
    seats: options.Seats = None,
    settings: options.Settings = None,
    limits: options.Limits = None,
    move_timeout: options.MoveTimeout = None,
    workers: options.Workers = None,
    engine: options.Engine = options.EngineName.native,
    out: Annotated[Path | None, Option(metavar="DIR", help=OUT_HELP + " A stored run carries on.")] = None,
    as_json: options.Json = False,
) -> None:
    """Find which player is best, and by how much."""
    from cardsim import api
    from cardsim.players.names import parse_built_in
    from cardsim.records.folder import folder_for

    loaded = options.load_games(names, seats, settings, limits, engine)
    if move_timeout is None and any(":" in one and not parse_built_in(one) for one in players.split(",")):
        tell(UNTIMED_NOTE)
    with folder_for("tournament", out) as folder, playing(folder) as progress:
        result = api.tournament(
            loaded,
            players,
            games=games,
            precision=precision,
            format=format,
            seed=seed,
            move_timeout=move_timeout,
            workers=workers,
            out=folder,
            progress=progress,
        )
    played = (f"{counted(count, 'game')} of {name}" for name, count in result.games[["game", "games"]].values)
    _show(result, f"{', '.join(played)}; {result.format}, seed {result.seed}.", folder, as_json)
    conclude(result.outcomes)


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
    from cardsim import api
    from cardsim.records.folder import folder_for

    if unpaired := [column for column in columns or () if "=" not in column]:
        raise UsageError(f"--column takes HEADING=MEANING, such as Pot=ignore, not {unpaired[0]!r}")
    stated = dict(column.rsplit("=", 1) for column in columns or ())
    with folder_for("rate", out) as folder, working("starting", "this step") as progress:
        result = api.rate(
            file,
            columns=stated,
            lower_wins=lower_wins,
            dates=dates,
            pairs=pairs,
            transpose=transpose,
            out=folder,
            progress=progress,
        )
    _show(result, f"Read {result.reading}", folder, as_json)


def _show(ratings: Ratings, heading: str, folder: Path, as_json: bool) -> None:
    from cardsim.studies.standings import records

    def summarise(ratings: Ratings) -> None:
        standings = records(ratings.standings)
        stopped = any(row.get("unfinished") for row in standings)
        rows = [["player", "games", "win share", "rating", "95% interval", *["did not end"] * stopped]]
        for row in standings:
            span = "" if row["rating"] is None else f"{row['low']:.0f}..{row['high']:.0f}"
            figures = figure(row["win_share"], ".1%"), figure(row["rating"], ".0f")
            rows.append(
                [
                    row["player"],
                    f"{row['games']:,}",
                    *figures,
                    span,
                    *[f"{row.get('unfinished', 0):,}"] * stopped,
                ]
            )
        show(heading + "\n")
        show_table(rows, labels=1)
        show(f"\n{ratings.verdict}")

    show_study(ratings, summarise, folder, as_json)
    for note in ratings.notes:
        tell(f"note: {note}")
