"""What the columns of a table of results are, from their headings."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto

_PLAYER = "player|name|playername|entrant|member|competitor"
_SCORE = "scores?|points|pts|finalscore|totalscore|totalpoints"
_PLACE = "place|rank|position|pos|finish|placing|placement"
_ROLES = {
    "date": "(game|match)?date(time|played)?|when|played(on|at)|timestamp",
    "game": "(game|match|round|table|hand|deal|board|rubber|session|event|week|day)(id|no|nr|num|number)?",
    "player": _PLAYER,
    "score": _SCORE,
    "place": _PLACE,
    "result": "result|outcome",
    "team": "team|side|pair|partnership",
    "winner": "(winner|wonby)(name)?",
    "loser": "loser(name)?",
    "draw": "draw|drawn|tie|tied",
    "remark": "notes?|comments?|remarks?|total|sum|venue|location|time|id|no|nr",
}
# A row that holds a whole game tells its players apart by a tag, as in `player 2`, `score B` or `away score`.
_TAG = "(?:player|team|p)?([0-9]{1,3}|[a-h]|one|two|home|away|white|black|opponent)"
_TAGGED = {
    "player": f"(?:{_PLAYER}|team|p){_TAG}(?:name)?|(home|away|white|black|opponent)(?:{_PLAYER}|team)?",
    "score": f"(?:{_SCORE}){_TAG}|{_TAG}(?:{_SCORE})",
    "place": f"(?:{_PLACE}){_TAG}|{_TAG}(?:{_PLACE})",
}
_TAG_NUMBERS = {
    **{letter: number for number, letter in enumerate("abcdefgh", 1)},
    **dict.fromkeys(("one", "home", "white"), 1),
    **dict.fromkeys(("two", "away", "black", "opponent"), 2),
}


class Layout(Enum):
    ROW_PER_PLAYER = auto()
    ROW_PER_GAME = auto()
    WINNER_AND_LOSER = auto()
    COLUMN_PER_PLAYER = auto()


class Headings:
    """Column numbers by role."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = cells
        self.roles: dict[str, list[int]] = defaultdict(list)
        self.tagged: dict[str, dict[int, int]] = {role: {} for role in _TAGGED}
        self.others: list[int] = []
        self.repeated: list[int] = []  # columns whose role an earlier one has
        for column, cell in enumerate(cells):
            self._add(column, _word(cell))
        if "opponent" in (_word(cells[column]) for column in self.tagged["player"].values()):
            for role, columns in self.tagged.items():
                if self.roles[role] and (role == "player" or columns):
                    columns.setdefault(1, self.roles[role][0])

    def column(self, role: str) -> int | None:
        return self.roles[role][0] if self.roles[role] else None

    @property
    def layout(self) -> Layout | None:
        def has(*roles: str) -> bool:
            return any(self.roles[role] for role in roles)

        if len(players := self.tagged["player"]) > 1:
            ranked = any(self.tagged[role].keys() == players.keys() for role in ("score", "place"))
            if ranked or has("winner") or (has("result", "score") and len(players) == 2):
                return Layout.ROW_PER_GAME
        if has("winner") and has("loser"):
            return Layout.WINNER_AND_LOSER
        if has("player") and has("score", "place", "result") and has("game", "date"):
            return Layout.ROW_PER_PLAYER
        if not players and not has("player", "score", "place", "result", "team", "loser"):
            return Layout.COLUMN_PER_PLAYER if has("game", "date") and len(self.others) > 1 else None
        return None

    def lack(self) -> str | None:
        """What keeps these headings from being a layout, if they look like the start of one."""
        if len(self.tagged["player"]) > 1:
            return "a score or a place for each player, or a `winner` or `result` column"
        if self.roles["winner"] or self.roles["loser"]:
            return "a `loser` column" if self.roles["winner"] else "a `winner` column"
        outcome = any(self.roles[role] for role in ("score", "place", "result"))
        if self.roles["player"]:
            return "a `game` column, to say who played together" if outcome else "a `score` or `place` column"
        return "a `player` column" if outcome else None

    def _add(self, column: int, word: str) -> None:
        for role, pattern in _ROLES.items():
            if re.fullmatch(pattern, word):
                if self.roles[role] and role not in ("game", "remark"):
                    self.repeated.append(column)
                self.roles[role].append(column)
                return
        for role, pattern in _TAGGED.items():
            if match := re.fullmatch(pattern, word):
                tag = next(filter(None, match.groups()))
                if self.tagged[role].setdefault(_TAG_NUMBERS.get(tag) or int(tag), column) != column:
                    self.repeated.append(column)
                return
        if self.cells[column] and self.cells[column] != "#":
            self.others.append(column)


def _word(heading: str) -> str:
    """Without case, spaces, punctuation or a remark in brackets."""
    plain = re.sub(r"(?<=.)[(\[][^)\]]{2,}[)\]]", "", unicodedata.normalize("NFKC", heading).casefold())
    return re.sub(r"[\W_]", "", plain)
