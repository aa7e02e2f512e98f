"""The arguments that the calls share: games, and the folder `out`."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from pathlib import Path

from cardsim.engine import Game

GameLike = str | PathLike[str] | Game


def one_or_more(rules: GameLike | Iterable[GameLike]) -> Iterable[GameLike]:
    return [rules] if isinstance(rules, str | PathLike) or not isinstance(rules, Iterable) else rules


def writing_to(out: str | PathLike[str] | None) -> AbstractContextManager[Path | None]:
    """Be the only writer of `out`, if there is one."""
    if out is None:
        return nullcontext()

    from cardsim.records.folder import claimed

    return claimed(out)
