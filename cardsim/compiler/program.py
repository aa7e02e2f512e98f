"""The modules of a game as loaded machine code, each compiled or taken from the cache when first needed."""

from __future__ import annotations

from functools import cached_property

from cardsim.analysis.inference import inferences_of
from cardsim.cache import cached
from cardsim.compiler.layout import Layout
from cardsim.jit.machine import Library, Target, machine_code
from cardsim.language.tree import Rules


class Program:
    def __init__(self, rules: Rules, target: Target) -> None:
        self.rules, self.layout, self.target = rules, Layout(rules), target

    @cached_property
    def playing(self) -> Library:
        return self._load("playing")

    @cached_property
    def stepping(self) -> Library:
        return self._load("stepping")

    @cached_property
    def watching(self) -> Library:
        return self._load("watching")

    @cached_property
    def branching(self) -> Library:
        return self._load("branching")

    @cached_property
    def tracing(self) -> Library:
        return self._load("tracing")

    @cached_property
    def deducing(self) -> Library | None:
        return self._load("deducing") if inferences_of(self.rules) else None

    def _load(self, name: str) -> Library:
        def compile_module() -> bytes:
            from cardsim.compiler.modules import module_text

            return machine_code(module_text(name, self.layout, has_pdep=self.target.has_pdep), self.target)

        rules = self.rules
        game = rules.bundle.contents, rules.settable, rules.seats, rules.limits
        return Library(cached(repr((name, self.target, game)), compile_module), self.target)
