"""The part of a secret pick that is settled when it is made, whatever the earlier picks then do."""

from __future__ import annotations

from typing import NamedTuple

from cardsim.analysis import Analysis
from cardsim.analysis.provenance import taken_from
from cardsim.language import tree as t


class Opening(NamedTuple):
    """The tests, variables and forks that an option begins with, outermost first, and what they hold."""

    steps: list[t.Do | t.Guard | t.Let | t.Fork]
    rest: t.Stmt
    blind: list[t.Fork]  # those that pick a card by its place, which is noted as the card itself


def opening_of(facts: Analysis, statement: t.Stmt) -> Opening:
    steps: list[t.Do | t.Guard | t.Let | t.Fork] = []
    while True:
        match statement:
            case t.Do(body=(body,)):
                pass
            case t.Guard(body=body) | t.Let(body=body) | t.Fork(body=body):
                if facts.effects.draws(next(t.children(statement))):
                    break
            case _:
                break
        steps.append(statement)
        statement = body
    forks = (step for step in steps if isinstance(step, t.Fork) and step.binding.type is t.Type.CARD)
    return Opening(steps, statement, [fork for fork in forks if fork.binding in facts.forks.blind])


def guards_supply(facts: Analysis, guard: t.Guard) -> bool:
    """Whether it tests a pile that it goes on to take cards from. Such a test is made again."""
    taken = (cards for node in t.walk(guard.body) for cards in taken_from(node))
    return any(
        not facts.provenance.homes(cards).isdisjoint(facts.effects.reads(guard.test)) for cards in taken
    )


def openings(facts: Analysis) -> list[Opening]:
    """Of every option of every `together`."""
    choices = (choice for choice in facts.places.every(t.Choice) if choice.is_secret)
    return [opening_of(facts, statement) for choice in choices for statement in choice.statements]


def names_no_secret(facts: Analysis) -> list[bool]:
    """For each `together`, whether its picks can name only cards that lie face up."""

    def is_open(fork: t.Fork) -> bool:
        if fork.binding.type not in (t.Type.CARD, t.Type.CARDS):
            return True
        origins = facts.provenance.origins(fork.collection)
        return facts.provenance.is_fresh(fork.collection) and all(pile.kind == "vloc" for pile in origins)

    forks = (
        [one for one in t.walk(each.blocks[0]) if isinstance(one, t.Fork)] for each in facts.slots.rounds
    )
    return [all(map(is_open, of_round)) for of_round in forks]


def stock_of(fork: t.Fork) -> tuple[t.Expr, bool]:
    """The cards that a picked card must still be among, and whether one that looks alike will do."""
    source, is_of_a_kind = t.unfiltered(fork.collection), False
    while isinstance(source, t.Distinct | t.Slice):
        source, is_of_a_kind = t.unfiltered(source.cards), is_of_a_kind or isinstance(source, t.Distinct)
    return source, is_of_a_kind


@t.once_per_game
def look_alikes(rules: t.Rules) -> list[int]:
    """For each card, the mask of those with the same attributes and back."""
    kinds = t.kinds_of(rules)
    masks = dict.fromkeys(kinds, 0)
    for number, kind in enumerate(kinds):
        masks[kind] |= 1 << number
    return [masks[kind] for kind in kinds]
