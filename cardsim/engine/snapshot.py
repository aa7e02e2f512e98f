"""What each engine provides: a game at one moment, which never changes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeVar

from cardsim.core.keys import OptionKey
from cardsim.core.state import GameState
from cardsim.core.streams import Stream, split
from cardsim.engine.history import History, Standing, Trail, traced_back, trail_of
from cardsim.engine.turn import Estimator, Thinker, Turn
from cardsim.errors import Cause, GameStopped, Position
from cardsim.knowledge.belief import Belief, Memory
from cardsim.knowledge.seating import fresh_belief
from cardsim.language.tree import Rules
from cardsim.narration.stops import limit_passed
from cardsim.records.rows import RANK_SUMS, ROLLOUTS, SCORE_SUM
from cardsim.spaces.presenter import Presenter, Spaces

_SAMPLE_ATTEMPTS = 64  # worlds drawn in search of one with the very same options


Answer = TypeVar("Answer")


class Halt(NamedTuple):
    """An early end. Only the interpreter puts it in words."""

    cause: Cause
    position: Position
    message: str | None

    def error(self, rules: Rules) -> GameStopped:
        cause, position, message = self
        if message is None:
            message = limit_passed(rules, cause) if cause.is_limit else cause.name.lower().replace("_", " ")
        return GameStopped(cause, rules.bundle.diagnostic("error", position, message))


@dataclass
class Estimate:
    """The rollouts after one option."""

    rollouts: int  # those that finished
    rank_sums: list[int]  # by seat
    score_sum: int  # the mover's


class Decision(NamedTuple):
    choice: int
    estimates: Sequence[Estimate] = ()  # one for each option, or none
    rollouts: int = 0  # tried, whether or not they finished


def _decision_of(choice: int, tried: int, turn: Turn, options: int) -> Decision:
    """With the estimates that a policy has left in its turn."""
    words = turn.estimates[: options * turn.width if tried else 0].tolist()
    rows = (words[start : start + turn.width] for start in range(0, len(words), turn.width))
    return Decision(choice, [Estimate(row[ROLLOUTS], row[RANK_SUMS:], row[SCORE_SUM]) for row in rows], tried)


class Snapshot(ABC):
    """A game at a decision, at its end (`scores`), or stopped early (`halt`)."""

    rules: Rules
    seat: int
    decisions: int
    chance: int  # the state of the stream for chance in the rules
    option_count: int  # 0 once it is over
    keys: list[OptionKey]
    scores: tuple[int, ...] | None
    ranks: tuple[int, ...] | None
    halt: Halt | None
    history: History
    trail: Trail  # from the start of the history

    @abstractmethod
    def game_state(self) -> GameState:
        """The piles, cells and turn. The caller must not change it."""

    @abstractmethod
    def take(self, option: int) -> Snapshot:
        """The next snapshot, once the option with this index is carried out."""

    def after(self, key: OptionKey) -> Snapshot:
        return self.take(self.keys.index(key))

    @abstractmethod
    def under(self, rules: Rules | None) -> Snapshot:
        """A copy with these equal rules, or with none. A pickle leaves them to the `Game` beside it."""

    @abstractmethod
    def offering(self, keys: Sequence[OptionKey]) -> Snapshot:
        """A copy with only these of its options, in this order."""

    def begin_history(self, beliefs: Mapping[int, Any]) -> None:
        """Forget the way here. A seat without one of these beliefs knows only what it sees."""
        self.history, self.trail = History(Standing, *self._standing()._replace(beliefs=beliefs)), None

    def assume(self, memory: Memory, beliefs: Mapping[int, Any]) -> None:
        """Begin the history here, with the beliefs of all the seats and of the onlooker."""
        self.begin_history(beliefs)
        self.history.watched[memory] = None, self.history.start

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """A long trail is nested too deeply to pickle."""
        return {**vars(self), "trail": traced_back(self.trail)[0]}

    def __setstate__(self, parts: dict[str, Any]) -> None:
        vars(self).update(parts, trail=trail_of(parts["trail"]))

    def raise_if_stopped(self) -> None:
        if halt := self.halt:
            raise halt.error(self.rules)

    def belief(self, seat: int, memory: Memory) -> Any:
        """What the seat knows, in the form that this engine's redeal takes; None without memory."""
        if memory is Memory.NONE:
            return None
        latest, moves = self.history.nearest(self.trail, memory)
        if moves or not latest:
            start, here = latest or self.history.start, self._standing()
            # A playout's history begins at the end of the game, from where nothing can be run.
            is_at_end = not (moves or self.option_count) and start.state == here.state
            beliefs = self._watch(start, None if is_at_end else moves, memory)
            latest = here._replace(beliefs=dict(enumerate(beliefs)))
            self.history.watched[memory] = self.trail, latest
        return latest.beliefs[seat]

    def beliefs_for(self, memory: Memory) -> dict[int, Any]:
        """What a mover with this memory is given: its own belief and the onlooker's."""
        seats = (self.seat, self.rules.seats) if memory else ()
        return {seat: self.belief(seat, memory) for seat in seats}

    def readable_belief(self, seat: int, memory: Memory) -> Belief:
        """What the seat knows, in a form that Python can read, whichever the engine."""
        if memory is Memory.NONE:
            return fresh_belief(self.rules, self.game_state(), seat)
        return self._readable(self.belief(seat, memory))

    def sample(self, seat: int, memory: Memory, key: int) -> tuple[Snapshot, list[Stream]]:
        """A redealt world and its seats' streams. A mover's has its options, if it can."""
        tried, keys = [], Stream(key)
        for _ in range(_SAMPLE_ATTEMPTS):
            chance, streams = split(key, self.rules.seats)
            world = self.redealt(seat, chance, memory)
            if world.keys == self.keys if seat == self.seat else world.keys:
                return world, streams
            tried.append((world, streams))
            key = Stream(keys.next()).next()
        wanted = set(self.keys if seat == self.seat else ())
        return max(tried, key=lambda sample: len(wanted.intersection(sample[0].keys)))

    def redealt(self, seat: int, chance: Stream, memory: Memory) -> Snapshot:
        """A world that agrees with what the seat knows, going on with this stream for its chance.

        There the seat still knows that much. What the others really know would give their cards away, so
        they start from what they see and what the onlooker knows.
        """
        belief = self.belief(seat, memory)
        world = self._redealt(seat, chance, belief)
        kept = (
            {} if belief is None else {seat: belief, self.rules.seats: self.belief(self.rules.seats, memory)}
        )
        world.begin_history(kept)
        return world

    @abstractmethod
    def played_out(self, chance: int, streams: list[Stream]) -> Snapshot:
        """The end, when every seat plays at random from its stream."""

    @abstractmethod
    def ask(self, thinker: Thinker, stream: Stream, read: Callable[[Turn, int, int], Answer]) -> Answer:
        """Run a built-in player's policy, which draws from the mover's stream.

        `read` gets the turn while it is still as the policy left it, the choice, and the rollouts begun.
        """

    @abstractmethod
    def presenter(self, spaces: Spaces, beliefs: Mapping[int, Any]) -> tuple[Presenter, Callable[[], int]]:
        """One that stands at this snapshot, with its `answer`. It serves until the engine's next call."""

    def think(self, thinker: Thinker, stream: Stream) -> Decision:
        return self.ask(
            thinker, stream, lambda turn, choice, tried: _decision_of(choice, tried, turn, len(self.keys))
        )

    def estimates(self, stream: Stream, rollouts: int, memory: Memory) -> list[Estimate]:
        """Random playouts after each option, each in a fresh world that agrees with what the mover knows."""
        return list(self.think(Estimator(rollouts, memory), stream).estimates)

    @abstractmethod
    def _standing(self) -> Standing:
        """This snapshot, without beliefs."""

    @abstractmethod
    def _readable(self, belief: Any) -> Belief: ...

    @abstractmethod
    def _redealt(self, seat: int, chance: Stream, belief: Any) -> Snapshot: ...

    @abstractmethod
    def _watch(self, start: Standing, moves: Sequence[Any] | None, memory: Memory) -> Sequence[Any]:
        """The beliefs of the seats and the onlooker, once these moves have led here from the start."""
