"""The form `cover`. Rules tend to ask for the melds of one hand many times, so the answer is kept."""

from __future__ import annotations

from hashlib import blake2b

from cardsim.compiler.layout import cell_field
from cardsim.compiler.lower import covering, sequences
from cardsim.compiler.lower.forms.groups import each_group
from cardsim.compiler.lower.values import Cards, Counted, Members
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t


@lowers(t.Cover)
def cover(writer: Writer, node: t.Cover, lasting: bool) -> Members:
    cards = writer.unsorted(node.cards)
    within = sequences.support(writer, cards)
    best, count = (
        _by_call(writer, node, within) if _is_of_melds(writer, node) else _search(writer, node, within)
    )
    return Counted(count, lambda place: Cards(best[place], homes=cards.homes))


def _search(writer: Writer, node: t.Cover, within: Value) -> tuple[Array, Value]:
    points = writer.points(node.points)
    search = covering.Search(writer, sum(map(writer.facts.bounds.size, node.groups)))
    for groups in node.groups:
        each_group(writer, groups, lambda group: search.offer(sequences.support(writer, group), within))
    return search.run(points.total, lambda steps: writer.loops.pay(node, lambda: steps))


def _is_of_melds(writer: Writer, node: t.Cover) -> bool:
    """Whether the answer depends only on a mask of cards, and on the versions of some constant maps."""

    def is_meld(groups: t.Expr) -> bool:
        return (
            isinstance(groups, t.Tuples | t.Runs)
            and isinstance(groups.count if isinstance(groups, t.Tuples) else groups.length, t.Number)
            and t.outline(groups.cards) == t.outline(node.cards)
            and groups.cards not in writer.facts.order.cards
        )

    def is_constant(cell: t.Cell) -> bool:
        is_fixed = cell.owner is None and isinstance(cell.key, t.Name)
        return is_fixed and not writer.layout.maps[writer.layout.family(cell)].values

    is_mask = writer.facts.provenance.is_distinct(node.cards) and writer.hazards.is_total(node.cards)
    return is_mask and all(map(is_meld, node.groups)) and all(map(is_constant, _maps(node)))


def _melds(node: t.Cover) -> list[t.Tuples | t.Runs]:
    return [groups for groups in node.groups if isinstance(groups, t.Tuples | t.Runs)]


def _maps(node: t.Cover) -> list[t.Cell]:
    return [node.points, *(meld.points for meld in _melds(node))]


def _by_call(writer: Writer, node: t.Cover, within: Value) -> tuple[Array, Value]:
    """The copies of a named rule share one function, if their steps, limits and faults are alike."""
    bounds = writer.facts.bounds
    traits = [
        (one.position.packed, writer.facts.steps.price(one), bounds.size(one), bounds.size(one.cards))
        for one in (node, *_melds(node))
    ]
    written = [
        t.outline(part) for one in (node, *_melds(node)) for part in t.parts(one) if _is_setting(one, part)
    ]
    name = f"cover_{blake2b(repr((traits, written)).encode(), digest_size=16).hexdigest()}"
    if name not in writer.f.module.functions:
        _write_function(writer, name, node)
    writer.storage.write_back(cell_field(writer.layout.family(cell)) for cell in _maps(node))
    best, count = writer.buffer(writer.layout.deck, writer.layout.mask_bits), writer.buffer(1)
    scratch = writer.f.array("scratch")
    left = writer.f.call(
        name, writer.storage.state, writer.frame, scratch, best, count, within, writer.steps.get()
    )
    writer.exits.pass_on(left)
    writer.steps.set(left)
    return best, count[0]


def _is_setting(of: t.Cover | t.Tuples | t.Runs, part: object) -> bool:
    """Whether it is a field other than the cards, which are passed, and the groups."""
    return part is not of.cards and not isinstance(part, tuple)


def _write_function(caller: Writer, name: str, node: t.Cover) -> None:
    """It gives the steps that are left, or a stop code."""
    layout, pointers = caller.layout, ("*state", "*frame", "*scratch", "*best", "*count")
    f = caller.f.module.function(
        name, *pointers, "cards", "steps", attributes="noinline", widths={"cards": layout.mask_bits}
    )
    writer, cards, steps = Writer(f, layout), f.number("cards"), f.number("steps")
    writer.given.update((meld.cards, Cards(cards)) for meld in _melds(node))
    key = [cards, *map(writer.value, _maps(node))]
    # The scratch space starts as zeros, which is the right answer for no cards.
    last_key = [writer.buffer(1, part.bits) for part in key]
    last_best = writer.buffer(layout.deck, layout.mask_bits)
    last_count, last_cost = writer.buffer(1), writer.buffer(1)
    is_known = last_cost[0] <= steps
    for last, part in zip(last_key, key, strict=True):
        is_known &= last[0].eq(part)
    with f.when(~is_known):
        writer.steps.set(steps)
        best, last_count[0] = _search(writer, node, cards)
        with f.loop(last_count[0]) as place:
            last_best[place] = best[place]
        last_cost[0] = steps - writer.steps.get()
        for last, part in zip(last_key, key, strict=True):
            last[0] = part
    f.array("count")[0] = last_count[0]
    with f.loop(last_count[0]) as place:
        f.array("best", layout.mask_bits)[place] = last_best[place]
    f.give(steps - last_cost[0])
    writer.exits.finish(lambda: None)
