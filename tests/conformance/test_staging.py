"""Splitting statements at their decisions changes nothing else.

The oracle is the same game without those decisions, in which staging has nothing to keep.
"""

from contextlib import suppress

import pytest
from support.agreement import TooSlow, effort, rules_of
from support.enumeration import step
from support.generator import generate
from support.lists import flat, read_lists
from support.order_oracle import FixedChance, with_every_order_read

from cardsim.analysis import analyse
from cardsim.core.state import GameState
from cardsim.interpreter.stop import Stop
from cardsim.language.staging.splitting import Splitter


def forced(item, *, is_decision):
    """Each `ask` and the like becomes its first option, which never forks: as a decision, or an action."""
    if isinstance(item, str):
        return item
    if item[:1] in (["ask"], ["offer"], ["together"]):
        option = forced(item[2][0], is_decision=is_decision)
        return ["choice", [option]] if is_decision else option
    return [forced(part, is_decision=is_decision) for part in item]


def course(seed, *, is_decision):
    """The table at each real decision, and then the scores."""
    text = flat(forced(read_lists(generate(seed)), is_decision=is_decision))
    rules = with_every_order_read(rules_of(f";; limits: pile_index=5 members=1000\n{text}"))
    names, state, key = analyse(rules).piles.names, GameState(), None
    with effort(20_000):
        for number in range(12):
            keys = [key]
            while len(keys) == 1:
                state, keys, scores = step(rules, state, keys[0], FixedChance())
                keys = keys or []
            piles = {names[pile]: cards for pile, cards in state.piles.items() if cards}
            yield piles, state.cells, len(keys), scores
            if not keys:
                return
            key = keys[(seed + number * 7) % len(keys)]


def compared(seed):
    """As far as both go. An option's fault comes when it is listed, and so earlier without the decision."""
    courses = [], []
    for found, is_decision in zip(courses, (False, True), strict=True):
        with suppress(Stop, TooSlow):
            found.extend(course(seed, is_decision=is_decision))
    return list(zip(*courses, strict=False))


def test_forced_decisions_change_nothing():
    pairs = {seed: compared(seed) for seed in [*range(2, 45, 3), 77, 134]}
    for seed, found in pairs.items():
        assert all(plain == staged for plain, staged in found), f"seed {seed}"
    assert sum(map(len, pairs.values())) > 60


def test_the_oracle_notices_a_wrong_split(monkeypatch):
    monkeypatch.setattr(Splitter, "_unless_paused", lambda self, statement: statement)
    with pytest.raises(AssertionError):
        test_forced_decisions_change_nothing()
