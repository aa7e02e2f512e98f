"""Putting aside the parts of a game that a trial will write, and putting them back."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from cardsim.analysis.effects import Resource
from cardsim.analysis.places import Place
from cardsim.compiler.layout import Shape, cell_field
from cardsim.compiler.lower.writer import Writer
from cardsim.compiler.storage import Pile
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t


def saved(writer: Writer, resources: frozenset[Resource]) -> Callable[[], None]:
    """Put these parts of the game aside, and give the function that puts them back."""
    variables = [writer.chance] * ("chance" in resources)
    # A view left over from a finished scope is never read again, so restoring it is harmless.
    variables += [part for view in writer.variables.views(resources) for part in view.parts]
    values = [variable.get() for variable in variables]
    copies = [(array, length, _copy(writer, array, length)) for array, length in _spans(writer, resources)]

    def restore() -> None:
        for array, length, copy in copies:
            if isinstance(copy, Array):
                array.viewed(array.bits).copy_from(copy, length)
            else:
                for index, value in enumerate(copy):
                    array[index] = value
        for variable, value in zip(variables, values, strict=True):
            variable.set(value)

    return restore


def _copy(writer: Writer, array: Array, length: int) -> Array | list[Value]:
    """In registers if it is short, and otherwise in the scratch space."""
    if length * array.bits <= 512 and length <= 8:
        return [array[index] for index in range(length)]
    copy = writer.buffer(length, array.bits).viewed(array.bits)
    copy.copy_from(array, length)
    return copy


def _spans(writer: Writer, resources: frozenset[Resource]) -> Iterator[tuple[Array, int]]:
    layout, storage, piles = writer.layout, writer.storage, writer.facts.piles
    registers = {one for one in resources if isinstance(one, str) and one != "chance"}
    fields = {one if one == "tracked" else writer.turns.field(one) for one in registers}
    fields |= {layout.slot_field(slot) for slot in resources if isinstance(slot, t.Slot)}
    for place in sorted(resource for resource in resources if isinstance(resource, Place)):
        if place in layout.cell_families:
            cell = cell_field(layout.cell_families[place])
            fields |= {name for name in layout.fields if name.split(" ")[0] == cell}
            continue
        numbers, shape = piles.numbers(place), layout.shape(place)
        if shape is Shape.MEMORY:
            references, sizes = storage.memory(Pile(writer.f.constant(numbers.start), piles.families[place]))
            yield sizes, len(numbers)
            yield references, len(numbers) * writer.facts.bounds.memory_size
            continue
        yield storage.masks(piles.families[place]).at(numbers.start), len(numbers)
        fields |= {"below", "above"} & set(layout.fields) if shape is not Shape.SET else set()
    for name in sorted(fields):
        yield storage.field(name), layout.fields[name].length
