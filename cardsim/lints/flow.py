"""Stages that cannot end, faults that play is bound to meet, and scores that cannot differ."""

from __future__ import annotations

from collections.abc import Iterator

from cardsim.analysis import Analysis
from cardsim.analysis.places import Place
from cardsim.language import tree as t
from cardsim.language.arithmetic import calculate
from cardsim.language.suggestions import listed
from cardsim.lints.lint import Lint, written


def endless_stages(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    for stage in analysis.places.every(t.Stage):
        tested = analysis.effects.reads(stage.end)
        advanced = ("current", "next") if stage.over == "player" else ("team",)
        if tested.isdisjoint([*analysis.effects.writes(stage), *advanced]):
            names = sorted(written(place) for place in tested if isinstance(place, Place))
            cause = f"nothing in it changes {listed(names, 'or', 6) or 'its end test'}"
            remedy = "change that inside the stage, or test something else"
            yield Lint(stage.end, f"once begun, this stage can never end, since {cause}; {remedy}")


def certain_faults(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    stops = "the game will stop if it gets here"
    for node in analysis.places.nodes:
        match node:
            case t.Arithmetic(operator="//" | "%", operands=(_, t.Number(value=0))):
                yield Lint(node, f"this divides by zero; {stops}")
            case t.Arithmetic() if all(isinstance(operand, t.Number) for operand in node.operands):
                try:
                    calculate(
                        node.operator, [one.value for one in node.operands if isinstance(one, t.Number)]
                    )
                except ArithmeticError as error:
                    yield Lint(node, f"{error}; {stops}")
            case t.Random(low=t.Number(value=low), high=t.Number(value=high)) if low > high:
                yield Lint(node, f"there is no number from {low} up to {high}; {stops}")
            case t.Repeat(count=t.Number(value=count)) if count > rules.limits.steps:
                yield Lint(node, f"repeat {count} takes {rules.limits.passed('steps')}")
            case t.OwnerOf(card=t.CardAt(cards=t.Pile(owner=None, kind=kind))) if kind != "mem":
                yield Lint(node, f"a card in a pile of the game has no owner; {stops}")


def certain_ties(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    used = analysis.effects.reads(rules.scoring).union(*map(analysis.effects.reads, rules.tie_breaks))
    if len(rules.teams) == 1 or not used.isdisjoint(["current", "chance"]):
        return
    if "team" in used:
        remedy = "(current team) does not move during scoring, so write (team (current player))"
    else:
        remedy = "it is worked out for each seat in turn, so use (current player) in it"
    yield Lint(
        rules.scoring,
        f"this score is the same for everyone, so the game is played as a co-operative one; {remedy}, "
        "or else put all the players in one team",
    )


def odd_tie_breaks(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    scoring = analysis.scoring
    has_partners = len(rules.teams) < rules.seats and scoring.is_alike_for_partners(rules.scoring)
    for tie_break in rules.tie_breaks:
        if rules.seats == 1:
            yield Lint(tie_break, "a game for one player has no ties, so this is never used", is_note=True)
        elif scoring.is_alike_for_all(tie_break.value):
            remedy = "it is worked out for each seat in turn, so use (current player) in it"
            yield Lint(tie_break, f"this number is the same for everyone, so it breaks no tie; {remedy}")
        elif has_partners and not scoring.is_alike_for_partners(tie_break.value):
            yield Lint(
                tie_break,
                "partners share their score, but this number may differ between them, and then one beats the "
                "other; to keep them on one side, add it up over (team (current player))",
            )
