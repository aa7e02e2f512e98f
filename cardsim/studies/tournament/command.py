"""`cardsim tournament`"""

from __future__ import annotations

from functools import partial
from typing import Annotated

from typer import Option

from cardsim.report.text import counted
from cardsim.terminal import options
from cardsim.terminal.output import tell
from cardsim.terminal.running import conclude
from cardsim.terminal.shared import SharedOptions, plays_games

PLAYERS_HELP = "The entrants, in any number: random, mc, mc:rollouts=100 or package.module:Class."
GAMES_HELP = "Games of each game, rounded up to whole rotations; with --precision, the most.  [default: 1000]"
PRECISION_HELP = "Play until no rating's 95% interval is wider than this, in Elo points."
FORMAT_HELP = "In a gauntlet the first player meets each of the others, who never meet."
OUT_HELP = "The folder for the report; by default a new one under results/. A stored run carries on."
UNTIMED_NOTE = (
    "note: moves are not timed, so a Python player that never answers would hold up the tournament; "
    "--move-timeout SECONDS makes it forfeit."
)


@plays_games(out_help=OUT_HELP)
def tournament(
    shared: SharedOptions,
    names: options.SeveralGames,
    players: Annotated[str, Option(metavar="P,P,...", help=PLAYERS_HELP)],
    games: Annotated[int | None, Option(metavar="N", help=GAMES_HELP)] = None,
    precision: Annotated[float | None, Option(metavar="POINTS", help=PRECISION_HELP)] = None,
    format: Annotated[str, Option(metavar="round-robin|gauntlet", help=FORMAT_HELP)] = "round-robin",
    move_timeout: options.MoveTimeout = None,
) -> None:
    """Find which player is best, and by how much."""
    from cardsim.players.names import parse_built_in
    from cardsim.studies.standings.summary import standings_summary
    from cardsim.studies.tournament import study

    loaded = shared.load(*names)
    if move_timeout is None and any(":" in one and not parse_built_in(one) for one in players.split(",")):
        tell(UNTIMED_NOTE)
    with shared.reporting() as keywords:
        result = study.tournament(
            loaded,
            players,
            games=games,
            precision=precision,
            format=format,
            move_timeout=move_timeout,
            **keywords,
        )
    played = (f"{counted(count, 'game')} of {name}" for name, count in result.games[["game", "games"]].values)
    heading = f"{', '.join(played)}; {result.format}, seed {result.seed}."
    shared.show(result, partial(standings_summary, heading))
    for note in result.notes:
        tell(f"note: {note}")
    conclude(result.outcomes)
