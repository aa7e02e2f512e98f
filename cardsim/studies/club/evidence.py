"""What each column says of the order of a game's sides, and whether all of that agrees."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, islice, pairwise
from statistics import fmean

from cardsim.language.errors import UsageError
from cardsim.ratings.named import Placing
from cardsim.ratings.progress import watched
from cardsim.studies.club.cells import DRAWS, POINTS, is_blank, key, names, number, place, two_scores
from cardsim.studies.club.columns import NAMES, SCORES, VERDICTS, Column
from cardsim.studies.club.headings import meaning, place_of
from cardsim.studies.club.rows import Entry, Game
from cardsim.studies.club.sheet import Table, stating

_PARTNERS: dict[str, list[Callable[[list[float]], float]]] = {"share": [sum], "score": [min, fmean]}


def placings(table: Table, games: list[Game]) -> list[Placing]:
    """The lowest score wins if the first game's winner has it. Every other game must then agree."""
    try:
        _places(table, games[0])
    except UsageError:
        sure = [c for c in table.layout.having("place", *VERDICTS) if "pos" not in key(c.label)]
        table.lower_wins |= table.layout.ordered or bool(sure)  # a `position` may be a seat
    found = []
    for game in watched(games, "finding the winners", table.advance):
        sides = [{key(name) for entry in side for name in entry.names} for side in game]
        placed = zip(sides, _places(table, game), strict=True)
        found.append(tuple(sorted((name, at, min(side)) for side, at in placed for name in side)))
    return found


def _places(table: Table, game: Game) -> list[int]:
    """Each side's, from 0. A later column breaks an earlier one's ties, unless those are meant."""
    said, orders = zip(*_orders(table, game), strict=True)
    results = list(zip(*orders, strict=True))
    drawn = said[0].role not in SCORES and len(set(orders[0])) == 1
    for one, other in pairwise(ranked := sorted(results)):
        apart = [at for at in range(len(said)) if one[at] != other[at]]
        for at in apart:
            if one[at] > other[at] or (drawn and one == ranked[0] and said[at].role not in NAMES):
                raise _conflict(table, game, said[0 if drawn else apart[0]], said[at])
    final = orders[0] if drawn or said[0].role == "place" else results
    return list(map(sorted(final).index, final))


def _conflict(table: Table, game: Game, one: Column, other: Column) -> UsageError:
    cause = f"{one.label!r} and {other.label!r} disagree about this game"
    remedy = f"correct it, check --lower-wins, or use {stating(one, 'ignore')} or {stating(other, 'ignore')}"
    if one is other:
        cause = f"the partners' best in {one.label!r} and their sum give different results"
        remedy = f"add them up with {stating(one, 'share')}, or give both partners the side's score"
    return table.error(game[0][0].row, f"{cause}; {remedy}")


def _orders(table: Table, game: Game) -> Iterator[tuple[Column, list[float]]]:
    """From each source that is filled in, a value for each side that is lower for a better result."""
    entries, unfilled = list(chain(*game)), len(table.layout.sources)
    for source in table.layout.sources:
        columns = [source.get(entry.tag) or source[""] for entry in entries]
        if (role := columns[0].role) in VERDICTS:
            values = iter(_verdict(table, entries, columns[0]))
        else:
            values = (_value(table, entry, column) for entry, column in zip(entries, columns, strict=True))
        sides = [[value for value in islice(values, len(side)) if value is not None] for side in game]
        if all(sides):
            for way in _PARTNERS.get(role, [min]):
                yield columns[0], list(map(way, sides))
        elif any(sides) or not (unfilled := unfilled - 1):
            blank = game[sides.index([])][0]
            raise table.wrong(blank.row, columns[entries.index(blank)], "a result")


def _value(table: Table, entry: Entry, column: Column, part: str = "") -> float | None:
    text, is_place = part or entry.row[column], column.role == "place"
    if column.role in NAMES:
        return place_of(entry.tag)
    if (value := (place if is_place else number)(text, table.mark)) is None and not is_blank(text):
        raise table.wrong(entry.row, column, "a place, such as 1 or 2nd" if is_place else "a number")
    return value if is_place or table.lower_wins else value and -value


def _verdict(table: Table, entries: list[Entry], column: Column) -> list[float | None]:
    """From the winners' names or their side's, from `21-15`, or from the first player's win or loss."""
    layout, role, texts = table.layout, column.role, [key(entry.row[column]) for entry in entries]
    said, sign = {*texts, *names(",".join(texts), "commas")}, 1 if role == "loser" else -1
    named = [not said.isdisjoint(map(key, entry.names)) for entry in entries]
    if not any(named) and (role == "winner" or not texts[0].isdigit()):
        named = [meaning(texts[0])[1] == [entry.tag] for entry in entries]
    if any(named):
        return [sign * each for each in named]
    if all(text in DRAWS or (role == "draw" and POINTS.get(text)) for text in texts):
        return [0] * len(entries)
    undrawn = (role == "draw" and texts[0] in POINTS) or (role == "result" and layout.ordered)
    if undrawn or all(map(is_blank, texts)):
        return [None] * len(entries)
    if len(entries) == len(parts := two_scores(entries[0].row[column])) and not layout.by_player:
        return [_value(table, entry, column, part) for entry, part in zip(entries, parts, strict=True)]
    own = layout.by_player or (len(entries) == 2 and (role == "result" or "" in layout.sides))
    for entry, text in zip(entries, texts, strict=True):
        if not own or (text not in POINTS and (text or role == "result")):
            raise table.wrong(entry.row, column, "a player of this game, or `win`, `draw` or `loss`")
    points = [POINTS.get(text, 0) for text in texts] if layout.by_player else [POINTS[texts[0]], 0.5]
    return [sign * each for each in points]
