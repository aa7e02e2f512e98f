"""Working out the claims of `analysis/inference.py`, as `knowledge/deduction.py` does."""

from __future__ import annotations

from cardsim.analysis.inference import Claim, Given, Joined, Lacks, Test, inferences_of
from cardsim.compiler.knowledge.watch import Watch
from cardsim.compiler.layout import Layout
from cardsim.compiler.lower.stages import resume_point
from cardsim.compiler.lower.values import Card
from cardsim.compiler.lower.writer import Writer
from cardsim.core.world import Status
from cardsim.jit.ir import Module, Value


def write_deduce(module: Module, layout: Layout) -> None:
    """`deduce` narrows the beliefs that infer, by the sign of the option to come. A fault only ends it."""
    f = module.function("deduce", "*state", "*frame", "*scratch")
    writer = Writer(f, layout)
    watch, resume = Watch(layout, writer.frame), writer.storage.field("resume")
    for choice, stages, _ in layout.decisions:
        for pile, sign, claim in inferences_of(layout.rules).get(choice, ()):
            is_due = resume[0].eq(resume_point(layout, choice)) & watch["sign"][0].eq(sign)
            with f.when(is_due), writer.turns.inside(stages):
                narrowed, action = writer.pile(pile).number, watch.action()
                action["allowed"][0] = allowed_cards(writer, claim, watch["played"][0])
                watch.tell("narrow", narrowed)
    writer.exits.leave(Status.FINISHED)
    writer.exits.finish(lambda: None)


def allowed_cards(writer: Writer, claim: Claim, played: Value) -> Value:
    """The mask of the cards that the claim lets its pile hold."""
    f, evaluate = writer.f, writer.value
    everything, nothing = writer.mask((1 << writer.layout.deck) - 1), writer.mask(0)
    match claim:
        case Test(test, expected):
            return (evaluate(test) ^ expected).choose(nothing, everything)
        case Lacks(tests):
            cards = f.variable(everything)
            with f.loop(writer.layout.deck) as card, f.block() as allowed:
                for binding, (test, expected) in tests:
                    writer.variables[binding] = Card(card)
                    f.goto_if(evaluate(test) ^ expected, allowed)
                cards.set(cards.get() ^ writer.storage.single(card))
            return cards.get()
        case Given(binding, value, inner):
            writer.variables[binding] = Card(played) if value is None else evaluate(value)
            return allowed_cards(writer, inner, played)
        case Joined(needs_all, parts):
            cards = f.variable(everything if needs_all else nothing)
            with f.block() as settled:
                for part in parts:
                    found = allowed_cards(writer, part, played)
                    cards.set(cards.get() & found if needs_all else cards.get() | found)
                    f.goto_if(cards.get().eq(nothing if needs_all else everything), settled)
            return cards.get()
