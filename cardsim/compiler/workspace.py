"""The memory that a native call works in, and the addresses through which it reaches other modules."""

from __future__ import annotations

import threading

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.knowledge.watch import METHODS, WatchSpace, Word
from cardsim.compiler.layout import TREE_WORDS, CallFrame
from cardsim.compiler.libraries import Libraries
from cardsim.core.keys import OptionKey
from cardsim.errors import UsageError
from cardsim.jit.machine import Library
from cardsim.knowledge.belief import Memory
from cardsim.knowledge.portable import Capacities


def address(array: NDArray[np.generic]) -> int:
    return int(array.ctypes.data)


class Workspace:
    """It serves one call at a time. The system provides only the pages that get used."""

    def __init__(self, code: Libraries) -> None:
        self._code, layout = code, code.layout
        self.run = np.zeros(layout.run_size, np.uint64)
        self.state = np.zeros(layout.size, np.uint8)
        rows = _reserve(8 * (layout.most_options + 2) * layout.key_width)
        self.rows = rows.view(np.int64).reshape(-1, layout.key_width)
        self._tree = np.zeros(0, np.uint8)
        self._watch: WatchSpace | None = None
        self._scratch: dict[Library, tuple[NDArray[np.uint8], int]] = {}
        # Asking NumPy for an address takes longer than most native calls.
        self.at_state, self.at_run, self.at_rows = address(self.state), address(self.run), address(rows)
        self.state_bytes = self.state.data

    def scratch(self, library: Library) -> int:
        if library not in self._scratch:
            memory = _reserve(library.call("scratch_size") + 8)
            self._scratch[library] = memory, address(memory)
        return self._scratch[library][1]

    def call(self, library: Library, name: str, *more: int) -> int:
        """Call a function that takes the state, the run and its scratch space first."""
        return library.call(name, self.at_state, self.at_run, self.scratch(library), *more)

    def write_key(self, key: OptionKey, row: int = 0) -> None:
        self.rows[row, : len(key) + 1] = key[0], len(key) - 1, *key[1:]

    def link_rollouts(self, iterations: int) -> None:
        """Let players make rollouts, and tree searches of up to so many iterations."""
        code, run = self._code, self.run
        run[CallFrame.PLAYOUT], run[CallFrame.PLAYOUT_SCRATCH] = (
            code.playing.address("playout"),
            self.scratch(code.playing),
        )
        if iterations:
            if len(self._tree) < 8 * TREE_WORDS * iterations:
                self._tree = _reserve(8 * TREE_WORDS * iterations)
            run[CallFrame.SEARCH] = code.searching.address("search")
            run[CallFrame.SEARCH_SCRATCH], run[CallFrame.TREE] = (
                self.scratch(code.searching),
                address(self._tree),
            )

    def link_watch(self, memory: Memory) -> WatchSpace:
        """Have the run watched by minds with at most this memory."""
        code = self._code
        if self._watch is None:
            self._watch = WatchSpace(Capacities.of(code.rules), code.rules.seats)
            self._watch.fresh_minds.reshape(-1)[:] = np.frombuffer(b"".join(code.first_beliefs), np.uint8)
            for word, (_, method) in METHODS.items():
                self._watch.words[word] = code.knowledge.address(method)
        words, deducing = self._watch.words, code.deducing if memory is Memory.INFER else None
        words[Word.DEDUCE] = deducing.address("deduce") if deducing else 0
        words[Word.DEDUCE_SCRATCH] = self.scratch(deducing) if deducing else 0
        self._watch.clear()
        self.run[CallFrame.WATCH] = self._watch.address
        return self._watch

    def link_mind(self, seat: int, belief: bytes | None) -> None:
        """Have the seat's redeals agree with this mind, if there is one."""
        if belief is not None:
            watch = self.link_watch(Memory.SEEN)
            watch.beliefs[seat], watch.words[Word.MEMORIES + seat] = (
                np.frombuffer(belief, np.uint8),
                Memory.SEEN,
            )

    def call_long(self, library: Library, name: str, *arguments: int, using: object) -> int:
        """Make a call on a thread, as Python handles Ctrl-C only between its own instructions.

        `using` holds the caller's buffers, which must outlive the call even if it is interrupted.
        """
        results: list[int] = []
        done = threading.Event()  # an interrupted `join` can take the thread for finished

        def work(*kept_alive: object) -> None:
            try:
                results.append(library.call(name, *arguments))
            finally:
                done.set()

        thread = threading.Thread(target=work, args=(self, using), daemon=True)
        thread.start()
        try:
            while not done.wait(0.1):  # an endless wait cannot be interrupted on Windows
                pass
            thread.join()
        except BaseException:
            self.run[CallFrame.INTERRUPTED] = 1
            thread.join(1)
            raise
        return results[0]


def _reserve(size: int) -> NDArray[np.uint8]:
    try:
        return np.zeros(size, np.uint8)
    except MemoryError:
        raise UsageError(
            f"this game's limits call for {size:,} bytes of memory; lower --limit members or options"
        ) from None
