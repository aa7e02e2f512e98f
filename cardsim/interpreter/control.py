"""Stages, turns and scoring: running a game from one decision to the next."""

from __future__ import annotations

from cardsim.interpreter.actions import Actor
from cardsim.interpreter.options import OptionKey, carry_out
from cardsim.interpreter.stop import Stop
from cardsim.interpreter.table import Frame, Table
from cardsim.language import tree as t
from cardsim.language.limits import Cause


def open_stages(rules: t.Rules, table: Table) -> list[t.Stage]:
    """The stages that the game is in, outermost first."""
    stages: list[t.Stage] = []
    for index in table.block[:-1]:
        stage = (stages[-1] if stages else rules).blocks[index]
        assert isinstance(stage, t.Stage)
        stages.append(stage)
    return stages


def current_choice(rules: t.Rules, table: Table) -> t.Choice:
    stages = open_stages(rules, table)
    choice = (stages[-1] if stages else rules).blocks[table.block[-1]]
    assert isinstance(choice, t.Choice)
    return choice


def advance(actor: Actor) -> t.Choice | None:
    """Run up to the next choice; None once the last block is done."""
    rules, table = actor.rules, actor.table
    stages = open_stages(rules, table)
    while True:
        blocks = (stages[-1] if stages else rules).blocks
        if table.block[-1] == len(blocks):
            if not stages:
                return None
            _start_pass(actor, stages, first=False)
            continue
        block = blocks[table.block[-1]]
        if isinstance(block, t.Choice):
            if table.decisions >= rules.limits.decisions:
                raise Stop(Cause.DECISIONS, stages[-1] if stages else block)
            return block
        if isinstance(block, t.Stage):
            if block.over == "player":
                table.frames.append(Frame(table.seat, None))
            else:
                table.team_frames.append(table.team_frames[-1])
            stages.append(block)
            table.block.append(0)
            _start_pass(actor, stages, first=True)
        else:
            actor.run(block)
            table.block[-1] += 1


def decide(actor: Actor, key: OptionKey) -> bool:
    """Carry out an option of the choice that the game stands at, if it has one with this key."""
    actor.meter.left = actor.rules.limits.steps
    actor.table.decisions += 1
    if not carry_out(actor, current_choice(actor.rules, actor.table), key):
        return False
    actor.table.block[-1] += 1
    actor.meter.left = actor.rules.limits.steps
    return True


def final_scores(actor: Actor) -> tuple[int, ...]:
    scores = []
    for seat in range(actor.rules.seats):
        actor.table.frames.append(Frame(seat, None))
        scores.append(actor.value(actor.rules.scoring))
        actor.table.frames.pop()
    return tuple(scores)


def ranks_of(scores: tuple[int, ...], *, higher_wins: bool) -> tuple[int, ...]:
    """One more than the number of players with a strictly better score."""
    sign = 1 if higher_wins else -1
    return tuple(1 + sum(sign * other > sign * score for other in scores) for score in scores)


def _start_pass(actor: Actor, stages: list[t.Stage], *, first: bool) -> None:
    """Make the end test of the innermost stage, then leave it or give the turn to the next in line."""
    stage, table = stages[-1], actor.table
    if actor.value(stage.end):
        (table.frames if stage.over == "player" else table.team_frames).pop()
        stages.pop()
        table.block.pop()
        table.block[-1] += 1
        return
    actor.pay(stage, 1)
    table.block[-1] = 0
    if first:
        return
    if stage.over == "player":
        seat, queued = table.frames[-1]
        table.frames[-1] = Frame((seat + 1) % actor.rules.seats if queued is None else queued, None)
    else:
        table.team_frames[-1] = (table.team_frames[-1] + 1) % len(actor.rules.teams)
