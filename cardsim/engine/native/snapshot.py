"""A snapshot whose state is the compiled code's flat buffer, and whose beliefs are native memory too."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any

from cardsim.compiler.codec import StateReader, empty_state
from cardsim.compiler.layout import stop_parts
from cardsim.compiler.packets import Head
from cardsim.core.keys import OptionKey
from cardsim.core.state import GameState
from cardsim.core.streams import Stream, deal_key, word_at
from cardsim.encoding.recall import Heard, Recalling
from cardsim.engine.history import History, Standing, Trail, traced_back
from cardsim.engine.native.code import Code, compiled, workspace_for
from cardsim.engine.native.stepper import Stepper
from cardsim.engine.native.workspace import Workspace
from cardsim.engine.snapshot import Answer, Halt, Snapshot
from cardsim.engine.turn import Thinker, Turn
from cardsim.errors import Cause, Position
from cardsim.jit.heap import raise_if_failed
from cardsim.jit.types import INT
from cardsim.knowledge.belief import Belief, Memory
from cardsim.knowledge.seating import fresh_belief
from cardsim.language.tree import Rules
from cardsim.spaces.presenter import Presenter, Spaces

_new = object.__new__
_OPTION_COUNT = int(Head.OPTION_COUNT)
_SIGN_BYTE = 8 * Head.STATUS + 7
_SEAT_BYTE = 8 * Head.SEAT  # a game has at most 250 seats


class NativeSnapshot(Snapshot):
    """All but its count of options is read from the packet only on demand. A move is an option's index."""

    _listed_as: Sequence[int] = ()  # for rearranged options, their indexes as the rules list them

    def __init__(self, code: Code, packet: bytes, option_count: int, history: History, trail: Trail) -> None:
        self._code, self.packet, self.option_count = code, packet, option_count
        self.history, self.trail = history, trail

    @classmethod
    def first(cls, rules: Rules, chance: int) -> Snapshot:
        real = (code := compiled(rules)).steppers.own.borrowed()
        real.load(code.empty_state, chance)
        snapshot = cls.of(code, real.packet(real.advance()))
        snapshot.history = History(Standing, code.empty_state, chance, {})
        return snapshot

    @classmethod
    def of(cls, code: Code, packet: bytes) -> NativeSnapshot:
        """Its history begins here."""
        read = code.format
        history = History(Standing, read.state(packet), read.head(packet, Head.CHANCE), {})
        return cls(code, packet, read.head(packet, Head.OPTION_COUNT), history, None)

    def take(self, option: int) -> Snapshot:
        stepper = self._code.steppers.own
        if stepper.loaded is not self.packet:
            stepper.load(self.packet)
        stepper.asked[0] = option
        snapshot = _stepped(self._code, stepper, stepper.take)
        snapshot.history = self.history
        snapshot.trail = self.trail, self._listed_as[option] if self._listed_as else option
        return snapshot

    @property
    def rules(self) -> Rules:  # type: ignore[override]
        return self._code.program.rules

    @property
    def state(self) -> bytes:
        return self._code.format.state(self.packet)

    @property
    def chance(self) -> int:  # type: ignore[override]
        return self._code.format.head(self.packet, Head.CHANCE)

    @property
    def seat(self) -> int:  # type: ignore[override]
        return self.packet[_SEAT_BYTE] if self.option_count else self._reader().seat()

    @property
    def decisions(self) -> int:  # type: ignore[override]
        return self._reader().read("decisions")

    @cached_property
    def keys(self) -> list[OptionKey]:  # type: ignore[override]
        return self._code.format.keys(self.packet[self._code.format.tail :]) if self.option_count else []

    @property
    def scores(self) -> tuple[int, ...] | None:  # type: ignore[override]
        return self._code.format.results(self.packet, 0)

    @property
    def ranks(self) -> tuple[int, ...] | None:  # type: ignore[override]
        return self._code.format.results(self.packet, 1)

    @property
    def halt(self) -> Halt | None:  # type: ignore[override]
        return halt_of(self._code.format.status(self.packet))

    def raise_if_stopped(self) -> None:
        if self.packet[_SIGN_BYTE] >= 128:
            super().raise_if_stopped()

    def game_state(self) -> GameState:
        return self._game_state

    def under(self, rules: Rules | None) -> Snapshot:
        twin = copy(self)
        vars(twin)["_code"] = rules and compiled(rules)
        return twin

    def offering(self, keys: Sequence[OptionKey]) -> Snapshot:
        if keys == self.keys:
            return copy(self)
        places = {key: place for place, key in enumerate(self.keys)}
        options = [places[key] for key in keys]
        packet = self._code.format.offering(self.packet, options)
        twin = NativeSnapshot(self._code, packet, len(options), self.history, self.trail)
        twin._listed_as = [self._listed_as[option] for option in options] if self._listed_as else options
        return twin

    def played_out(self, chance: int, streams: list[Stream]) -> Snapshot:
        if not self.option_count:
            return self
        real = self._code.steppers.own.borrowed()
        real.load(self.state, chance)
        real.streams[:] = [stream.state for stream in streams]
        return NativeSnapshot.of(self._code, real.packet(real.play_out()))

    def ask(self, thinker: Thinker, stream: Stream, read: Callable[[Turn, int, int], Answer]) -> Answer:
        beliefs = self.beliefs_for(thinker.memory)
        with workspace_for(self.rules) as space:
            policy, turn = space.policy(thinker), space.turn(thinker.memory)
            if issubclass(policy.record.kind, Recalling):
                self._recall(space)
            self._load(space, beliefs)
            placed, own_stream = space.heap.place(turn), space.heap.place(turn.stream)
            placed["seat"], placed["options"], placed["tried"] = self.seat, self.option_count, 0
            own_stream["state"] = stream.state
            choice = space.call_long(policy, "choose", turn, INT)
            stream.state = own_stream["state"]
            return read(turn, choice, placed["tried"])

    def presenter(self, spaces: Spaces, beliefs: Mapping[int, Any]) -> tuple[Presenter, Callable[[], int]]:
        stepper = self._code.steppers.own
        if stepper.loaded is not self.packet:
            stepper.load(self.packet)
        for seat, belief in beliefs.items():
            stepper.space.beliefs[seat].bytes[:] = belief
        return stepper.presenters.get(spaces) or stepper.add_presenter(spaces)

    def _standing(self) -> Standing:
        return Standing(self.state, self.chance, {})

    def _readable(self, belief: bytes) -> Belief:
        with workspace_for(self.rules) as space:
            return _in_python(space, belief)

    def _redealt(self, seat: int, chance: Stream, belief: bytes | None) -> Snapshot:
        with workspace_for(self.rules) as space:
            redeal = space.heap.place(space.redeal(remembers=belief is not None))
            self._load(space, {} if belief is None else {seat: belief})
            space.sample.load(self.state, chance.state)
            redeal.call("plan_and_deal", seat)
            return NativeSnapshot.of(self._code, space.sample.packet(space.sample.advance()))

    def _watch(self, start: Standing, moves: Sequence[int] | None, memory: Memory) -> list[bytes]:
        with workspace_for(self.rules) as space:
            space.watch(memory)
            _set_beliefs(space, start)
            space.set_memories(dict.fromkeys(range(len(space.beliefs)), memory))
            if moves is not None:
                _replay(space, start, moves)
            return [belief.bytes.tobytes() for belief in space.beliefs]

    def _recall(self, space: Workspace) -> None:
        """Bring the workspace's `recall` to this point."""
        space.watch(Memory.NONE, recalls=True)
        space.heap.place(space.recall).call("hear", Heard.START, 0, 0, 0)
        _replay(space, self.history.start, traced_back(self.trail)[0])
        space.unwatch()

    def _load(self, space: Workspace, beliefs: dict[int, bytes]) -> None:
        """Make this the real world, whose redeals agree with these seats' beliefs."""
        space.real.unpack(self.packet)
        for seat, belief in beliefs.items():
            space.beliefs[seat].bytes[:] = belief
        if beliefs:
            space.set_memories(dict.fromkeys(beliefs, Memory.SEEN))

    @cached_property
    def _game_state(self) -> GameState:
        return self._reader().game_state()

    def _reader(self) -> StateReader:
        return StateReader(self._code.program.layout, self.state)


def dealt(code: Code, seed: int, number: int) -> Snapshot:
    """As `NativeSnapshot.first`, but it is far quicker to make the stream natively."""
    stepper = code.steppers.own
    stepper.asked[0], stepper.asked[1] = seed, number
    snapshot = _stepped(code, stepper, stepper.deal)
    snapshot.history, snapshot.trail = History(_before_the_deal, code, seed, number), None
    return snapshot


def _stepped(code: Code, stepper: Stepper, step: Callable[[], int]) -> NativeSnapshot:
    """The caller adds the history and the trail."""
    stepper.loaded = b""  # in case of an interruption
    if error := step():
        raise_if_failed(error)
    snapshot = _new(NativeSnapshot)  # its `__init__` would take as long as the step
    snapshot._code, snapshot.option_count = code, stepper.head[_OPTION_COUNT]
    snapshot.packet = stepper.loaded = stepper.room[: stepper.size[0]]
    return snapshot


def _before_the_deal(code: Code, seed: int, number: int) -> Standing:
    return Standing(code.empty_state, word_at(deal_key(seed, number), 0), {})


def halt_of(status: int) -> Halt | None:
    if status >= 0:
        return None
    cause, line, column = stop_parts(status)
    return Halt(Cause(cause), Position.unpacked(line, column), None)


def _replay(space: Workspace, start: Standing, moves: Sequence[int]) -> None:
    space.real.load(start.state, start.chance)
    space.real.advance()
    for move in moves:
        space.real.take(move)
        space.real.advance()


def _in_python(space: Workspace, known: bytes) -> Belief:
    """It is read by way of the onlooker's place in the workspace."""
    placed, belief = space.beliefs[-1], Belief(space.capacities)
    placed.bytes[:] = known
    vars(belief).update({name: placed[name] for name in placed.record.fields})
    return belief


def _set_beliefs(space: Workspace, start: Standing) -> None:
    """A seat that has none at the start knows only what it sees, and what the onlooker knows."""
    rules, layout, beliefs = space.program.rules, space.program.layout, space.beliefs
    for seat, known in start.beliefs.items():
        beliefs[seat].bytes[:] = known
    if not (others := [seat for seat in range(len(beliefs)) if seat not in start.beliefs]):
        return
    if start.state == empty_state(layout):
        for seat in others:
            beliefs[seat].bytes[:] = space.heap.place(space.observers.first[seat]).bytes
        return
    state, onlooker = StateReader(layout, start.state).game_state(), None
    if rules.seats in start.beliefs:
        onlooker = _in_python(space, start.beliefs[rules.seats])
    for seat in others:
        beliefs[seat].assign(fresh_belief(rules, state, seat, onlooker))
