"""Putting aside the parts of a game that a trial will write, and putting them back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cardsim.analysis.effects import Resource
from cardsim.analysis.places import Place
from cardsim.compiler.layout import Shape, cell_field
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.turns import Turns
from cardsim.compiler.lower.variables import Variables
from cardsim.compiler.storage import Pile
from cardsim.jit.ir import Array, Value


@dataclass
class Undo(Writer):
    turns: Turns
    variables: Variables

    def saved(self, resources: frozenset[Resource]) -> Callable[[], None]:
        """Put these parts of the game aside, and give the function that puts them back."""
        variables = [self.context.chance] * ("chance" in resources)
        # A view left over from a finished scope is never read again, so restoring it is harmless.
        variables += [part for view in self.variables.views(resources) for part in view.parts]
        values = [variable.get() for variable in variables]
        copies = [(array, length, self._copy(array, length)) for array, length in self._spans(resources)]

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

    def _copy(self, array: Array, length: int) -> Array | list[Value]:
        """In registers if it is short, and otherwise in the scratch space."""
        if length * array.bits <= 512 and length <= 8:
            return [array[index] for index in range(length)]
        copy = self.context.buffer(length, array.bits).viewed(array.bits)
        copy.copy_from(array, length)
        return copy

    def _spans(self, resources: frozenset[Resource]) -> Iterator[tuple[Array, int]]:
        layout, storage, piles = self.layout, self.storage, self.facts.piles
        fields = {self.turns.field(one) for one in resources if isinstance(one, str) and one != "chance"}
        for place in sorted(resource for resource in resources if isinstance(resource, Place)):
            if place in layout.cell_families:
                cell = cell_field(layout.cell_families[place])
                fields |= {name for name in layout.fields if name.split(" ")[0] == cell}
                continue
            numbers, shape = piles.numbers(place), layout.shape(place)
            if shape is Shape.MEMORY:
                references, sizes = storage.memory(
                    Pile(self.f.constant(numbers.start), piles.families[place])
                )
                yield sizes, len(numbers)
                yield references, len(numbers) * self.facts.bounds.memory_size
                continue
            yield storage.masks(piles.families[place]).at(numbers.start), len(numbers)
            fields |= {"below", "above"} & set(layout.fields) if shape is not Shape.SET else set()
        for name in sorted(fields):
            yield storage.field(name), layout.fields[name].length
