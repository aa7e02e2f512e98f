"""Working out the proofs of `analysis/proofs.py`, as `knowledge/proving.py` does."""

from __future__ import annotations

from cardsim.analysis.proofs import Alike, Proof
from cardsim.compiler.knowledge.deduction import allowed_cards
from cardsim.compiler.knowledge.watch import Watch
from cardsim.compiler.lower.values import Card
from cardsim.compiler.lower.writer import Writer
from cardsim.jit.ir import Value


def write_proof(writer: Writer, watch: Watch, proof: Proof) -> None:
    f = writer.f
    with f.block() as dropped, writer.exits.caught(dropped), writer.variables.restored():
        f.goto_if(watch["infers"][0].eq(0), dropped)
        writer.steps.set(writer.rules.limits.steps)
        if proof.condition:
            f.goto_if(writer.value(proof.condition[0]).ne(int(proof.condition[1])), dropped)
        for let in proof.givens:
            writer.variables.bind(let, writer.evaluate(let.value))
        if not isinstance(proof.finding, Alike):
            pile = writer.pile(proof.subject).number
            watch.action()["allowed"][0] = allowed_cards(writer, proof.finding, f.constant(0))
            watch.tell("narrow", pile)
            return
        subject = writer.card(proof.subject).number
        f.goto_if(subject >= writer.layout.deck, dropped)
        results, cards = writer.buffer(writer.layout.deck), f.variable(writer.mask(0))
        with f.loop(writer.layout.deck) as card:
            results[card] = _supposing(writer, proof.finding, card).resized()
        with f.loop(writer.layout.deck) as card, f.when(results[card].eq(results[subject])):
            cards.set(cards.get() | writer.storage.single(card))
        watch.action()["allowed"][0] = cards.get()
        f.call("prove", writer.storage.state, writer.frame, subject)


def _supposing(writer: Writer, alike: Alike, card: Value) -> Value:
    writer.supposed = dict.fromkeys(alike.uses, Card(card))
    for let in alike.lets:
        writer.variables.bind(let, writer.evaluate(let.value))
    result = writer.value(alike.value)
    writer.supposed = {}
    return result
