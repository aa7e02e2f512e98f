"""Working out a proof of `analysis/proofs.py`. `compiler/knowledge/proving.py` is its twin."""

from __future__ import annotations

from contextlib import suppress

from cardsim.analysis.proofs import Alike, Proof
from cardsim.interpreter.expressions import Evaluator
from cardsim.interpreter.stop import Stop
from cardsim.jit.typed import Mask, single
from cardsim.knowledge.deduction import allowed_cards


def proved(running: Evaluator, proof: Proof) -> tuple[int, Mask] | None:
    """The proof's pile or card, and the cards that it may hold or be. The game is left as it was."""
    reader = Evaluator(running.rules, running.state, running.chance)
    reader.variables = running.variables.copy()
    with suppress(Stop):
        if proof.condition and reader.value(proof.condition[0]) != proof.condition[1]:
            return None
        for let in proof.givens:
            reader.variables[let.binding] = reader.value(let.value)
        if (subject := reader.value(proof.subject)) is None:
            return None
        if not isinstance(proof.finding, Alike):
            return subject, allowed_cards(reader, proof.finding, 0)
        results = [_supposing(reader, proof.finding, card) for card in range(len(reader.rules.cards))]
        return subject, sum(single(card) for card, result in enumerate(results) if result == results[subject])
    return None


def _supposing(reader: Evaluator, alike: Alike, card: int) -> object:
    reader.supposed = dict.fromkeys(alike.uses, card)
    for let in alike.lets:
        reader.variables[let.binding] = reader.value(let.value)
    return reader.value(alike.value)
