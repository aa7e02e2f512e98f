"""Stepping from all the cards of a mask at once to cards that are related to them, such as the next in rank.

Decks are made in rows and columns, so the numbers of related cards differ by only a few amounts. One shift
of the mask serves all the pairs that differ by the same amount.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from cardsim.jit.ir import Value

MOST_SHIFTS = 8  # for one step, beyond which a loop over the cards is quicker
LONGEST_CHAIN = 8

Shifts = dict[int, int]  # for each difference, the mask of the cards that are reached by it


def of_pairs(pairs: Iterable[tuple[int, int]]) -> Shifts | None:
    """Each pair leads from its first card to its second. None if they need too many shifts."""
    shifts: Shifts = {}
    for start, end in pairs:
        shifts[end - start] = shifts.get(end - start, 0) | 1 << end
        if len(shifts) > MOST_SHIFTS:
            return None
    return shifts


def forward(mask: Value, shifts: Mapping[int, Value | int]) -> Value:
    """The cards that those of the mask lead to."""
    reached = mask.f.constant(0, mask.bits)
    for difference, ends in shifts.items():
        reached |= _shifted(mask, difference) & ends
    return reached


def _backward(mask: Value, shifts: Mapping[int, Value | int]) -> Value:
    """The cards that lead to those of the mask."""
    reached = mask.f.constant(0, mask.bits)
    for difference, ends in shifts.items():
        reached |= _shifted(mask & ends, -difference)
    return reached


def in_chains(mask: Value, shifts: Mapping[int, Value | int], length: int) -> Value:
    """The cards of the mask that lie in a chain of so many, each leading to the next, or just beyond one."""
    chained = mask
    for _ in range(length - 1):  # those that begin a chain
        chained = mask & _backward(chained, shifts)
    found = mask.f.variable(chained)
    with mask.f.when(chained.ne(0)):
        for _ in range(length - 1):
            chained |= mask & forward(chained, shifts)
        found.set(chained)
    return found.get()


def _shifted(mask: Value, amount: int) -> Value:
    return mask << amount if amount > 0 else mask >> -amount
