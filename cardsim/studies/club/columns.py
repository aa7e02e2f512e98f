"""What a row of headings says together: whose each column is, and which of them tell who won."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardsim.studies.club.cells import key, two_scores
from cardsim.studies.club.headings import NUMBERS, meaning, place_of

NAMES = ("player", "partner")
SCORES = ("score", "share", "person")
VERDICTS = ("draw", "winner", "loser", "result")  # one cell speaks of all the sides
EVIDENCE = ("draw", "place", "winner", "loser", "result", *SCORES)  # later ones break ties


@dataclass(eq=False)
class Column:
    at: int
    label: str  # the heading, with the column's number if it is blank or repeated
    role: str
    tags: list[str]
    side: str = ""  # empty for the row as a whole, or for the player whose row it is


class Layout:
    """`sides` has each side's columns of names. A source gives a result, from a column for each side."""

    def __init__(self, headings: Sequence[str], below: Sequence[str], stated: Mapping[str, str]) -> None:
        repeats, self.columns = Counter(map(key, headings)), list[Column]()
        for at, heading in enumerate(headings):
            label = heading if heading and repeats[key(heading)] == 1 else f"{heading}#{at + 1}"
            self.columns.append(Column(at, label, *meaning(stated.get(key(label), heading))))
        self._read_tags()
        self.known = sum(bool(c.role) and headings[c.at][-1:] not in ("", ":") for c in self.columns)
        self.sides = self._find_sides(below)
        self.ordered = any(map(place_of, self.sides))
        self._find_owners(below)
        shared = len(self.sides) > 1 and any(c.side or c.role in VERDICTS for c in self.having(*EVIDENCE))
        self.by_player = "" in self.sides and not shared  # each side of a game needs a row
        self.sources = self._find_sources()
        self.details = {(column.role, column.side): column for column in self.having("surname", "team")}

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def describe(self) -> str:
        labels = defaultdict(list)
        for column in self.columns:
            sided = column.role in NAMES and len(self.sides) > 1
            role = f"side {[*self.sides].index(column.side) + 1}" if sided else column.role or "ignored"
            labels[role].append(repr(column.label))
        return "Columns: " + "; ".join(f"{role} {', '.join(each)}" for role, each in labels.items()) + "."

    def lack(self) -> str:
        """What keeps these headings from giving results, if anything does."""
        if len(self.sides) < 2 and not self.by_player:
            return "a column for the other side, such as `loser`" if self.sides else "a `player` column"
        if len(self.sides) == 1 and not self.having("game", "date"):
            return "a `game` column, or --transpose if it has a column for each game"
        if not self.sources:
            return "a `score` or `place` column, or a `winner` or `result` column"
        for source in self.sources:
            if source.keys() not in ({""}, self.sides.keys()):
                return f"a column like {source[max(source)].label!r} for every side, or `partner` columns"
        kinds = Counter(" ".join([c.role, *c.tags]) for c in self.having("date", "player", "team", "surname"))
        return next((f"only one `{kind}` column" for kind in kinds if kinds[kind] > 1), "")

    def _read_tags(self) -> None:
        scored = {" ".join(column.tags) for column in self.having(*EVIDENCE, "total")}
        for column in (column for column in self.columns if column.tags):
            first = column.tags[0]
            owners = [" ".join(column.tags), *([] if place_of(first) or first == "opponent" else column.tags)]
            column.side = next((owner for owner in owners if owner in scored), first)
            if any(not (tag in NUMBERS or tag[0].isdigit() or tag in scored) for tag in column.tags):
                column.role = "" if column.role in (*NAMES, "team") else column.role  # `player 1 rating`
            elif not column.role and first in scored:  # `blue 1`, beside `blue score`
                column.role = "player"
        members = {column.side for column in self.having(*NAMES) if not place_of(column.side)}
        for team in self.having("team"):
            if not (team.side in members or (members and not team.side)):
                team.role = "player"

    def _find_sides(self, below: Sequence[str]) -> dict[str, list[Column]]:
        names, unknown = self.having(*NAMES), self.having("", "person")
        seated = [column for column in names if not place_of(column.side)]
        headed = len({c.side for c in names}) < 2 or any(column.label in below for column in unknown)
        if headed and not seated and unknown[1:] and self.having("game", "date", "ignored", "person", *NAMES):
            for column in (seated := unknown):
                column.role, column.side = "person", f"#{column.at}"
        for column in (column for column in names if seated and column not in seated):
            column.role, column.side = {"1th": "winner", "999th": "loser"}.get(column.side, "ignored"), ""
        sides, opposed = defaultdict(list), any(column.side == "opponent" for column in names)
        for column in seated or names:
            column.side = "" if opposed and column.side != "opponent" else column.side
            sides[column.side].append(column)
        return dict(sorted(sides.items(), key=lambda side: NUMBERS.get(side[0], side[0])))

    def _find_owners(self, below: Sequence[str]) -> None:
        """A column that belongs neither to a side nor to the row as a whole is ignored."""
        numbered, unscored = {NUMBERS.get(side, side): side for side in self.sides}, not self.having("score")
        for column in self.having(*EVIDENCE, "total", "team", "surname"):
            if column.side and column.side not in self.sides:
                column.side = numbered.get(NUMBERS.get(column.side, column.side), column.side)
            if column.role == "total":
                column.role = "score" if unscored else "ignored"
            if column.role == "score" and not self.ordered and two_scores("".join(below[column.at :][:1])):
                column.role = "result"
            if column.side not in self.sides and (column.side or column.role not in VERDICTS):
                column.role = "ignored"

    def _find_sources(self) -> list[dict[str, Column]]:
        sources, seen = defaultdict[object, dict[str, Column]](dict), Counter[object]()
        for column in (column for role in EVIDENCE for column in self.having(role)):
            seen[column.role, column.side] += 1
            sources[column.role, seen[column.role, column.side]][column.side] = column
        order = {side: columns[0] for side, columns in self.sides.items() if place_of(side)}
        return [source for source in (*sources.values(), order) if source]
