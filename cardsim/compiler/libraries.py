"""The modules of a game as loaded machine code, each compiled or taken from the cache when first needed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache

from cardsim.analysis.inference import inferences_of
from cardsim.compiler.knowledge.records import format_of
from cardsim.compiler.layout import Layout
from cardsim.core.state import GameState
from cardsim.core.strategy import Strategy
from cardsim.jit.cache import cached
from cardsim.jit.machine import Library, Target, machine_code
from cardsim.knowledge.belief import Belief, Memory
from cardsim.knowledge.portable import Capacities
from cardsim.knowledge.seating import fresh_belief
from cardsim.language.tree import Rules


class Libraries:
    def __init__(self, rules: Rules, target: Target) -> None:
        self.rules, self.layout, self._target = rules, Layout(rules), target

    @cached_property
    def playing(self) -> Library:
        return self._load("playing")

    @cached_property
    def stepping(self) -> Library:
        return self._load("stepping")

    @cached_property
    def searching(self) -> Library:
        return self._load("searching")

    @cached_property
    def knowledge(self) -> Library:
        return _knowledge(Capacities.of(self.rules), self._target)

    @cached_property
    def deducing(self) -> Library | None:
        return self._load("deducing") if inferences_of(self.rules) else None

    def prepare(self, *, stepping: bool, strategies: Sequence[Strategy] = ()) -> list[Library | None]:
        """Compile and cache the code that these players need."""
        memory = max((strategy.memory for strategy in strategies), default=Memory.NONE)
        return [
            self.playing,
            self.stepping if stepping else None,
            self.searching if any(strategy.iterations for strategy in strategies) else None,
            self.knowledge if memory else None,
            self.deducing if memory == Memory.INFER else None,
        ]

    def fresh_belief(self, state: GameState, seat: int, onlooker: bytes | None = None) -> bytes:
        form = format_of(Belief, Capacities.of(self.rules))
        return form.packed(
            fresh_belief(self.rules, state, seat, form.unpacked(onlooker) if onlooker else None)
        )

    @cached_property
    def first_beliefs(self) -> list[bytes]:
        return [self.fresh_belief(GameState(), seat) for seat in range(self.rules.seats + 1)]

    def _load(self, name: str) -> Library:
        def compile_module() -> bytes:
            from cardsim.compiler.modules import module_text

            return machine_code(module_text(name, self.layout, has_pdep=self._target.has_pdep), self._target)

        rules = self.rules
        game = rules.bundle.contents, dict(rules.constants), rules.seats, rules.limits
        return Library(cached(repr((name, self._target, game)), compile_module), self._target)


@lru_cache(maxsize=64)
def _knowledge(room: Capacities, target: Target) -> Library:
    def compile_module() -> bytes:
        from cardsim.compiler.modules import knowledge_text

        return machine_code(knowledge_text(room, has_pdep=target.has_pdep), target)

    return Library(cached(repr((room, target)), compile_module), target)
