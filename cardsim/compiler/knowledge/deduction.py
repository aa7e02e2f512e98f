"""Working out the claims of `analysis/inference.py`, as `knowledge/deduction.py` does."""

from __future__ import annotations

from cardsim.analysis.inference import Claim, Given, Joined, Lacks, Test, inferences_of
from cardsim.compiler.knowledge.watch import Watch, Word
from cardsim.compiler.layout import Layout, Status
from cardsim.compiler.lower.control import Control
from cardsim.compiler.lower.values import Card
from cardsim.jit.ir import Module, Value
from cardsim.knowledge.belief import Memory


def write_deduce(module: Module, layout: Layout) -> None:
    """`deduce` narrows the minds that infer, by the sign of the option to come. A fault only ends it."""
    game = Control(module.function("deduce", "*state", "*run", "*scratch"), layout)
    f, watch, tells = game.f, Watch(layout, game.run), inferences_of(layout.rules)
    for number, (choice, stages, _) in enumerate(layout.decisions):
        for pile, sign, claim in tells.get(choice, ()):
            is_due = game.storage.field("resume")[0].eq(2 * number + 1) & watch.words[Word.SIGN].eq(sign)
            with f.when(is_due), game.inside(stages):
                narrowed, event = game.pile(pile).number, watch.event()
                event["allowed"][0] = _allowed_cards(game, claim, watch.words[Word.PLAYED])
                with watch.each_mind(Memory.INFER) as belief:
                    watch.call(Word.NARROW, belief, narrowed, event.address)
    game.leave(Status.FINISHED)
    game.finish(lambda: None)


def _allowed_cards(game: Control, claim: Claim, played: Value) -> Value:
    f, everything, nothing = game.f, game.mask((1 << game.layout.deck) - 1), game.mask(0)
    match claim:
        case Test(test, expected):
            return (game.value(test) ^ expected).choose(nothing, everything)
        case Lacks(tests):
            cards = f.variable(everything)
            with f.loop(game.layout.deck) as card, f.block() as allowed:
                for binding, (test, expected) in tests:
                    game.variables[binding] = Card(card)
                    f.goto_if(game.value(test) ^ expected, allowed)
                cards.set(cards.get() ^ game.storage.single(card))
            return cards.get()
        case Given(binding, value, inner):
            game.variables[binding] = Card(played) if value is None else game.value(value)
            return _allowed_cards(game, inner, played)
        case Joined(needs_all, parts):
            cards = f.variable(everything if needs_all else nothing)
            with f.block() as settled:
                for part in parts:
                    found = _allowed_cards(game, part, played)
                    cards.set(cards.get() & found if needs_all else cards.get() | found)
                    f.goto_if(cards.get().eq(nothing if needs_all else everything), settled)
            return cards.get()
