"""`cardsim coverage`"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Option

from cardsim.studies.compare import workbench
from cardsim.terminal import options
from cardsim.terminal.output import counted, show, show_study, show_table
from cardsim.terminal.running import conclude, playing

if TYPE_CHECKING:
    from cardsim.studies.coverage.source import Note
    from cardsim.studies.coverage.study import Coverage

WATCH_HELP = "How many of them, and how many random games, to replay rule by rule. This is the slow part."


def coverage(
    game: options.OneGame,
    games: Annotated[int, Option(metavar="N", help="Games between thinking players.")] = 1000,
    watch: Annotated[int, Option(metavar="N", help=WATCH_HELP)] = 200,
    seed: options.Seed = None,
    player: workbench.Player = None,
    seats: options.Seats = None,
    settings: options.Settings = None,
    limits: options.Limits = None,
    workers: options.Workers = None,
    engine: options.Engine = options.EngineName.native,
    out: workbench.Out = None,
    as_json: options.Json = False,
) -> None:
    """Show which of a game's rules come into play, and which cards go with winning."""
    from cardsim.records.folder import folder_for
    from cardsim.studies.coverage import api

    (loaded,) = options.load_games([game], seats, settings, limits, engine)
    with folder_for("coverage", out) as folder, playing(folder) as progress:
        result = api.coverage(
            loaded,
            games=games,
            watch=watch,
            seed=seed,
            player=player,
            workers=workers,
            out=folder,
            progress=progress,
        )
    show_study(result, _show_summary, folder, as_json)
    conclude(result.outcomes)


def _show_summary(result: Coverage) -> None:
    _show_source(result)
    _show_cards(result)
    _show_findings(result)


def _show_source(result: Coverage) -> None:
    from cardsim.studies.coverage.source import lines

    for line in lines(result):
        idle = any(idle for _, idle in line.parts)
        show(f"{line.number:4} {'x' if idle else '|'} {line.text.expandtabs(1)}".rstrip())
        for note in line.notes:
            show(f"     {'!' if note.is_finding else '|'} {' ' * (note.column - 1)}^ {_told(note)}")
    show("\nx marks rules that never acted, and ! a finding.")


def _show_cards(result: Coverage) -> None:
    from cardsim.studies.coverage.source import HOLDINGS, no_effect, telling

    for when, effects in result.holdings.items():
        unfinished = result.unfinished[when]
        title = HOLDINGS[when] + f" ({counted(unfinished, 'game')} unfinished)" * bool(unfinished)
        rows = [[title, "holder wins", "against average", "95% interval"]]
        for cards, _, share, effect in telling(effects):
            change = effect.change
            bounds = f"{change.low:+.1%} to {change.high:+.1%}"
            rows.append([cards, f"{share.value:.1%}", f"{change.value:+.1%}", bounds])
        if rows[1:]:
            show()
            show_table(rows, labels=1)
        elif effects:
            show(f"\n{title}: {no_effect(effects)}.")


def _show_findings(result: Coverage) -> None:
    from cardsim.studies.coverage.source import left_open, notes

    show()
    for who, share in ("thinking", result.forced["skilled"]), ("random", result.forced["random"]):
        if share.value is not None:
            bounds = f" ({share.low:.1%} to {share.high:.1%})" if share.low != share.high else ""
            show(f"Forced decisions between {who} players: {share.value:.1%}{bounds}")
    found = [note for note in notes(result) if note.is_finding]
    watched = counted(2 * result.plan.keep_decisions, "watched game")
    show(f"{counted(len(found), 'finding')} in {watched}, seed {result.plan.seed}")
    if doubt := left_open(result):
        show(doubt)
    for note in found:
        show(f"{result.game.rules.source.path}:{note.line}:{note.column}: {_told(note)}")


def _told(note: Note) -> str:
    return f"{note.subject}: {'; '.join(filter(None, (note.remark, note.counts)))}"
