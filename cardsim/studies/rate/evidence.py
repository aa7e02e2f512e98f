"""What each column says of the order of a game's sides, and whether all of that agrees."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, islice, pairwise, repeat

from cardsim.errors import UsageError
from cardsim.language.sheets import number
from cardsim.ratings.progress import watched
from cardsim.studies.rate.cells import DRAWS, POINTS, is_blank, key, names, place, two_scores
from cardsim.studies.rate.games import Entry, Game, keys
from cardsim.studies.rate.headings import NAMES, SCORES, VERDICTS, Column, meaning, place_of
from cardsim.studies.rate.sheet import Table

Placing = tuple[tuple[str, int, str], ...]  # each player's name, place and side, in the order of the names


def placings(table: Table, games: list[Game]) -> list[tuple[int, Placing]]:
    """Unless the user has said, the lowest score wins if the first game's winner has it. All must agree."""
    sure = [c for c in table.layout.having("place", *VERDICTS) if "pos" not in key(c.label)]  # not a seat
    if table.lower_wins is None and (sure or table.layout.ordered):
        try:
            _placing(table, games[0])
        except UsageError:
            table.lower_wins = True
    elif table.lower_wins is None and (people := table.layout.having("person")):
        scores = ({number(game[0][0].row[c], table.mark) for c in people} - {None} for game in games)
        if all(1 in each and each <= set(range(1, len(people) + 1)) for each in scores):
            raise table.error(table.top, "the scores may be places; add --lower-wins or --higher-wins")
    played, listings, seen = [], defaultdict(list), Counter[object]()
    for game in watched(games, "finding the winners", table.advance):
        played.append(each := ((row := game[0][0].row).date.toordinal(), _placing(table, game)))
        if "opponent" in table.layout.sides and not table.layout.by_player:  # who may list it too
            seen[listing := (each, row.game, key(game[0][0].names[0]))] += 1
            listings[each, row.game, seen[listing]].append(row)
    if 0 < len(alone := [rows[0] for rows in listings.values() if len(rows) == 1]) < len(games) / 2:
        cause = "most games are listed alike for both sides, but not this; if each row is a game, add"
        remedy = " ".join(column.stated("partner 2") for column in table.layout.sides["opponent"])
        raise table.error(alone[0], f"{cause} {remedy}")
    return played if alone or not listings else [each for each, *_ in listings]


def _placing(table: Table, game: Game) -> Placing:
    """A later column breaks an earlier one's ties, unless those are meant."""
    said, orders = zip(*_orders(table, game), strict=True)
    results = list(zip(*orders, strict=True))
    drawn = said[0].role not in SCORES and len(set(orders[0])) == 1
    for one, other in pairwise(ranked := sorted(results)):
        apart = [at for at in range(len(said)) if one[at] != other[at]]
        for at in apart:
            if one[at] > other[at] or (drawn and one == ranked[0] and said[at].role not in NAMES):
                raise table.error(game[0][0].row, _conflict(said[0 if drawn else apart[0]], said[at]))
    final = orders[0] if drawn or said[0].role == "place" else results
    placed = zip(map(keys, game), map(sorted(final).index, final), strict=True)
    return tuple(sorted((name, at, min(side)) for side, at in placed for name in side))


def _conflict(one: Column, other: Column) -> str:
    if one is other:
        return f"partners' best and their sum in {one.label!r} disagree; to sum, add {one.stated('share')}"
    remedy = " or ".join(c.stated("ignore") for c in (one, other) if c.role not in (*NAMES, "person"))
    return f"{one.label!r} and {other.label!r} disagree; correct it, check --lower-wins, or add {remedy}"


def _orders(table: Table, game: Game) -> Iterator[tuple[Column, list[float]]]:
    """From each source that is filled in, a value for each side that is lower for a better result."""
    entries, unfilled = list(chain(*game)), len(table.layout.sources)
    for source in table.layout.sources:
        columns = [source.get(entry.tag) or source[""] for entry in entries]
        role, values = columns[0].role, map(_value, repeat(table), entries, columns)
        said = iter(_verdict(table, entries, columns[0])) if role in VERDICTS else values
        if all(sides := [[each for each in islice(said, len(side)) if each is not None] for side in game]):
            yield columns[0], [sum(side) if role == "share" else min(side) for side in sides]
            if role == "score":  # partners' may differ, and then their best and their mean must agree
                yield columns[0], [sum(side) / len(side) for side in sides]
        elif any(sides) or not (unfilled := unfilled - 1):
            blank = game[sides.index([])][0]
            raise table.wrong(blank.row, columns[entries.index(blank)], "a result")


def _value(table: Table, entry: Entry, column: Column, part: str = "") -> float | None:
    if column.role in NAMES:
        return place_of(entry.tag)
    text, is_place = part or entry.row[column], column.role in ("place", "" if table.mark else "person")
    if (value := (place if is_place else number)(text, table.mark)) is None and not is_blank(text):
        raise table.wrong(entry.row, column, "a place, such as 1 or 2nd" if is_place else "a number")
    return value if is_place or table.lower_wins else value and -value


def _verdict(table: Table, entries: list[Entry], column: Column) -> list[float | None]:
    """From the winners' names or their side's, from `21-15`, or from the first player's win or loss."""
    layout, role, texts = table.layout, column.role, [key(entry.row[column]) for entry in entries]
    known, sign = [keys([entry]) | ({entry.team} - {""}) for entry in entries], 1 if role == "loser" else -1
    everyone = set(chain(*known))
    said = {name for text in texts for name in ([text] if text in everyone else names(text, ","))}
    named = [said <= everyone and bool(said & each) for each in known]
    if not any(named) and (role == "winner" or not texts[0].isdigit()):
        named = [meaning(texts[0])[1] == [entry.tag] for entry in entries]
    if any(named) or all(text in DRAWS or (role == "draw" and POINTS.get(text)) for text in texts):
        return [sign * each for each in named]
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
