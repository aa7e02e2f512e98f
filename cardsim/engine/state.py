"""One play of a game."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index as as_index
from typing import TYPE_CHECKING, Any

from cardsim.core.ranks import ranks_of
from cardsim.core.streams import Stream, split
from cardsim.engine.option import Option, options_at
from cardsim.engine.random import random_key
from cardsim.engine.snapshot import Snapshot
from cardsim.errors import CardsimError, Diagnostic, UsageError
from cardsim.language.limits import Cause
from cardsim.narration.stops import limit_passed

if TYPE_CHECKING:
    from cardsim.engine.view import View


class GameStopped(CardsimError):
    """The game met a fault or a limit during play."""

    def __init__(self, cause: Cause, diagnostic: Diagnostic) -> None:
        super().__init__(cause, diagnostic)
        self.cause = cause
        self.diagnostic = diagnostic

    def __str__(self) -> str:
        return str(self.diagnostic)


class State:
    """A game in progress. It stands at a decision until `is_over`.

    `moment`, `streams` and `raise_if_stopped` are for cardsim's own use, and may change in any release.
    """

    def __init__(self, snapshot: Snapshot, streams: list[Stream], listed: Sequence[Option] = ()) -> None:
        self.game = snapshot.game
        self.snapshot = snapshot
        self.streams = streams  # one for each seat
        self._listed = snapshot, listed  # the options last handed out, which their holder may have rearranged

    @property
    def is_over(self) -> bool:
        return not self.snapshot.keys

    @property
    def seat(self) -> int:
        """The seat that is to decide."""
        return self.snapshot.seat

    @property
    def options(self) -> list[Option]:
        """A new list each time."""
        options = options_at(self.snapshot)
        self._listed = self.snapshot, options
        return options

    @property
    def scores(self) -> list[int]:
        return list(self._final_scores())

    @property
    def ranks(self) -> list[int]:
        """Raw ranks: 1 is best, and ties share the better rank."""
        return list(ranks_of(self._final_scores(), higher_wins=self.game.rules.higher_wins))

    def apply(self, option: int | Option) -> None:
        """Carry out an option, usually given by its index, and run on to the next decision.

        Raises GameStopped if the game then meets a fault or a limit.
        """
        keys = self.snapshot.keys
        if not keys:
            raise UsageError("the game is over, so there is no option to apply")
        if isinstance(option, Option) and option.key in keys:
            key = option.key
        elif not isinstance(option, Option) and hasattr(option, "__index__") and 0 <= option < len(keys):
            key = keys[as_index(option)]
            self._refuse_if_moved(as_index(option))
        else:
            raise UsageError(f"{option!r} is not an option here; give an index from 0 to {len(keys) - 1}")
        self.snapshot = self.snapshot.after(key)
        self.raise_if_stopped()

    def playout(self, rng: Any = None) -> None:
        """Play at random to the end. Given a generator or a seed, all further chance comes from that."""
        chance = self.snapshot.chance
        if rng is not None:
            stream, self.streams = split(random_key(rng), self.game.seats)
            chance = stream.state
        self.snapshot = self.snapshot.played_out(chance, self.streams)
        self.raise_if_stopped()

    def view(self, seat: int) -> View:
        """What one seat can see."""
        from cardsim.engine.view import View

        if seat not in range(self.game.seats):
            raise UsageError(f"there is no seat {seat!r}; the seats are 0 to {self.game.seats - 1}")
        return View(self.snapshot, int(seat))

    def copy(self) -> State:
        twin = State(self.snapshot, [stream.copy() for stream in self.streams])
        twin._listed = self._listed
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return State, (self.snapshot, self.streams)

    def raise_if_stopped(self) -> None:
        if self.snapshot.halt is None:
            return
        cause, position, message = self.snapshot.halt
        if message is None:
            message = (
                limit_passed(self.game.rules, cause)
                if cause.is_limit
                else cause.name.lower().replace("_", " ")
            )
        raise GameStopped(cause, self.game.rules.bundle.diagnostic("error", position, message))

    def _refuse_if_moved(self, index: int) -> None:
        snapshot, listed = self._listed
        meant = listed[index] if snapshot is self.snapshot and index < len(listed) else None
        if isinstance(meant, Option) and meant.key != snapshot.keys[index]:
            raise UsageError(
                f"the list of options has been rearranged, so the index {index} could mean two moves; "
                "apply the option itself"
            )

    def _final_scores(self) -> tuple[int, ...]:
        self.raise_if_stopped()
        if self.snapshot.scores is None:
            raise UsageError("the game is not over yet, so it has no scores or ranks")
        return self.snapshot.scores
