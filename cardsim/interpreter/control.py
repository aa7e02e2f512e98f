"""Compound blocks, turns and scoring: running a game from one decision to the next."""

from __future__ import annotations

from cardsim.core.keys import OptionKey
from cardsim.core.state import WAITING, Frame, GameState
from cardsim.errors import Cause
from cardsim.interpreter import picks
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.events import Finished
from cardsim.interpreter.options import carry_out
from cardsim.interpreter.stop import Stop
from cardsim.language import tree as t


def open_compounds(rules: t.Rules, state: GameState) -> list[t.Compound]:
    """The compound blocks that the game is in, outermost first."""
    compounds: list[t.Compound] = []
    for index in state.block[:-1]:
        compound = (compounds[-1] if compounds else rules).blocks[index]
        assert isinstance(compound, t.Compound)
        compounds.append(compound)
    return compounds


def current_choice(rules: t.Rules, state: GameState) -> t.Choice:
    compounds = open_compounds(rules, state)
    choice = (compounds[-1] if compounds else rules).blocks[state.block[-1]]
    assert isinstance(choice, t.Choice)
    return choice


def advance(interpreter: Interpreter) -> t.Choice | None:
    """Run up to the next choice; None once the last block is done."""
    rules, state = interpreter.rules, interpreter.state
    compounds = open_compounds(rules, state)
    while True:
        blocks = (compounds[-1] if compounds else rules).blocks
        if state.block[-1] == len(blocks):
            if not compounds:
                return None
            _start_pass(interpreter, compounds, first=False)
            continue
        block = blocks[state.block[-1]]
        if isinstance(block, t.Compound):
            _enter(interpreter, compounds, block)
        elif isinstance(block, t.Leave):
            _leave(interpreter, compounds, block)
        elif isinstance(block, t.Stmt):
            interpreter.run(block)
            _finish(interpreter, block)
        elif block.is_secret and state.picks[_pick(interpreter, block)] != WAITING:
            picks.run(interpreter, block, state.picks.pop(_pick(interpreter, block)))
            _finish(interpreter, block)
        elif state.decisions >= rules.limits.decisions:
            raise Stop(Cause.DECISIONS, t.innermost_stage(compounds) or block)
        else:
            return block


def decide(interpreter: Interpreter, key: OptionKey) -> bool:
    """Carry out an option of the choice that the game stands at, if it has one with this key.

    A secret pick is only noted.
    """
    interpreter.meter.left = interpreter.rules.limits.steps
    interpreter.state.decisions += 1
    choice = current_choice(interpreter.rules, interpreter.state)
    if choice.is_secret:
        if not (pick := picks.noted(interpreter, choice, key)):
            return False
        interpreter.state.picks[_pick(interpreter, choice)] = pick
    elif carry_out(interpreter, choice, key) is None:
        return False
    _finish(interpreter, choice)
    interpreter.meter.left = interpreter.rules.limits.steps
    return True


def final_scores(interpreter: Interpreter) -> tuple[int, ...]:
    scores = []
    for seat in range(interpreter.rules.seats):
        interpreter.state.frames.append(Frame(seat, None))
        scores.append(interpreter.value(interpreter.rules.scoring))
        interpreter.state.frames.pop()
    return tuple(scores)


def _finish(interpreter: Interpreter, block: t.Stmt | t.Choice) -> None:
    interpreter.emit(Finished, block)
    interpreter.state.block[-1] += 1


def _pick(interpreter: Interpreter, choice: t.Choice) -> tuple[int, int]:
    return interpreter.facts.slots.round_numbers[choice], interpreter.state.seat


def _enter(interpreter: Interpreter, compounds: list[t.Compound], compound: t.Compound) -> None:
    state = interpreter.state
    seat = interpreter.value(compound.player) if isinstance(compound, t.Aside) else state.seat
    if isinstance(compound, t.Together):
        players, number = interpreter.value(compound.players), interpreter.facts.slots.round_numbers[compound]
        for player in [players] if compound.players.type is t.Type.PLAYER else players:
            state.picks[number, player] = WAITING
    if compound.turn == "player":
        state.frames.append(Frame(seat, None))
    elif compound.turn == "team":
        state.team_frames.append(state.team_frames[-1])
    compounds.append(compound)
    state.block.append(0)
    _start_pass(interpreter, compounds, first=True)


def _close(interpreter: Interpreter, compounds: list[t.Compound]) -> t.Compound:
    state, compound = interpreter.state, compounds.pop()
    if compound.turn:
        (state.frames if compound.turn == "player" else state.team_frames).pop()
    if isinstance(compound, t.Together):
        number = interpreter.facts.slots.round_numbers[compound]
        state.picks = {pick: key for pick, key in state.picks.items() if pick[0] != number}
    state.block.pop()
    state.block[-1] += 1
    return compound


def _leave(interpreter: Interpreter, compounds: list[t.Compound], leave: t.Leave) -> None:
    while compounds:
        if isinstance(compounds[-1], t.Stage) and leave.what == "turn":
            interpreter.state.block[-1] = len(compounds[-1].blocks)
            return
        if isinstance(_close(interpreter, compounds), t.Stage) and leave.what == "stage":
            return
    interpreter.state.block[-1] = len(interpreter.rules.blocks)


def _start_pass(interpreter: Interpreter, compounds: list[t.Compound], *, first: bool) -> None:
    """Go through the innermost compound's blocks once more, or leave it."""
    match compound := compounds[-1]:
        case t.Stage():
            goes_on = _turn_stage(interpreter, compound, first=first)
        case t.When():
            goes_on = (first or compound.repeats) and interpreter.value(compound.test)
            interpreter.pay(compound, int(goes_on))
        case t.Aside():
            goes_on = first
        case t.Together():
            goes_on = _turn_to_picker(interpreter, compound)
        case _:
            raise t.UnknownNode(compound, "what the flow is")
    if goes_on:
        interpreter.state.block[-1] = 0
    else:
        _close(interpreter, compounds)


def _turn_stage(interpreter: Interpreter, stage: t.Stage, *, first: bool) -> bool:
    """Make the end test and, unless it holds, give the turn to the next in line."""
    state = interpreter.state
    if interpreter.holds(stage, stage.end):
        return False
    interpreter.pay(stage, 1)
    if not first and stage.over == "player":
        seat, queued = state.frames[-1]
        state.frames[-1] = Frame((seat + 1) % interpreter.rules.seats if queued is None else queued, None)
    elif not first:
        state.team_frames[-1] = (state.team_frames[-1] + 1) % len(interpreter.rules.teams)
    return True


def _turn_to_picker(interpreter: Interpreter, together: t.Together) -> bool:
    """The first who has yet to pick or else, once all have, the first whose pick has yet to run."""
    state, number = interpreter.state, interpreter.facts.slots.round_numbers[together]
    left = [(key != WAITING, seat) for (of, seat), key in state.picks.items() if of == number]
    if left:
        state.frames[-1] = Frame(min(left)[1], None)
    return bool(left)
