"""Working out the claims of `analysis/inference.py`, as `knowledge/deduction.py` does."""

from __future__ import annotations

from dataclasses import dataclass

from cardsim.analysis.inference import Claim, Given, Joined, Lacks, Test, inferences_of
from cardsim.compiler.knowledge.watch import Watch
from cardsim.compiler.layout import Layout
from cardsim.compiler.lower.assembly import Lowering
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.stages import resume_point
from cardsim.compiler.lower.values import Card
from cardsim.compiler.lower.variables import Variables
from cardsim.core.world import Status
from cardsim.jit.ir import Module, Value


def write_deduce(module: Module, layout: Layout) -> None:
    """`deduce` narrows the beliefs that infer, by the sign of the option to come. A fault only ends it."""
    f = module.function("deduce", "*state", "*frame", "*scratch")
    lowering = Lowering(f, layout)
    context, claims = lowering.context, _Claims(lowering.context, lowering.variables, lowering.expressions)
    watch, resume = Watch(layout, context.frame), context.storage.field("resume")
    for choice, stages, _ in layout.decisions:
        for pile, sign, claim in inferences_of(layout.rules).get(choice, ()):
            is_due = resume[0].eq(resume_point(layout, choice)) & watch["sign"][0].eq(sign)
            with f.when(is_due), lowering.turns.inside(stages):
                narrowed, action = lowering.expressions.pile(pile).number, watch.action()
                action["allowed"][0] = claims.allowed_cards(claim, watch["played"][0])
                watch.tell("narrow", narrowed)
    context.exits.leave(Status.FINISHED)
    context.exits.finish(lambda: None)


@dataclass
class _Claims(Writer):
    variables: Variables
    expressions: Expressions

    def allowed_cards(self, claim: Claim, played: Value) -> Value:
        """The mask of the cards that the claim lets its pile hold."""
        f, evaluate = self.f, self.expressions.value
        everything, nothing = self.context.mask((1 << self.layout.deck) - 1), self.context.mask(0)
        match claim:
            case Test(test, expected):
                return (evaluate(test) ^ expected).choose(nothing, everything)
            case Lacks(tests):
                cards = f.variable(everything)
                with f.loop(self.layout.deck) as card, f.block() as allowed:
                    for binding, (test, expected) in tests:
                        self.variables[binding] = Card(card)
                        f.goto_if(evaluate(test) ^ expected, allowed)
                    cards.set(cards.get() ^ self.storage.single(card))
                return cards.get()
            case Given(binding, value, inner):
                self.variables[binding] = Card(played) if value is None else evaluate(value)
                return self.allowed_cards(inner, played)
            case Joined(needs_all, parts):
                cards = f.variable(everything if needs_all else nothing)
                with f.block() as settled:
                    for part in parts:
                        found = self.allowed_cards(part, played)
                        cards.set(cards.get() & found if needs_all else cards.get() | found)
                        f.goto_if(cards.get().eq(nothing if needs_all else everything), settled)
                return cards.get()
