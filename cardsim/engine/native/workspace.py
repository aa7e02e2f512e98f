"""The native memory in which one game is played and searched, by one call at a time."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from cardsim.compiler.handle import Handle, Scratch
from cardsim.compiler.knowledge.hooks import Hooks
from cardsim.compiler.program import Program
from cardsim.core.world import World
from cardsim.encoding.recall import Recall
from cardsim.engine.turn import Thinker, Turn
from cardsim.jit.heap import Heap, Placed, address_of, raise_if_failed
from cardsim.jit.types import NOTHING, Type
from cardsim.knowledge.belief import Memory
from cardsim.knowledge.capacities import Capacities
from cardsim.knowledge.observers import Observers
from cardsim.knowledge.redeal import Redeal
from cardsim.knowledge.seating import first_beliefs

_MOST_KEPT = 8
_Made = TypeVar("_Made")


class Workspace:
    """Each part is made, and its code compiled, when it is first needed."""

    def __init__(self, program: Program) -> None:
        self.program, self._rules, self.capacities = program, program.rules, Capacities.of(program.rules)
        self.heap, self._scratch = Heap(self.capacities.cards, program.target), Scratch()
        self.real = Handle(program, self.heap, self._scratch)
        self._hooks: Placed | None = None  # while the real world is watched
        self._other_hooks: list[Placed] = []
        self._turns: dict[bool, Turn] = {}
        self._redeals: dict[bool, Redeal] = {}
        self._kept: dict[Hashable, Any] = {}

    @cached_property
    def sample(self) -> Handle:
        sample = Handle(self.program, self.heap, self._scratch)
        sample.link_steps()
        return sample

    @cached_property
    def observers(self) -> Observers:
        observers = Observers(self.capacities, [belief.copy() for belief in first_beliefs(self._rules)])
        self.heap.place(observers)  # or each policy's heap would get a copy of its own
        return observers

    @cached_property
    def beliefs(self) -> list[Placed]:
        return [self.heap.place(belief) for belief in self.observers.beliefs[: self.observers.size]]

    @cached_property
    def recall(self) -> Recall:
        """Of the real world. It is kept only after `watch` has been asked to."""
        self.real.link_steps()
        self.heap.place(recall := Recall(self._rules, self.real.world, self.observers.action))
        return recall

    def redeal(self, *, remembers: bool) -> Redeal:
        if remembers not in self._redeals:
            self.real.link_steps()
            observers = self.observers if remembers else None
            self._redeals[remembers] = Redeal(self._rules, self.real.world, self.sample.world, observers)
            self.heap.place(self._redeals[remembers])
        return self._redeals[remembers]

    def turn(self, memory: Memory) -> Turn:
        """For players with at most this memory."""
        if (remembers := bool(memory)) not in self._turns:
            self._turns[remembers] = Turn(self._rules, self.real.world, _Supplies(self, remembers))
            self.heap.place(self._turns[remembers])
        return self._turns[remembers]

    def policy(self, thinker: Thinker) -> Placed:
        return self.kept(
            "policy", [thinker], lambda: self.heap.child().place(thinker.policy(self.turn(thinker.memory)))
        )

    def kept(self, purpose: Hashable, thinkers: Sequence[Thinker], make: Callable[[], _Made]) -> _Made:
        """What has been made for these players. Placing objects takes longer than a small batch."""
        key = purpose, *((type(thinker), thinker.settings) for thinker in thinkers)
        made: _Made = self._kept.pop(key, None) or make()
        self._kept[key] = made
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return made

    def set_memories(self, memories: dict[int, Memory]) -> None:
        """By seat. The others have none."""
        words = self.heap.place(self.observers).words("memories")
        words[:], words[list(memories)] = Memory.NONE, list(memories.values())

    def watch(self, memory: Memory, *, recalls: bool = False) -> None:
        """Until the workspace is given back, beliefs with at most this memory follow the real world."""
        if memory or recalls:
            self._hooks = hooks = self._placed_hooks
            hooks["recalls"] = int(recalls)
            if recalls:
                hooks["recall"], hooks["rows"] = self.recall.hear, address_of(self.real.world.rows)
            self.link_inference(hooks, memory)
            self.set_memories({})
            action = self.heap.place(self.observers.action)
            action["size"] = action["in_hand"] = 0  # a fault may have cut one short
            self.real.link_steps(hooks.address)

    def unwatch(self) -> None:
        self.raise_if_failed()
        if self._hooks:
            self._hooks = None
            self.real.link_steps()

    def raise_if_failed(self) -> None:
        """What a belief has raised in the middle of a step."""
        for hooks in filter(None, [self._hooks, *self._other_hooks]):
            raise_if_failed(hooks["error"])

    def new_world(self, observers: Observers | None) -> World:
        """It lasts as long as the workspace. Whoever asks for it reads the real world too."""
        self.real.link_steps(self._hooks.address if self._hooks else 0)
        handle, address = Handle(self.program, self.heap, self._scratch), 0
        if observers:
            self._other_hooks.append(hooks := self.heap.place(Hooks(observers)))
            self.link_inference(hooks, Memory.INFER)
            address = hooks.address
        handle.link_steps(address)
        return handle.world

    def call_long(self, placed: Placed, method: str, turn: Turn, result: Type = NOTHING) -> Any:
        """Call a method on a thread, as Python handles Ctrl-C only between its own instructions."""
        placed.compile(method, 0, result)
        self.heap.place(turn)["is_interrupted"] = False
        results: list[Any] = []
        done = threading.Event()  # an interrupted `join` can take the thread for finished

        def work(kept_alive: Workspace) -> None:
            try:
                results.append(placed.call(method, result=result))
            except BaseException as error:
                results.append(error)
            done.set()

        thread = threading.Thread(target=work, args=(self,), daemon=True)
        thread.start()
        try:
            while not done.wait(0.1):  # an endless wait cannot be interrupted on Windows
                pass
            thread.join()
        except BaseException:
            self.heap.place(turn)["is_interrupted"] = True
            thread.join(1)
            raise
        if isinstance(results[0], BaseException):
            raise results[0]
        return results[0]

    @cached_property
    def _placed_hooks(self) -> Placed:
        return self.heap.place(Hooks(self.observers))

    def link_inference(self, hooks: Placed, memory: Memory) -> None:
        deducing = self.program.deducing if memory is Memory.INFER else None
        hooks["infers"] = int(memory is Memory.INFER)
        hooks["deduce_code"] = deducing.address("deduce") if deducing else 0
        hooks["deducing_scratch"] = self._scratch.address(deducing) if deducing else 0


class _Supplies(NamedTuple):
    space: Workspace
    remembers: bool

    def observers(self) -> Observers:
        return self.space.observers

    def recall(self) -> Recall:
        return self.space.recall

    def redeal(self, *, plays_out: bool) -> Redeal:
        if plays_out:
            self.space.sample.link_playout()
        return self.space.redeal(remembers=self.remembers)

    def new_world(self, observers: Observers | None = None) -> World:
        return self.space.new_world(observers)
