"""Stages that cannot end, faults that play is bound to meet, and scores that cannot differ."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from cardsim.analysis import Analysis
from cardsim.analysis.effects import Resource
from cardsim.analysis.places import Place
from cardsim.errors import Position
from cardsim.language import tree as t
from cardsim.language.arithmetic import calculate
from cardsim.language.suggestions import listed
from cardsim.language.surface import OUT
from cardsim.lints.lint import Lint, written


def endless_stages(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    for stage in analysis.places.every(t.Stage):
        tested = analysis.effects.reads(stage.end)
        advanced = ("current", "next") if stage.over == "player" else ("team",)
        if tested.isdisjoint([*analysis.effects.writes(stage), *advanced]) and set(_exits(stage.blocks)) <= {
            "turn"
        }:
            cause = f"nothing in it changes {_named(tested) or 'its end test'}"
            remedy = "change that inside the stage, or test something else"
            yield Lint(stage.end, f"once begun, this stage can never end, since {cause}; {remedy}")


def _exits(blocks: Iterable[t.Block]) -> Iterator[str]:
    """What each `end` among the blocks leaves, unless that is only a stage among them."""
    for block in blocks:
        if isinstance(block, t.Leave):
            yield block.what
        elif isinstance(block, t.Compound):
            yield from (
                what for what in _exits(block.blocks) if what == "game" or not isinstance(block, t.Stage)
            )


def _named(tested: Iterable[Resource]) -> str:
    places = (place for place in tested if isinstance(place, Place) and place.name != OUT)
    return listed(sorted(map(written, places)), "or", 6)


def endless_loops(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    """What follows a decision in a `while` lies in blocks of its own, which have the loop's position."""
    effects, points = analysis.effects, {pause.binding for pause in analysis.places.every(t.Pause)}
    rests: dict[Position, list[t.When]] = {}
    for rest in analysis.places.every(t.When):
        rests.setdefault(rest.position, []).append(rest)
    for loop in analysis.places.every(t.While):
        tested, own = effects.reads(loop.test) - points, rests.get(loop.position, [])
        pauses = (node for node in t.walk(loop) if isinstance(node, t.Pause))
        can_leave = any(_exits(own)) or any(pause.purpose != "decision" for pause in pauses)
        if not can_leave and tested.isdisjoint(effects.writes(loop).union(*map(effects.writes, own))):
            cause = f"nothing in it changes {_named(tested) or 'its test'}"
            remedy = "change that inside the loop, or write if to run it once"
            yield Lint(loop, f"once begun, this while can never end, since {cause}; {remedy}")


def lost_turns(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    """A turn that is queued in an `ask` or a `together` goes with it."""

    def search(node: t.Node, within: str) -> Iterator[Lint]:
        if isinstance(node, t.Cycle) and node.which == "next" and within:
            remedy = f"store the player's number in a cell, and cycle after the {within}"
            yield Lint(
                node, f"the turn is as it was once the {within} is over, so this does nothing; {remedy}"
            )
        if isinstance(node, t.Compound) and node.turn == "player":
            is_read = "next" in analysis.effects.reads(node) or isinstance(node, t.Stage)
            within = "" if is_read else "together" if isinstance(node, t.Together) else "ask"
        for child in t.children(node):
            yield from search(child, within) if isinstance(child, t.Block) else ()

    return search(rules, "")


def _settled_by_arguments(analysis: Analysis) -> set[t.Node]:
    """All under the tests of named rules that their arguments decide, where play may never come."""
    found = set[t.Node]()
    for node in analysis.places.nodes:
        if isinstance(node, t.Guard | t.Let | t.Select) and node.position.also and node not in found:
            head = next(t.children(node))
            is_branching = not isinstance(node, t.Let) or not node.binding.name
            if is_branching and not analysis.effects.reads(head):
                found.update(t.walk(node))
    return found


def certain_faults(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    stops = "the game will stop if it gets here"
    settled = _settled_by_arguments(analysis)
    for node in (node for node in analysis.places.nodes if node not in settled):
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
    is_meant = len(rules.teams) == 1 or rules.winning_score is not None
    if is_meant or not used.isdisjoint(["current", "chance"]):
        return
    if "team" in used:
        remedy = "(current team) does not move during scoring, so write (team (current player))"
    else:
        remedy = "it is worked out for each seat in turn, so use (current player) in it"
    yield Lint(
        rules.scoring,
        f"this score is the same for everyone, so the game is played as a co-operative one; {remedy}, "
        "or else say what wins with (win NUMBER)",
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
