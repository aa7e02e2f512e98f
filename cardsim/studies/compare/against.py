"""`compare` with a baseline."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from cardsim.engine import Game
from cardsim.players import Player
from cardsim.studies.publishing import _published
from cardsim.studies.variants import original

if TYPE_CHECKING:
    from cardsim.studies.compare.baseline import Sweep


def compare_with(
    baseline: Game,
    games: Sequence[Game],
    convention: str,
    player: str | Player | None,
    **running: Any,
) -> Sweep:
    """`compare` with a baseline."""
    from cardsim.studies.compare.baseline import beside, sweep
    from cardsim.studies.compare.baseline_page import write_sweep

    study = partial(sweep, *beside(original(baseline, convention, player), games))
    return _published(study, write_sweep, **running)
