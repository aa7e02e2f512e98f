"""The names by which strategies and studies know a game's options."""

from __future__ import annotations

from itertools import count
from typing import NamedTuple

from cardsim.analysis import analyse
from cardsim.language import tree as t

PASS, UNLABELLED = "PASS", "OPTION_"


class Statement(NamedTuple):
    """One statement of a choice. It has several names only if an `if` or a `case` picks among labels."""

    node: t.Stmt
    choice: int
    names: tuple[str, ...]
    is_labelled: bool  # or is a pass


@t.once_per_game
def statements_of(rules: t.Rules) -> list[Statement]:
    """Through all the choices. One without a label is PASS if it only passes, and else OPTION_1 and so on."""
    numbers, found = count(1), []
    for number, choice in enumerate(analyse(rules).places.every(t.Choice)):
        for node in choice.statements:
            actions = [part for part in t.walk(node) if isinstance(part, t.Action)]
            names = _labels(rules, node) or [PASS] * all(isinstance(one, t.Pass) for one in actions)
            known_as = tuple(dict.fromkeys(names)) or (f"{UNLABELLED}{next(numbers)}",)
            found.append(Statement(node, number, known_as, bool(names)))
    return found


def option_names(rules: t.Rules) -> list[str]:
    return list(dict.fromkeys(name for one in statements_of(rules) for name in one.names))


def _labels(rules: t.Rules, node: t.Stmt) -> list[str]:
    if node in rules.labels:
        return [rules.labels[node]]
    return [name for part in t.children(node) if isinstance(part, t.Stmt) for name in _labels(rules, part)]
