"""The table as lines of text, for the terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cardsim.engine import Cell, Pile
from cardsim.table import advice
from cardsim.table.review import Review
from cardsim.table.session import Session
from cardsim.table.story import addressed, aftermath, seat_name

_BARS = "▁▂▃▄▅▆▇█"


def news(session: Session, since: int) -> Iterator[str]:
    """What has happened from step `since` on."""
    match, viewer = session.match, session.viewer
    assert viewer is not None
    for number in range(since, len(match.chronicle)):
        step = match.chronicle.step(number, viewer)
        mover = "The deal" if step.seat is None else seat_name(match, step.seat)
        yield f"{mover}: {addressed(step.text, viewer)}".rstrip()
        yield from (f"    {line}" for line in aftermath(step, viewer))


def board(session: Session) -> Iterator[str]:
    """A line for the middle, each team and each seat, with the viewer's last."""
    match, viewer = session.match, session.viewer
    assert viewer is not None
    scene, seats = match.chronicle.step(-1, viewer).scene, match.game.seats
    things: list[tuple[Pile | Cell, str]] = [(laid.pile, laid.caveat) for laid in scene.laid()]
    things += [(cell, "") for cell in scene.cells if cell.value]
    owners: dict[tuple[int | None, int | None], str] = {(None, None): "Table"}
    for team, members in enumerate(match.game.teams):
        owners[None, team] = f"Team {team} (seat{'s' * (len(members) > 1)} {', '.join(map(str, members))})"
    for seat in ((viewer + 1 + later) % seats for later in range(seats)):
        player = "" if seat in match.people else f" ({match.lineup[seat].name})"
        owners[seat, None] = seat_name(match, seat) + player
    for (owner, side), name in owners.items():
        own = [f"{thing}{caveat}" for thing, caveat in things if (thing.seat, thing.team) == (owner, side)]
        prefix = f"seat {owner}'s " if side is None else f"team {side}'s "
        if own:
            yield f"  {name}:  " + "  |  ".join(text.removeprefix(prefix) for text in own)


def menu(session: Session, worths: Sequence[advice.Worth | None] = ()) -> Iterator[str]:
    """The options, numbered from 1, each with its worth if a hint was asked for."""
    options, best = list(map(str, session.options)), advice.best_of(session.game, worths)
    width = max(map(len, options))
    for index, option in enumerate(options):
        line = f"{index + 1:>4}. {option}"
        if worths and (worth := worths[index]):
            figures = f"{advice.unit(session.game)} {worth.mean:.2f} ± {advice.T_95 * worth.error:.2f}"
            line = f"{line:<{width + 6}}   {figures}{'  best' * (index == best)}"
        yield line


def standings(session: Session) -> list[list[str]]:
    """A finished game's result as rows, with each seat's lead history: the higher the bar, the better."""
    match, leads, seats = session.match, session.leads(), session.game.seats
    rows = [["seat", "player", "lead history" if leads else "", "score", "rank"]]
    for seat in sorted(range(seats), key=match.state.ranks.__getitem__):
        heights = ((seats - lead.ranks[seat]) / (seats - 1) for lead in leads)
        bars = "".join(_BARS[round(height * (len(_BARS) - 1))] for height in heights)
        result = match.state.scores[seat], match.state.ranks[seat]
        rows.append([str(seat), match.lineup[seat].name, bars, *map(str, result)])
    return rows


def review_lines(review: Review) -> Iterator[str]:
    clear = [departure for departure in review.departures if departure.clear]
    yield (
        f"Game {review.game}, seat {review.seat} ({review.player}). "
        f"Of {review.choices} choice{'s' * (review.choices != 1)}: "
        f"{review.choices - len(review.departures)} as the strong player's, "
        f"{len(review.departures) - len(clear)} too close to call, {len(clear)} clearly worse."
    )
    for one in clear:
        yield f"  Decision {one.decision}: {one.played}{' (after a hint)' * one.hinted}"
        yield f"    better: {one.better}; cost {one.cost:.2f} ± {one.margin:.2f} in {review.unit}"
        if one.note:
            yield f"    note: {one.note}"
    if review.departures:
        yield f"  All departures together cost {review.cost:z.2f} ± {review.margin:.2f} in {review.unit}."
