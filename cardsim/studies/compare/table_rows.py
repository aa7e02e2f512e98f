"""How games play at the table, as CSV and for the terminal."""

from __future__ import annotations

from cardsim.measures.definitions.runaway import LEAD_SETTLED, LEADER_WINS
from cardsim.measures.definitions.table import LONGEST_WAIT, MINUTES, ROUNDS, TIME_OUT, TURNS
from cardsim.report.files import Rows
from cardsim.report.text import Summary, Table
from cardsim.report.words import percent
from cardsim.studies.compare.result import Comparison
from cardsim.studies.compare.strength import PLAYERS
from cardsim.studies.compare.table_words import amount, pace_line, usual

_COLUMNS = {
    MINUTES.name: "minutes",
    ROUNDS.name: "rounds",
    TURNS.name: "turns",
    LONGEST_WAIT.name: "longest wait (s)",
    TIME_OUT.name: "time out",
}


def distribution_rows(comparison: Comparison) -> Rows:
    yield "game", "player", "quantity", "from", "below", "games", "pace"
    for game in comparison.games:
        if table := game.at_table:
            for name, spread in table.distributions.items():
                player = table.searchers if name == LEAD_SETTLED.name else table.players
                yield from ((game.label, player, name, *one, str(table.pace)) for one in spread.bins)


def ending_rows(comparison: Comparison) -> Rows:
    yield "game", "player", "rule", "file", "line", "games", "share", "low", "high"
    for game in comparison.games:
        if table := game.at_table:
            for _, (text, at, _), games, share in table.endings:
                place = (table.rules.bundle.name_of(at.file), at.line) if at else (None, None)
                yield game.label, table.players, text, *place, games, share.value, share.low, share.high


def table_summary(comparison: Comparison) -> Summary:
    tables = [(game, game.at_table) for game in comparison.games if game.at_table]
    if not tables:
        return
    rows = [["at the table", *_COLUMNS.values(), "half-time leader wins"]]
    players: dict[str, list[str]] = {}
    for game, table in tables:
        shown = table.distributions | ({} if table.has_rounds else {ROUNDS.name: None})
        spreads = [shown.get(name) for name in _COLUMNS]
        wins = game.further[LEADER_WINS.name].value
        medians = (amount(one, one.median) if one else "n/a" for one in spreads)
        rows.append([game.label, *medians, "n/a" if wins is None else percent(wins)])
        if any(ranges := [usual(one, "..") if one and len({*one.usual}) > 1 else "" for one in spreads]):
            rows.append(["", *ranges, ""])
        players.setdefault(PLAYERS[table.players], []).append(game.label)
    who = (words + f" ({', '.join(labels)})" * (len(players) > 1) for words, labels in players.items())
    yield ""
    yield Table(rows)
    yield f"Medians, over the range of 8 games in 10, in finished games of {' and '.join(who)}."
    yield pace_line(comparison.level.pace)
