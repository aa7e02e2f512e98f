"""From expanded lists to the core tree: forms, names and types.

To add a core form, write a builder with its template (see `templates`) in the module for its subject.
"""

# Importing a module of builders registers its forms.
# ruff: noqa: F401
from cardsim.language.checker import (
    actions,
    branches,
    calls,
    cards,
    company,
    comparing,
    control,
    decisions,
    effects,
    faces,
    numbers,
    sequences,
    shapes,
    storage,
    telling,
)
from cardsim.language.checker.program import check_game

__all__ = ["check_game"]
