"""Every built-in measure, by name. It is enough to define one in any module of `definitions/`."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules

from cardsim.measures import definitions
from cardsim.measures.measure import Measure

# The order of users' columns, after the main measures have been put first. Other modules follow these.
_ORDER = (
    *("skill", "fairness", "convergence", "spread", "drama"),
    *("scores", "lead_changes", "clarity", "decision_spread", "endings", "lengths", "gains", "skill_trace"),
)

MEASURES: dict[str, Measure] = {}


def register(measure: Measure) -> None:
    if MEASURES.setdefault(measure.name, measure) is not measure:
        raise ValueError(f"two measures are named {measure.name}")


def _defined() -> Iterator[Measure]:
    for name in dict.fromkeys([*_ORDER, *(module.name for module in iter_modules(definitions.__path__))]):
        module = import_module(f"{definitions.__name__}.{name}")
        yield from (value for value in vars(module).values() if isinstance(value, Measure))


for _measure in sorted(_defined(), key=lambda measure: not measure.is_main):
    register(_measure)

MAIN_MEASURES = tuple(measure for measure in MEASURES.values() if measure.is_main)
