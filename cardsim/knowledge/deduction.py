"""Working out a claim of `analysis/inference.py`. `compiler/knowledge/deduction.py` is its twin."""

from __future__ import annotations

from cardsim.analysis.inference import Claim, Given, Joined, Lacks, Test
from cardsim.interpreter.expressions import Evaluator
from cardsim.jit.typed import Mask, single


def allowed_cards(reader: Evaluator, claim: Claim, played: int) -> Mask:
    deck = range(len(reader.rules.cards))
    everything = single(len(deck)) - 1
    match claim:
        case Test(test, expected):
            return everything if reader.value(test) == expected else 0
        case Lacks():
            return sum(single(card) for card in deck if not _passes(reader, claim, card))
        case Given(binding, value, inner):
            reader.variables[binding] = played if value is None else reader.value(value)
            return allowed_cards(reader, inner, played)
        case Joined(needs_all, parts):
            cards, settled = (everything, 0) if needs_all else (0, everything)
            for part in parts:
                found = allowed_cards(reader, part, played)
                cards = cards & found if needs_all else cards | found
                if cards == settled:
                    break
            return cards


def _passes(reader: Evaluator, claim: Lacks, card: int) -> bool:
    for binding, (test, expected) in claim.tests:
        reader.variables[binding] = card
        if reader.value(test) != expected:
            return False
    return True
