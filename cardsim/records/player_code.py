"""A player's entry in a manifest's `player_code`: digests by label, and how two entries differ."""

from __future__ import annotations

from collections.abc import Mapping

PYTHON = "the version of Python"
OPAQUE = "what cannot be compared"
TIME_LIMIT = "the time limit for a move"
FILE = "the file "

_MOST_NAMED = 3


def change_in(name: str, stored: Mapping[str, str], asked: Mapping[str, str]) -> str | None:
    """Why the player that is asked for is not the stored one."""
    if asked and not stored:
        return f"it has no record of the code of {name}, which may have changed"
    if stored and not asked:
        return f"the player {name} there is not the built-in one"
    if stored.get(PYTHON) != asked.get(PYTHON):
        return (
            f"{name} played under Python {stored.get(PYTHON)}, whose code cannot be compared with this one's"
        )
    # A file that only one of them found may be the player's own log, or have a setting's name by chance.
    both = [label for label in asked if label in stored and stored[label] != asked[label]]
    lone = sorted(label for label in stored.keys() ^ asked.keys() if not label.startswith(FILE))
    if not (changed := both + lone):
        return None
    named = ", ".join(changed[:_MOST_NAMED]) + " and more" * (len(changed) > _MOST_NAMED)
    if OPAQUE in asked:
        return f"the player {name} may have changed in {named}: its {asked[OPAQUE]} cannot be compared"
    return f"the player {name} has changed in {named}"
