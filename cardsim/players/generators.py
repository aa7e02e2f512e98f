"""The global random generators, which a player may use although it is given one of its own."""

from __future__ import annotations

import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


def seed_globals(key: int) -> None:
    random.seed(key)
    np.random.seed([key & 0xFFFFFFFF, key >> 32, 1])  # as Python seeds, but for the 1: the two must differ
    if torch := _torch():
        torch.manual_seed(key)


@contextmanager
def globals_kept() -> Iterator[None]:
    """The caller's own draws go on afterwards as if nothing had been played."""
    torch = _torch()
    states = random.getstate(), np.random.get_state(legacy=False), torch and torch.get_state()
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
        if torch:
            torch.set_state(states[2])


def _torch() -> Any:
    """PyTorch's generator for the CPU, if anyone has imported it."""
    return getattr(sys.modules.get("torch"), "default_generator", None)


def globals_state() -> object:
    """It changes with any draw."""
    torch = _torch()
    return (
        random.getstate(),
        pickle.dumps(np.random.get_state(legacy=False)),
        torch and torch.get_state().numpy().tobytes(),
    )
