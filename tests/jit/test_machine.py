"""LLVM lets go of what it has compiled."""

import gc

import pytest

from cardsim.jit.machine import Library, host, machine_code


def test_memory_is_flat_over_many_compiles():
    psutil, sizes = pytest.importorskip("psutil"), []
    for first in 0, 100:
        for number in range(first, first + 100):
            code = machine_code(f"define i64 @answer() {{ ret i64 {number} }}", host())
            assert Library(code, host()).call("answer") == number
        gc.collect()
        sizes.append(psutil.Process().memory_info().rss)
    assert sizes[1] - sizes[0] < 2_000_000
