"""A decision as an environment puts it to an agent: an observation, a mask and numbered actions."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.engine.snapshot import Snapshot
from cardsim.errors import UsageError
from cardsim.spaces.menu import ILLEGAL, UNFINISHED
from cardsim.spaces.presenter import Ask, Presenter, Spaces

_MASK, _OBSERVE, _OBSERVE_STOPPED, _TAKE, _SPELL = map(int, Ask)  # far quicker than the members


class Prompt(NamedTuple):
    """The last two are those of a `Menu`, and tell how far an option of several actions has got."""

    snapshot: Snapshot
    spaces: Spaces
    example: int = 0
    depth: int = 0

    def observe(self, seat: int) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """The seat's observation, and its mask."""
        snapshot, blueprint, beliefs = self.snapshot, self.spaces.blueprint, {}
        is_stopped = bool(blueprint.memory and snapshot.halt)
        if blueprint.memory and not is_stopped:
            whose = [seat, snapshot.rules.seats] if blueprint.needs_onlooker else [seat]
            beliefs = {one: snapshot.belief(one, blueprint.memory) for one in whose}
        presenter, _ = self._ask(_OBSERVE_STOPPED if is_stopped else _OBSERVE, seat, beliefs)
        return presenter.vector.copy(), presenter.mask.copy()

    def mask(self, seat: int) -> NDArray[np.bool_]:
        return self._ask(_MASK, seat, {})[0].mask.copy()

    def legal(self) -> list[int]:
        return self._ask(_MASK, self.snapshot.seat, {})[0].mask.nonzero()[0].tolist()

    def spelling(self, option: int) -> tuple[int, ...]:
        presenter, length = self._ask(_SPELL, option, {})
        return tuple(presenter.menu.spelling[:length])

    def begun(self) -> tuple[int, ...]:
        return self.spelling(self.example)[: self.depth] if self.depth else ()

    def after(self, action: Any) -> Prompt | int:
        """The index of the option, once only one is left."""
        if type(action) is not int and np.ndim(action) == 0 and action in range(self.spaces.actions.count):
            action = int(action)
        if type(action) is int and 0 <= action < self.spaces.actions.count:
            presenter, option = self._ask(_TAKE, action, {})
            if option == UNFINISHED:
                return Prompt(self.snapshot, self.spaces, presenter.asked[2], presenter.asked[3])
            if option != ILLEGAL:
                return option
        raise UsageError(f"action {action!r} is not legal here; the legal ones are {self.legal()}")

    def _ask(self, ask: int, number: int, beliefs: dict[int, Any]) -> tuple[Presenter, int]:
        presenter, answer = self.snapshot.presenter(self.spaces, beliefs)
        asked = presenter.asked
        asked[0], asked[1], asked[2], asked[3] = ask, number, self.example, self.depth
        return presenter, answer()
