"""Stages, turns and scoring: running a game from one decision to the next."""

from __future__ import annotations

from cardsim.core.keys import OptionKey
from cardsim.core.state import Frame, GameState
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.options import carry_out
from cardsim.interpreter.stop import Stop
from cardsim.language import tree as t
from cardsim.language.limits import Cause


def open_stages(rules: t.Rules, table: GameState) -> list[t.Stage]:
    """The stages that the game is in, outermost first."""
    stages: list[t.Stage] = []
    for index in table.block[:-1]:
        stage = (stages[-1] if stages else rules).blocks[index]
        assert isinstance(stage, t.Stage)
        stages.append(stage)
    return stages


def current_choice(rules: t.Rules, table: GameState) -> t.Choice:
    stages = open_stages(rules, table)
    choice = (stages[-1] if stages else rules).blocks[table.block[-1]]
    assert isinstance(choice, t.Choice)
    return choice


def advance(interpreter: Interpreter) -> t.Choice | None:
    """Run up to the next choice; None once the last block is done."""
    rules, table = interpreter.rules, interpreter.table
    stages = open_stages(rules, table)
    while True:
        blocks = (stages[-1] if stages else rules).blocks
        if table.block[-1] == len(blocks):
            if not stages:
                return None
            _start_pass(interpreter, stages, first=False)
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
            _start_pass(interpreter, stages, first=True)
        else:
            interpreter.run(block)
            table.block[-1] += 1


def decide(interpreter: Interpreter, key: OptionKey) -> bool:
    """Carry out an option of the choice that the game stands at, if it has one with this key."""
    interpreter.meter.left = interpreter.rules.limits.steps
    interpreter.table.decisions += 1
    if not carry_out(interpreter, current_choice(interpreter.rules, interpreter.table), key):
        return False
    interpreter.table.block[-1] += 1
    interpreter.meter.left = interpreter.rules.limits.steps
    return True


def final_scores(interpreter: Interpreter) -> tuple[int, ...]:
    scores = []
    for seat in range(interpreter.rules.seats):
        interpreter.table.frames.append(Frame(seat, None))
        scores.append(interpreter.value(interpreter.rules.scoring))
        interpreter.table.frames.pop()
    return tuple(scores)


def _start_pass(interpreter: Interpreter, stages: list[t.Stage], *, first: bool) -> None:
    """Make the end test of the innermost stage, then leave it or give the turn to the next in line."""
    stage, table = stages[-1], interpreter.table
    if interpreter.value(stage.end):
        (table.frames if stage.over == "player" else table.team_frames).pop()
        stages.pop()
        table.block.pop()
        table.block[-1] += 1
        return
    interpreter.pay(stage, 1)
    table.block[-1] = 0
    if first:
        return
    if stage.over == "player":
        seat, queued = table.frames[-1]
        table.frames[-1] = Frame((seat + 1) % interpreter.rules.seats if queued is None else queued, None)
    else:
        table.team_frames[-1] = (table.team_frames[-1] + 1) % len(interpreter.rules.teams)
