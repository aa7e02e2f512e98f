"""What a rules file says of itself in its opening comment, and the player counts that it claims there."""

from __future__ import annotations

import re
from typing import NamedTuple

from cardsim.errors import Position
from cardsim.language.findings import Findings

_COMMENT = re.compile(r"(?:[ \t]*(?:;.*)?\n){0,200}")
_COUNTS = re.compile(r"([0-9]{1,4})(?: ?[-–] ?([0-9]{1,4}))?")


class Field(NamedTuple):
    text: str
    position: Position


def header_field(rules: str, name: str) -> Field | None:
    """The line `;; Name: text` of the opening comment."""
    comment = _COMMENT.match(rules)
    for line, text in enumerate(comment[0].split("\n") if comment else (), 1):
        words = text.lstrip("; \t")
        if words.startswith(f"{name}:"):
            return Field(words[len(name) + 1 :].strip(), Position(line, len(text) - len(words) + 1))
    return None


def claimed_seats(players: str) -> list[range] | None:
    """The counts in a text such as `2-5` or `2, 4`; None if it is worded in any other way."""
    parts = [_COUNTS.fullmatch(part.strip()) for part in players.split(",")]
    spans = [range(int(part[1]), int(part[2] or part[1]) + 1) for part in parts if part]
    return spans if len(spans) == len(parts) else None


def warn_of_unclaimed_seats(seats: int, findings: Findings) -> None:
    field = header_field(findings.bundle.main.text, "Players")
    if field and (spans := claimed_seats(field.text)) and not any(seats in span for span in spans):
        findings.warn(
            field.position,
            f"the rules are written for {field.text} player{'s' * (field.text != '1')}, and may not work "
            f"with {seats}; if they do, add {seats} to this line",
        )
