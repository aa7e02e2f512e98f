"""`cardsim replay`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cardsim.errors import UsageError
from cardsim.terminal import options
from cardsim.terminal.archives import Experiment, Folder, tell_experiments
from cardsim.terminal.output import show, show_json

if TYPE_CHECKING:
    from cardsim.runs.archive import Archive


def replay(
    folder: Folder,
    page: Annotated[
        Path | None, Argument(metavar="[PAGE]", help="With --html, the file to write; else in DIR/replays.")
    ] = None,
    number: Annotated[int, Option("--game", metavar="K", help="Which game, from 0.")] = 0,
    experiment: Experiment = None,
    seat: Annotated[
        int | None, Option(metavar="S", help="Tell only what this seat saw. By default all cards are shown.")
    ] = None,
    html: Annotated[bool, Option("--html", help="Write a page that steps through the game.")] = False,
    as_json: options.Json = False,
) -> None:
    """Tell one game of a stored run, move by move."""
    from cardsim.records.files import path_of
    from cardsim.records.outputs import refuse_others
    from cardsim.runs.archive import Archive
    from cardsim.runs.replay import Replay

    if page is not None and not (html and page.suffix.lower() in (".html", ".htm")):
        raise UsageError(f"give one folder; {page} could only be the page for --html, ending in .html")
    archive = Archive(path_of(folder), experiment)
    if experiment is None:
        tell_experiments(archive)
    if html:
        name = f"{archive.experiment.folder}-game-{number}{'' if seat is None else f'-seat-{seat}'}.html"
        page = path_of(page) if page else archive.folder / "replays" / name
        refuse_others([page])
    record, notes = archive.recall(number), _notes(archive, number)
    if page:
        from cardsim.report.replay import write_replay

        write_replay(record, page, seat, notes)
    if as_json:
        show_json({**Replay(record, seat, notes).to_json(), "page": page and str(page)})
    else:
        show(f"Replay: {page}" if html else "\n".join(Replay(record, seat, notes).lines()))


def _notes(archive: Archive, number: int) -> dict[int, str]:
    if archive.kind != "play":
        return {}
    from cardsim.play.notes import read_notes

    notes = read_notes(archive.folder).items()
    return {decision: note.text for (game, decision), note in notes if game == number and note.text}
