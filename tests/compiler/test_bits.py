"""Operations on masks against Python's integers, with and without pdep, for narrow and wide decks."""

from functools import cache, reduce

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardsim.jit import bits
from cardsim.jit.ir import Module
from cardsim.jit.machine import Library, host, machine_code


def digest_of_each(mask, _):
    digest = mask.f.variable(0)
    with bits.each(mask) as card:
        digest.set((digest.get() * 31 + card + 1) & 0xFFFFFF)
    return digest.get()


@cache
def library(width, has_pdep):
    module = Module(has_pdep=has_pdep)
    operations = {
        "nth": bits.nth,
        "narrow": lambda mask, place: bits.nth(mask & 255, place, 8),
        "only": lambda mask, place: bits.lowest(bits.single(bits.nth(mask, place), width)),
        "each": digest_of_each,
        "has": lambda mask, card: bits.has(mask, card).resized(),
        "lowest": lambda mask, _: bits.lowest(mask),
        "highest": lambda mask, _: bits.highest(mask),
        "deposit": lambda mask, chosen: bits.highest(bits.deposit(chosen, mask)),
    }
    for name, operation in operations.items():
        f = module.function(name, "*mask", "number")
        f.give(operation(f.array("mask", width)[0], f.number("number")))
    return Library(machine_code(str(module), host()), host())


@pytest.mark.parametrize("width", [64, 192])
@pytest.mark.parametrize("has_pdep", sorted({False, host().has_pdep}))
@settings(derandomize=True, max_examples=60, deadline=None)
@given(data=st.data())
def test_operations_on_a_mask(width, has_pdep, data):
    cards = sorted(data.draw(st.sets(st.integers(0, width - 1), min_size=1)))
    mask = np.frombuffer(sum(1 << card for card in cards).to_bytes(width // 8, "little"), np.uint8)

    def call(name, number=0):
        return library(width, has_pdep).call(name, mask.ctypes.data, number)

    assert [call("nth", place) for place in range(len(cards))] == cards
    assert [call("only", place) for place in range(len(cards))] == cards
    low = [card for card in cards if card < 8]
    assert [call("narrow", place) for place in range(len(low))] == low
    assert call("each") == reduce(lambda digest, card: (digest * 31 + card + 1) & 0xFFFFFF, cards, 0)
    assert [card for card in range(width) if call("has", card)] == cards
    assert (call("lowest"), call("highest")) == (cards[0], cards[-1])
    chosen = data.draw(st.integers(1, 2 ** min(len(cards), 20) - 1))
    assert call("deposit", chosen) == cards[chosen.bit_length() - 1]
