"""What headings say: each column's role, whose it is, and which columns tell who won."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardsim.language.sheets import number
from cardsim.studies.rate.cells import key, two_scores
from cardsim.terminal.findings import quoted

NAMES = ("player", "partner")
SCORES = ("score", "share", "person")
VERDICTS = ("draw", "winner", "loser", "result")  # one cell speaks of all the sides
EVIDENCE = ("draw", "place", "winner", "loser", "result", *SCORES)  # later ones break ties
WINNER, OTHERS, LOSER = "1th", "998th", "999th"  # the tags of places are written alike

# Patterns for a whole heading, and for a word in one. A pattern's first word is the role that it gives.
_WHOLE = """date( ?time| ?played)?|(game|match) ?date( ?time)?|when|played ?(on|at)|time ?stamp
(game|match|round|table|hand|deal|board|rubber|session|event|week|day|season|group) ?(id|no|nr|num|number)?
draw|drawn|tie|tied
person
ignored?|notes?|comments?|remarks?|venue|location|time|id|no|nr|dealer|scorer|host|hands|rounds|games|players
ignored|(no|number) of .*|average|minutes|duration|month|year"""
_WORDS = """total|totals|sum share score|scores|points|pts place|rank|position|pos|finish|placing|placement
result|outcome surname partner|partners|teammate player|players|entrant|member|competitor|p
team|side|pair|partnership"""
_FILLER = "|".join([*_WORDS.split(), "name|s|who|for|my|your|full|final|finishing|game|match"])
_SYNONYMS = {  # applied in this order
    "(home|away|white|black|player|team|score|final|winner|loser)(name|player|score|team|[ab])": r"\1 \2",
    "(last|family) ?name": "surname",
    "(first|given|fore) ?name": "name",
    r"(\d+) (st|nd|rd|th)": r"\1th",
    **{word: f"{n}th" for n, word in enumerate(("first", "second", "third", "fourth", "fifth", "sixth"), 1)},
    r"(\d+)th (player|team)": r"\2 \1",
    "winners?|winning|won by|won|win": WINNER,
    "runners? up": "2th",
    "^others$": OTHERS,
    "losers?|losing|who lost|last place": LOSER,
    r"(\d+th) (place|position)$": r"\1",
    "opponents|opp|against|their": "opponent",
    "(n) (s)|(e) (w)": r"\1\2\3\4",
    r"(.+) ((team|side|pair) \w+)": r"\2 \1",
}
_COMPASS = {"north": "ns", "south": "ns", "east": "ew", "west": "ew"}
_NUMBERS = {"": "1", "one": "1", "home": "1", "white": "1", **dict(zip("abcdefgh", "12345678", strict=True))}
_NUMBERS |= {"opponent": "2", "two": "2", "away": "2", "black": "2"}


def meaning(heading: str) -> tuple[str, list[str]]:
    """A role, such as `score`, or nothing; and tags that say whose it is, such as `2`."""
    text = key(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=.)[(\[][^)\]\d]{2,}[)\]]", " ", heading[:100]))
    text = " ".join(re.findall(r"\d+|[^\W\d_]+", text))
    if whole := next((pattern for pattern in _WHOLE.splitlines() if re.fullmatch(pattern, text)), ""):
        return re.findall(r"\w+", whole)[0], []
    for old, new in _SYNONYMS.items():
        text = re.sub(rf"\b(?:{old})\b", new, text)
    role = next((words.split("|")[0] for words in _WORDS.split() if re.search(rf"\b({words})\b", text)), "")
    role = role or "player" * bool(re.search(r"\b(name|\d+th|home|away|white|black|opponent)\b", text))
    return role, [word for word in text.split() if not re.fullmatch(_FILLER, word)]


def place_of(tag: str) -> int:
    """The place that a heading such as `2nd` or `loser` gives its side, or 0."""
    return int(match[1]) if (match := re.match(r"(\d+)th", tag)) else 0


@dataclass(eq=False)
class Column:
    at: int
    label: str  # the heading, with the column's number if it is blank or repeated
    first: str  # the cell below
    role: str
    tags: list[str]
    side: str = ""  # empty for the row as a whole, or for the player whose row it is

    def stated(self, meaning: str) -> str:
        return quoted(["--column", f"{self.label}={meaning}"])


class Layout:
    """`sides` has each side's columns of names. A source gives a result, from a column for each side."""

    def __init__(self, headings: Sequence[str], below: Sequence[str], stated: Mapping[str, str]) -> None:
        repeats, self.columns, owner = Counter(map(key, headings)), list[Column](), list[str]()
        for at, heading in enumerate(headings):
            label = heading if heading and repeats[key(heading)] == 1 else f"{heading}#{at + 1}"
            role, tags = meaning(stated.get(key(label), "player" if key(heading) == "person" else heading))
            if label != heading and not tags and role in (*NAMES, "score", "place"):
                tags = [f"{at}."] if role == "player" else owner  # as in Name, Score, Name, Score
            owner = tags if role == "player" else owner
            self.columns.append(Column(at, label, "".join(below[at : at + 1]), role, tags))
        self._read_tags()
        self.known = sum(bool(c.role) and not c.label.endswith(":") for c in self.columns)
        self.sides = self._find_sides()
        self.ordered = any(map(place_of, self.sides))
        self.sources = self._find_sources()
        shared = len(self.sides) > 1 and any(c.side or c.role in VERDICTS for c in self.having(*EVIDENCE))
        self.by_player = "" in self.sides and not shared  # each side of a game needs a row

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
            return "a `loser` or `others` column" if self.ordered else "a `player` column for each side"
        if len(self.sides) == 1 and not self.having("game", "date"):
            return "a `game` column, or --transpose if it has a column for each game"
        if not self.sources:
            return "a `score` or `place` column, or a `winner` or `result` column"
        if partial := [source for source in self.sources if source.keys() not in ({""}, self.sides.keys())]:
            return f"a column like {partial[0][max(partial[0])].label!r} for every side, or `partner` columns"
        single = [c for c in self.having("date", "player", "team", "surname") if c.side != OTHERS]
        twins = set(single) - set({(column.role, *column.tags): column for column in single}.values())
        return next((f"only one column like {c.label!r}, or a `partner`" for c in single if c in twins), "")

    def _read_tags(self) -> None:
        scored = {" ".join(column.tags) for column in self.having(*EVIDENCE, "total")}
        for column in (column for column in self.columns if column.tags):
            whole, first = " ".join(column.tags), column.tags[0]
            owners = [_COMPASS.get(t, t) for t in column.tags if not place_of(first) and first != "opponent"]
            column.side = next((owner for owner in (whole, *owners) if owner in scored), first)
            if not column.role and column.side in scored and number(column.first, ".") is None:
                column.role = "player"  # `blue 1`, beside `blue score`
            elif any(not (tag in _NUMBERS or tag[0].isdigit() or tag in scored) for tag in column.tags):
                column.role = "" if column.role in (*NAMES, "team") else column.role  # `player 1 rating`
        members = {column.side for column in self.having(*NAMES) if not place_of(column.side)}
        for team in self.having("team"):
            team.role = "team" if team.side in members or (members and not team.side) else "player"

    def _find_sides(self) -> dict[str, list[Column]]:
        names, people = self.having(*NAMES), [c for c in self.having("", "person") if c.tags or c.role]
        seated, placed = [c for c in names if not place_of(c.side)], [c for c in names if place_of(c.side)]
        headed = len({c.side for c in names}) < 2 or {c.label for c in people} & {c.first for c in names}
        if headed and not seated and people[1:] and any(c.role or not c.tags for c in self.columns):
            for column in (seated := people):
                column.role, column.side = "person", f"#{column.at}"
        for column in placed if seated and all(c.tags in ([WINNER], [LOSER]) for c in placed) else ():
            column.role, column.side = "winner" if column.side == WINNER else "loser", ""
        sides = defaultdict(list)
        for column in self.having(*NAMES, "person"):
            if column in seated and any(other.side for other in placed):  # the finishing order says more
                column.role, column.side = "player", OTHERS
            elif column.side != "opponent" and any(other.side == "opponent" for other in names):
                column.side = ""
            sides[column.side].append(column)
        return dict(sorted(sides.items(), key=lambda side: _NUMBERS.get(side[0], side[0]).zfill(6)))

    def _find_sources(self) -> list[dict[str, Column]]:
        numbered, unscored = {_NUMBERS.get(side, side): side for side in self.sides}, not self.having("score")
        for column in self.having(*EVIDENCE, "total", "team", "surname"):
            if column.side and column.side not in self.sides:
                column.side = numbered.get(_NUMBERS.get(column.side, column.side), column.side)
            if column.role == "total":
                column.role = "score" if unscored else "ignored"
            if column.role == "score" and not self.ordered and two_scores(column.first):
                column.role = "result"
            if column.side not in self.sides and (column.side or column.role not in VERDICTS):
                column.role = "ignored"  # neither a side's nor the whole row's
        sources, seen = defaultdict[object, dict[str, Column]](dict), Counter[object]()
        for column in (column for role in EVIDENCE for column in self.having(role)):
            seen[column.role, column.side] += 1
            sources[column.role, seen[column.role, column.side]][column.side] = column
        order = {side: columns[0] for side, columns in self.sides.items() if place_of(side)}
        return [source for source in (*sources.values(), order) if source]
