"""Every built-in measure, by name. It is enough to define one in any module of `definitions/`."""

from __future__ import annotations

from importlib import import_module
from pkgutil import iter_modules

from cardsim.measures import definitions
from cardsim.measures.measure import Measure

# The order of users' columns, after the main measures have been put first. Other modules follow these.
_ORDER = (
    *("skill", "fairness", "convergence", "spread", "drama"),
    *("scores", "lead_changes", "clarity", "decision_spread", "endings", "lengths", "gains", "skill_trace"),
    *("experts", "table", "runaway"),
)


def defined_measures() -> dict[str, Measure]:
    found: dict[str, Measure] = {}
    for name in dict.fromkeys([*_ORDER, *(module.name for module in iter_modules(definitions.__path__))]):
        for value in vars(import_module(f"{definitions.__name__}.{name}")).values():
            if isinstance(value, Measure) and found.setdefault(value.name, value) is not value:
                raise ValueError(f"two measures are named {value.name}")
    return {measure.name: measure for measure in sorted(found.values(), key=lambda one: not one.is_main)}


MEASURES = defined_measures()
MAIN_MEASURES = tuple(measure for measure in MEASURES.values() if measure.is_main)
