"""The steps from a file to checked rules."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from cardsim.language import outline
from cardsim.language.checker import check_game
from cardsim.language.checker.constants import named_settings
from cardsim.language.checker.seating import requested_seats
from cardsim.language.decoding import read_source, text_source
from cardsim.language.errors import Source
from cardsim.language.files import find_game
from cardsim.language.findings import Findings
from cardsim.language.limits import Limits
from cardsim.language.syntax import nest, tokenise
from cardsim.language.tree import Rules

_FRAMES_PER_PARENTHESIS = 8


def read_rules(
    game: str | os.PathLike[str],
    *,
    seats: int | None = None,
    settings: Mapping[str, object] | None = None,
    limits: Limits | Mapping[str, int] | None = None,
) -> Rules:
    """Read and check a rules file, given by its path or by a bundled game's name.

    `seats` changes the number of players, and `settings` the values of declared constants. Raises
    RulesError for mistakes in the file, and UsageError for a wrong argument.
    """
    limits = Limits.of(limits)
    return _checked(read_source(find_game(game), limits), seats, settings, limits)


def parse_rules(
    text: str,
    path: str = "<rules>",
    *,
    seats: int | None = None,
    settings: Mapping[str, object] | None = None,
    limits: Limits | Mapping[str, int] | None = None,
) -> Rules:
    """Like `read_rules`, for rules that are already text. `path` names them in messages."""
    limits = Limits.of(limits)
    return _checked(text_source(text, path, limits), seats, settings, limits)


def _checked(
    source: Source, seats: int | None, settings: Mapping[str, object] | None, limits: Limits
) -> Rules:
    seats = None if seats is None else requested_seats(seats, limits)
    findings = Findings(source)
    game, rest = outline.split_after_game(tokenise(source.text))
    tokens = outline.without_strays(game, findings)
    outline.check_outline(tokens, findings, limits)
    with _room_to_recurse(limits):
        if not outline.is_balanced(tokens):
            findings.error(tokens[0].position, "the parentheses are not balanced")
            raise findings.failure()
        rules = check_game(nest(tokens), findings, limits, seats, named_settings(settings))
        if rest:
            findings.warn(rest[0].position, "this comes after the end of the game, and is ignored; remove it")
    return replace(rules, warnings=findings.in_order())


@contextmanager
def _room_to_recurse(limits: Limits) -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(before + _FRAMES_PER_PARENTHESIS * limits.nesting)
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
