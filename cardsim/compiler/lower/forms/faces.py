"""Expressions that read what is printed on cards."""

from __future__ import annotations

from cardsim.analysis.picks import look_alikes
from cardsim.compiler.lower import names, sequences, shifts
from cardsim.compiler.lower.values import Cards, Listing
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.compiler.storage import Pile
from cardsim.errors import Cause
from cardsim.jit import bits
from cardsim.jit.ir import Value
from cardsim.jit.typed import each
from cardsim.language import tree as t


@lowers(t.Printed)
def printed(writer: Writer, node: t.Printed) -> Value:
    key, card = writer.value(node.key), writer.card(node.card)
    return names.printed(writer.layout, node.key, key, card.number)


@lowers(t.TooDeep)
def too_deep(writer: Writer, node: t.TooDeep) -> Value:
    writer.exits.stop_if(writer.f.constant(1, 1), Cause.OUT_OF_RANGE, node)
    return writer.f.constant(0, 1)


@lowers(t.Distinct)
def distinct(writer: Writer, node: t.Distinct) -> Cards:
    f, cards = writer.f, writer.cards(node.cards)
    alike = f.table(look_alikes(writer.rules), writer.layout.mask_bits)
    present = sequences.support(writer, cards)
    left, kept = f.variable(present), f.variable(writer.mask(0))

    def meet(card: Value) -> None:
        """Keep the card if its kind is still left."""
        kept.set(kept.get() | (left.get() & writer.storage.single(card)))
        left.set(left.get() & ~bits.has(left.get(), card).choose(alike[card], 0))

    if cards.order is None or not writer.facts.order.goes_by_place(node):
        highest = _highest_of_each_kind(writer, present)
        if cards.mask is not None:
            return cards.only(highest)
        left.set(highest)
    assert cards.order is not None
    if isinstance(cards.order, Pile):
        with f.block() as done:
            kept.set(present)
            f.goto_if(bits.count(present) < 2, done)
            kept.set(0)
            with writer.storage.downward(writer.storage.top(cards.order)) as card:
                meet(card)
                f.goto_if(left.get().eq(0), done)
    elif cards.mask is not None:
        with cards.order.each(downward=True) as card:
            meet(card)
    else:  # a card may occur twice, so the mask cannot tell which of its places is meant
        room = sequences.capacity(writer, node)
        result, start = sequences.buffer(writer, node), f.variable(room)
        with cards.order.each(downward=True) as card, f.when(bits.has(left.get(), card)):
            start.add(-1)
            result[start.get()] = card
            meet(card)
        return Cards(kept.get(), Listing(result.at(start.get()), room - start.get()), homes=cards.homes)
    return cards.only(kept.get())


def _highest_of_each_kind(writer: Writer, cards: Value) -> Value:
    if (steps := _steps_down(writer.rules)) is not None:
        shadowed = shifts.forward(cards, steps[0])
        for step in steps:
            shadowed |= shifts.forward(shadowed, step)
        return cards & ~shadowed
    f, alike = writer.f, writer.f.table(look_alikes(writer.rules), writer.layout.mask_bits)
    left, kept = f.variable(cards), f.variable(writer.mask(0))
    with f.forever() as done:
        f.goto_if(left.get().eq(0), done)
        card = bits.highest(left.get())
        kept.set(kept.get() | writer.storage.single(card))
        left.set(left.get() & ~alike[card])
    return kept.get()


@t.once_per_game
def _steps_down(rules: t.Rules) -> list[shifts.Shifts] | None:
    """From each card to the copy of it that is 1, 2, 4 and so on places lower, unless that takes long."""
    kinds = [list(each(mask)) for mask in set(look_alikes(rules))]
    steps = []
    for doubling in range(max(map(len, kinds), default=1).bit_length()):
        pairs = (pair for copies in kinds for pair in zip(copies[2**doubling :], copies, strict=False))
        if (step := shifts.of_pairs(pairs)) is None:
            return None
        steps.append(step)
    return steps if sum(map(len, steps)) <= 2 * shifts.MOST_SHIFTS else None
