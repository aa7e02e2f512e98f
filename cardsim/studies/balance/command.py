"""`cardsim balance`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Option

from cardsim.studies.compare import workbench
from cardsim.terminal import options
from cardsim.terminal.output import counted, show, show_study, show_table
from cardsim.terminal.running import conclude, playing

if TYPE_CHECKING:
    from cardsim.studies.balance.study import Balance

VARY_HELP = "A declared constant or seats, with values such as 4,5,6 or 2..6 or 10..50:10. Repeatable."
TARGET_HELP = "Such as fairness=0.95.., decisions=30..40 or drama=max. Repeatable.  [default: fairness=max]"
MOST_SHOWN = 10


def balance(
    game: options.OneGame,
    vary: Annotated[list[str], Option(metavar="NAME=VALUES", help=VARY_HELP)],
    targets: Annotated[list[str] | None, Option("--target", metavar="MEASURE=GOAL", help=TARGET_HELP)] = None,
    tries: Annotated[int, Option(metavar="N", help="The most settings to try.")] = 40,
    games: Annotated[
        int, Option(metavar="N", help="Games in each experiment that confirms the pick.")
    ] = 1000,
    seed: options.Seed = None,
    convention: workbench.Convention = "default",
    player: workbench.Player = None,
    seats: options.Seats = None,
    settings: options.Settings = None,
    limits: options.Limits = None,
    workers: options.Workers = None,
    engine: options.Engine = options.EngineName.native,
    out: workbench.Out = None,
    as_json: options.Json = False,
) -> None:
    """Search a game's settings for those that meet your targets."""
    from cardsim.records.folder import folder_for
    from cardsim.studies.balance import api
    from cardsim.studies.balance.api import FAIREST

    axes = workbench.parse_vary(vary)
    (loaded,) = options.load_games([game], seats, settings, limits, engine)
    with folder_for("balance", out) as folder, playing(folder) as progress:
        result = api.balance(
            loaded,
            axes,
            targets or FAIREST,
            tries=tries,
            games=games,
            seed=seed,
            convention=convention,
            player=player,
            workers=workers,
            out=folder,
            progress=progress,
        )
    workbench.tell_new_warnings(loaded, result.confirmation)
    show_study(result, _show_summary, folder, as_json)
    # The game as it stands may be at fault without the pick being so.
    pick = result.confirmation.variants[1]
    conclude([one for one in result.confirmation.outcomes if one.plan.name.startswith(f"{pick.label}/")])


def _show_summary(result: Balance) -> None:
    from cardsim.studies.balance.trade_offs import confirmed, entries

    tried = entries(result)
    show(f"Pick: {tried[0].label}, of {counted(len(tried), 'setting')} tried among {result.space:,}\n")
    show_table([("On fresh deals", "as it stands", "pick", "95% interval", ""), *confirmed(result)], labels=1)
    stopped = any(entry.stopped for entry in tried if not entry.flaw)
    rows = [["In the search", "", *result.shown, "games", *["did not end"] * stopped]]
    for place, entry in enumerate(tried):
        if not entry.flaw and (place < MOST_SHOWN or entry.standing):
            counts = [f"{entry.games:,}", *[f"{entry.stopped:,}"] * stopped]
            rows.append([entry.label, entry.standing, *(value for value, _ in entry.cells), *counts])
    show()
    show_table(rows, labels=2)
    if flawed := [entry for entry in tried if entry.flaw]:
        show(f"{counted(len(flawed), 'setting')} ruled out, such as {flawed[0].label}: {flawed[0].flaw}")
    workbench.show_changes(result.confirmation)
