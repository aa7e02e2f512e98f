"""What one heading says: a role, such as `score`, and tags that say whose it is, such as `team 2`."""

from __future__ import annotations

import re
import unicodedata

_WHOLE = {
    "date": "((game|match) ?)?date( ?time| ?played)?|when|played ?(on|at)|time ?stamp",
    "game": "(game|match|round|table|hand|deal|board|rubber|session|event|week|day) ?(id|no|nr|num|number)?",
    "draw": "draw|drawn|tie|tied",
    "person": "person",
    "ignored": "|ignore|notes?|comments?|remarks?|venue|location|time|id|no|nr|dealer|scorer|host"
    "|hands|rounds|games|players|average|minutes|duration",
}
_ROLES = {  # the first that a heading holds is its role
    "total": "totals?|sum",
    "share": "share",
    "score": "scores?|points|pts",
    "place": "place|rank|position|pos|finish|placing|placement",
    "result": "result|outcome",
    "surname": "surname",
    "partner": "partners?|teammate",
    "player": "players?|entrant|member|competitor|p",
    "team": "team|side|pair|partnership",
}
_FILLER = "|".join([*_ROLES.values(), "name|s|for|my|full|final|finishing|game|match"])
_SYNONYMS = {  # in this order; places are written 1th, 2th and so on, and the loser's is past them all
    "(home|away|white|black|player|team|score|final|winner|loser)(name|player|score|team|[ab])": r"\1 \2",
    "(last|family) ?name": "surname",
    "(first|given|fore) ?name": "name",
    r"(\d+) (st|nd|rd|th)": r"\1th",
    **{word: f"{at}th" for at, word in enumerate(("first", "second", "third", "fourth", "fifth"), 1)},
    r"(\d+)th (player|team)": r"\2 \1",
    "winners?|winning|won by|won|win": "1th",
    "runners? up": "2th",
    "losers?|losing|last place": "999th",
    r"(\d+th) (place|position)$": r"\1",
    "opponents|opp|against": "opponent",
    r"(.+) ((team|side|pair) \w+)": r"\2 \1",
}
NUMBERS = {
    **{letter: str(number) for number, letter in enumerate("abcdefgh", 1)},
    **dict.fromkeys(("", "one", "home", "white"), "1"),
    **dict.fromkeys(("two", "away", "black", "opponent"), "2"),
}


def meaning(heading: str) -> tuple[str, list[str]]:
    """The role is empty for a heading that says nothing known."""
    text = re.sub(r"(?<=.)[(\[][^)\]\d]{2,}[)\]]", "", unicodedata.normalize("NFKC", heading[:100]))
    text = " ".join(re.findall(r"\d+|[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", text).casefold()))
    if role := next((role for role, pattern in _WHOLE.items() if re.fullmatch(pattern, text)), ""):
        return role, []
    for old, new in _SYNONYMS.items():
        text = re.sub(rf"\b(?:{old})\b", new, text)
    role = next((role for role, pattern in _ROLES.items() if re.search(rf"\b({pattern})\b", text)), "")
    if not role and re.search(r"\b(name|\d+th|home|away|white|black|opponent)\b", text):
        role = "player"
    return role, [word for word in text.split() if not re.fullmatch(_FILLER, word)]


def place_of(tag: str) -> int:
    """The place that a heading such as `2nd` or `loser` gives its side, or 0."""
    return int(match[1]) if (match := re.match(r"(\d+)th", tag)) else 0
