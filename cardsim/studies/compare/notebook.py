"""Results that show as tables and figures in a notebook."""

from __future__ import annotations

from dataclasses import fields

from cardsim.studies.compare.study import Comparison


class ShownComparison(Comparison):
    def _repr_html_(self) -> str:
        from cardsim.studies.compare.page import notebook_cell

        return notebook_cell(self)


def shown(comparison: Comparison) -> Comparison:
    return ShownComparison(**{part.name: getattr(comparison, part.name) for part in fields(comparison)})
