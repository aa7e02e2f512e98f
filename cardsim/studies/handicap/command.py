"""`cardsim handicap`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Option

from cardsim.errors import UsageError
from cardsim.terminal import options
from cardsim.terminal.output import counted, figure, show, show_study, show_table
from cardsim.terminal.running import conclude, playing

if TYPE_CHECKING:
    from cardsim.studies.handicap.study import Handicap

VARY_HELP = "A declared constant or a player's budget, with its values: HANDICAP=0..100, rollouts=1..100."
SEAT_HELP = "The stronger player's seat. By default 0 for a constant, and all in turn for a budget."


def handicap(
    game: options.OneGame,
    vary: Annotated[list[str], Option(metavar="NAME=LOW..HIGH", help=VARY_HELP)],
    players: Annotated[str, Option(metavar="STRONGER,WEAKER", help="The two players.")] = "mc,random",
    ratio: Annotated[str, Option(metavar="A:B", help="The stronger player's wins to the weaker's.")] = "2:1",
    seat: Annotated[str | None, Option(metavar="K|all", help=SEAT_HELP)] = None,
    games: Annotated[int, Option(metavar="N", help="Games at each value that is tried.")] = 1000,
    seed: options.Seed = None,
    seats: options.Seats = None,
    settings: options.Settings = None,
    limits: options.Limits = None,
    move_timeout: options.MoveTimeout = None,
    workers: options.Workers = None,
    engine: options.Engine = options.EngineName.native,
    out: options.ReportOut = None,
    as_json: options.Json = False,
) -> None:
    """Find the setting at which the stronger player wins at a given ratio."""
    from cardsim.records.folder import folder_for
    from cardsim.studies.handicap import api

    name, _, values = vary[0].partition("=")
    if len(vary) > 1 or not values:
        raise UsageError("a handicap takes one --vary NAME=LOW..HIGH, as in HANDICAP=0..100")
    (loaded,) = options.load_games([game], seats, settings, limits, engine)
    with folder_for("handicap", out) as folder, playing(folder) as progress:
        found = api.handicap(
            loaded,
            players,
            vary={name: values},
            ratio=ratio,
            seat=seat,
            games=games,
            seed=seed,
            move_timeout=move_timeout,
            workers=workers,
            out=folder,
            progress=progress,
        )
    show_study(found, _show_summary, folder, as_json)
    conclude(found.outcomes)


def _show_summary(found: Handicap) -> None:
    from cardsim.studies.handicap.result import odds

    terms, plan = found.terms, found.outcomes[0].plan
    show(
        f"{plan.game.name}: {terms.players[0]} in {terms.seating} against {terms.players[1]}, "
        f"{counted(plan.games, 'game')} a value, seed {plan.seed}\n"
    )
    stopped = any(row["unfinished"] for row in found.rows)
    rows = [["deals", terms.setting, "win share", "95% interval", "ratio", *["did not end"] * stopped]]
    for row in found.rows:
        share, low, high = (figure(row[key], ".1%") for key in ("win_share", "low", "high"))
        rest = [f"{low}..{high}", odds(row["ratio"])] if row["finished"] else ["", ""]
        rows.append([row["stage"], str(row["value"]), share, *rest, *[f"{row['unfinished']:,}"] * stopped])
    show_table(rows, labels=1)
    show(f"\n{found.summary}")
