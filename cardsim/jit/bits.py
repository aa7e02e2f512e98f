"""Sets of cards as bit masks of one or more 64-bit words."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from cardsim.jit.ir import Array, Value

_EACH_BYTE = 0x0101010101010101
# For each byte and k, the place of the byte's k-th set bit.
_IN_BYTE = [
    ([bit for bit in range(8) if byte >> bit & 1] + [0] * 8)[k] for byte in range(256) for k in range(8)
]


class Only(Value):
    """The number of the only card in a mask, or `if_none`. It keeps the mask, to save making it again."""

    __slots__ = ("mask",)

    def __init__(self, mask: Value, if_none: int | None = None) -> None:
        number = lowest(mask) if if_none is None else mask.eq(0).choose(if_none, lowest(mask))
        super().__init__(mask.f, 64, number.text, number.known)
        self.mask = mask


def words(mask: Value) -> list[Value]:
    return [(mask >> shift).resized(64) for shift in range(0, mask.bits, 64)]


def single(card: Value, bits: int) -> Value:
    """The mask of one card."""
    if isinstance(card, Only) and card.mask.bits == bits:
        return card.mask
    if bits == 64:
        return card.f.constant(1) << card
    # A variable shift of a wide integer goes through memory, which is far slower.
    bit, mask = card.f.constant(1) << (card & 63), card.f.constant(0, bits)
    for word in range(bits // 64):
        mask |= (card >> 6).eq(word).choose(bit, 0).resized(bits) << 64 * word
    return mask


def has(mask: Value, card: Value) -> Value:
    if isinstance(card, Only) or mask.bits == 64:
        return (mask & single(card, mask.bits)).ne(0)
    word, *others = words(mask)
    for number, other in enumerate(others, start=1):
        word = (card >= 64 * number).choose(other, word)
    return (word & mask.f.constant(1) << (card & 63)).ne(0)


def count(mask: Value) -> Value:
    if mask.known is not None:
        return mask.f.constant((mask.known % (1 << mask.bits)).bit_count())
    return mask.f.intrinsic(f"ctpop.i{mask.bits}", mask).resized(64)


def lowest(mask: Value) -> Value:
    """The lowest card of a mask that is not empty."""
    return mask.f.intrinsic(f"cttz.i{mask.bits}", mask, mask.f.constant(0, 1)).resized(64)


def highest(mask: Value) -> Value:
    return mask.bits - 1 - mask.f.intrinsic(f"ctlz.i{mask.bits}", mask, mask.f.constant(0, 1)).resized(64)


def nth(mask: Value, place: Value, width: int = 64) -> Value:
    """The card at this place from the lowest; the mask must have that many.

    It is quicker if only the mask's lowest `width` bits can be set, and those are few.
    """
    if mask.bits == 64 and mask.f.module.has_pdep:
        return Only(deposit(mask.f.constant(1) << place, mask))
    if width <= 8:
        return _nth_in_byte(mask.resized(64), place)
    word, *others = words(mask)
    base, before = mask.f.constant(0), count(word)
    skipped = base
    for number, other in enumerate(others, start=1):
        later = place >= before
        word, base, skipped = (
            later.choose(other, word),
            later.choose(64 * number, base),
            later.choose(before, skipped),
        )
        before += count(other)
    return base + _nth_in_word(word, place - skipped)


def deposit(chosen: Value, mask: Value) -> Value:
    """The cards of the mask whose places from the lowest are the set bits of `chosen`."""
    f = mask.f
    if f.module.has_pdep and mask.bits == 64:
        return f.intrinsic("x86.bmi.pdep.64", chosen, mask)
    result, rest = f.variable(0, mask.bits), f.variable(chosen)
    with each(mask) as card:
        result.set(result.get() | (rest.get() & 1).ne(0).choose(single(card, mask.bits), 0))
        rest.set(rest.get() >> 1)
    return result.get()


@contextmanager
def each(mask: Value, *, downward: bool = False) -> Iterator[Value]:
    f = mask.f
    if not downward and 2 * 64 < mask.bits <= 64 * 64:
        yield from _each_by_word(mask)
        return
    rest = f.variable(mask)
    with f.forever() as end:
        left = rest.get()
        f.goto_if(left.eq(0), end)
        card = highest(left) if downward else lowest(left)
        rest.set(left ^ single(card, mask.bits) if downward else left & (left - 1))
        yield card


def _each_by_word(mask: Value) -> Iterator[Value]:
    """Arithmetic on many words is slow, so they wait in memory, and one more word says which are left."""
    f = mask.f
    rest, filled = Array(f, f.allocate(mask.bits)), f.variable(0)
    for number, word in enumerate(words(mask)):
        rest[number] = word
        filled.set(filled.get() | word.ne(0).resized() << number)
    with f.forever() as end:
        left = filled.get()
        f.goto_if(left.eq(0), end)
        place = lowest(left)
        word = rest[place]
        rest[place] = higher = word & (word - 1)
        filled.set(higher.eq(0).choose(left & (left - 1), left))
        yield place * 64 + lowest(word)


def _nth_in_word(word: Value, place: Value) -> Value:
    if word.f.module.has_pdep:
        return lowest(deposit(word.f.constant(1) << place, word))
    # Running totals of set bits by byte find the right byte, and a table finishes the job.
    sums = word - (word >> 1 & 0x5555555555555555)
    sums = (sums & 0x3333333333333333) + (sums >> 2 & 0x3333333333333333)
    totals = ((sums + (sums >> 4)) & 0x0F0F0F0F0F0F0F0F) * _EACH_BYTE
    unpassed = ~((place * _EACH_BYTE | _EACH_BYTE << 7) - totals) & _EACH_BYTE << 7
    shift = lowest(unpassed) & 56
    within = place - ((totals << 8) >> shift & 255)
    return shift + _nth_in_byte(word >> shift & 255, within)


def _nth_in_byte(byte: Value, place: Value) -> Value:
    return byte.f.table(_IN_BYTE).at(byte * 8)[place]
