"""`cardsim habits`"""

from __future__ import annotations

from typing import Annotated

from typer import Option

from cardsim.terminal import options
from cardsim.terminal.archives import Experiment, Folder, tell_experiments
from cardsim.terminal.output import show_json, show_summary

GAMES_HELP = "Read so many games of each player. By default up to 300, or about 4,000 decisions."
RULE_HELP = "Also try this rule, such as lowest=SUIT or your own module.Class. Repeatable."


def habits(
    folder: Folder,
    experiment: Experiment = None,
    player: Annotated[str | None, Option(metavar="NAME", help="Only this recorded player.")] = None,
    seat: Annotated[int | None, Option(metavar="S", help="Only the moves of this seat.")] = None,
    rules: Annotated[list[str] | None, Option("--rule", metavar="RULE", help=RULE_HELP)] = None,
    games: Annotated[int | None, Option(metavar="N", help=GAMES_HELP)] = None,
    length: Annotated[int, Option(metavar="N", help="The most rules in a list.")] = 3,
    as_json: options.Json = False,
) -> None:
    """Find the rules of thumb that describe a recorded player's moves."""
    from cardsim.records.files import path_of
    from cardsim.runs.archive import Archive
    from cardsim.studies.habits.study import habits_in
    from cardsim.studies.habits.summary import summary

    archive = Archive(path_of(folder), experiment)
    if experiment is None:
        tell_experiments(archive)
    found = habits_in(archive, player, seat, rules or (), games, length)
    if as_json:
        show_json(found.to_json())
    else:
        show_summary(summary(found))
