"""`cardsim habits`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Option

from cardsim.terminal import options
from cardsim.terminal.archives import Experiment, Folder, tell_experiments
from cardsim.terminal.output import counted, figure, show, show_json, show_table

if TYPE_CHECKING:
    from cardsim.measures.habits import Fit
    from cardsim.studies.habits.study import Portrait

GAMES_HELP = "Read so many games of each player. By default up to 300, or about 4,000 decisions."
RULE_HELP = "Also try this rule, such as lowest=SUIT or your own module.Class. Repeatable."
_COLUMNS = ["cover", "output", "chance", "lift", "answers"]
_KEY = """\
cover: how often the move made was among those proposed. output: the share of the legal options proposed.
chance: the cover of as many options drawn at random. lift: cover less chance.
answers: how often anything was proposed. Forced decisions are left out."""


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

    archive = Archive(path_of(folder), experiment)
    if experiment is None:
        tell_experiments(archive)
    found = habits_in(archive, player, seat, rules or (), games, length)
    if as_json:
        show_json(found.to_json())
        return
    for name, portrait in found.portraits.items():
        read = f"{counted(portrait.decisions, 'decision')} in {counted(portrait.games, 'game')}"
        read += f", {portrait.unfinished:,} of them unfinished" * bool(portrait.unfinished)
        show(f"{found.experiment}, played by {name}: {read}\n")
        _show_rules(portrait)
        _show_best(portrait)
        show()
    show(_KEY)


def _row(title: str, fit: Fit) -> list[str]:
    return [
        title,
        *(figure(getattr(fit, column), ".1%") for column in _COLUMNS),
    ]


def _show_rules(portrait: Portrait) -> None:
    rows = [_row(each.rule, each.fit) for each in portrait.rules if each.fit.answers]
    show_table([["rule", *_COLUMNS], *rows], labels=1)
    if silent := [each.rule for each in portrait.rules if not each.fit.answers]:
        show(f"Never proposed anything: {', '.join(silent)}")
    show()


def _show_best(portrait: Portrait) -> None:
    from cardsim.terminal.findings import quoted

    best = portrait.best
    if best is None:
        show("The search for a list needs at least two deals, so that one can be held out.")
    elif not best.player.rules:
        show("No list of these rules is clearly better than chance. More games may show one.")
    else:
        show(f"Best list: {', then '.join(map(str, best.player.rules))}")
        parts = ("searched", best.searched), ("held out", best.held_out)
        rows = [[*_row(title, fit), f"{fit.decisions:,}"] for title, fit in parts]
        show_table([["games", *_COLUMNS, "decisions"], *rows], labels=1)
        if best.lift.low is not None:
            show(f"The held-out lift has a 95% interval of {best.lift.low:+.1%} to {best.lift.high:+.1%}.")
        show(f"To seat it: --players {quoted([best.player.name])}")
