"""Stages, turns and scoring: running a game from one decision to the next."""

from __future__ import annotations

from cardsim.core.keys import OptionKey
from cardsim.core.state import Frame, GameState
from cardsim.errors import Cause
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.events import Finished
from cardsim.interpreter.options import carry_out
from cardsim.interpreter.stop import Stop
from cardsim.language import tree as t


def open_stages(rules: t.Rules, state: GameState) -> list[t.Stage]:
    """The stages that the game is in, outermost first."""
    stages: list[t.Stage] = []
    for index in state.block[:-1]:
        stage = (stages[-1] if stages else rules).blocks[index]
        assert isinstance(stage, t.Stage)
        stages.append(stage)
    return stages


def current_choice(rules: t.Rules, state: GameState) -> t.Choice:
    stages = open_stages(rules, state)
    choice = (stages[-1] if stages else rules).blocks[state.block[-1]]
    assert isinstance(choice, t.Choice)
    return choice


def advance(interpreter: Interpreter) -> t.Choice | None:
    """Run up to the next choice; None once the last block is done."""
    rules, state = interpreter.rules, interpreter.state
    stages = open_stages(rules, state)
    while True:
        blocks = (stages[-1] if stages else rules).blocks
        if state.block[-1] == len(blocks):
            if not stages:
                return None
            _start_pass(interpreter, stages, first=False)
            continue
        block = blocks[state.block[-1]]
        if isinstance(block, t.Choice):
            if state.decisions >= rules.limits.decisions:
                raise Stop(Cause.DECISIONS, stages[-1] if stages else block)
            return block
        if isinstance(block, t.Stage):
            if block.over == "player":
                state.frames.append(Frame(state.seat, None))
            else:
                state.team_frames.append(state.team_frames[-1])
            stages.append(block)
            state.block.append(0)
            _start_pass(interpreter, stages, first=True)
        else:
            interpreter.run(block)
            interpreter.emit(Finished, block)
            state.block[-1] += 1


def decide(interpreter: Interpreter, key: OptionKey) -> bool:
    """Carry out an option of the choice that the game stands at, if it has one with this key."""
    interpreter.meter.left = interpreter.rules.limits.steps
    interpreter.state.decisions += 1
    choice = current_choice(interpreter.rules, interpreter.state)
    if carry_out(interpreter, choice, key) is None:
        return False
    interpreter.emit(Finished, choice)
    interpreter.state.block[-1] += 1
    interpreter.meter.left = interpreter.rules.limits.steps
    return True


def final_scores(interpreter: Interpreter) -> tuple[int, ...]:
    scores = []
    for seat in range(interpreter.rules.seats):
        interpreter.state.frames.append(Frame(seat, None))
        scores.append(interpreter.value(interpreter.rules.scoring))
        interpreter.state.frames.pop()
    return tuple(scores)


def _start_pass(interpreter: Interpreter, stages: list[t.Stage], *, first: bool) -> None:
    """Make the end test of the innermost stage, then leave it or give the turn to the next in line."""
    stage, state = stages[-1], interpreter.state
    if interpreter.holds(stage, stage.end):
        (state.frames if stage.over == "player" else state.team_frames).pop()
        stages.pop()
        state.block.pop()
        state.block[-1] += 1
        return
    interpreter.pay(stage, 1)
    state.block[-1] = 0
    if first:
        return
    if stage.over == "player":
        seat, queued = state.frames[-1]
        state.frames[-1] = Frame((seat + 1) % interpreter.rules.seats if queued is None else queued, None)
    else:
        state.team_frames[-1] = (state.team_frames[-1] + 1) % len(interpreter.rules.teams)
