"""Asking a user's player for a move, and putting in words how it failed to give one."""

from __future__ import annotations

import copy
import linecache
import reprlib
import traceback
from collections.abc import Iterable, Sequence
from contextlib import suppress
from numbers import Integral
from pathlib import Path
from types import FrameType

from cardsim.core.streams import Stream
from cardsim.engine import Option, Random, View
from cardsim.engine.snapshot import Decision
from cardsim.errors import Cause, PlayerError
from cardsim.jit.typed import WORD
from cardsim.players.generators import seed_globals
from cardsim.players.player import Player

_OURS = Path(__file__).parents[1]
_MOST_FRAMES = 3
_MOST_CHARACTERS = 500


def is_built_in(player: Player) -> bool:
    return type(player).__module__.startswith("cardsim.") and not player._is_guarded


def has_own(players: Iterable[Player]) -> bool:
    """Whether any of them runs a user's code."""
    return not all(map(is_built_in, players))


def fresh(player: Player, rng: Random) -> Player:
    """A copy for one seat of one game, so that no game depends on those that its worker played before.

    For the same reason the global generators start anew, from the seat's stream and without drawing on it.
    """
    seed_globals(Stream(~rng.stream.state & WORD).next())
    with suppress(Exception):
        return copy.deepcopy(player)
    # Something in it, such as a lock or an open file, cannot be copied, so that part is shared.
    try:
        twin = copy.copy(player)
    except Exception:
        twin = object.__new__(type(player))
    for name, value in vars(player).items():
        with suppress(Exception):
            value = copy.deepcopy(value, {id(player): twin})
        vars(twin)[name] = value
    return twin


def ask(player: Player, view: View, rng: Random) -> Decision:
    """The player's decision, which is legal, or else a PlayerError."""
    options = tuple(view.options)
    try:
        decision = player._decide(view, rng)
    except PlayerError:
        raise
    except (Exception, SystemExit) as error:
        frames = own_frames(traceback.walk_tb(error.__traceback__))
        raise PlayerError(Cause.PLAYER_RAISED, f"raised {in_brief(error)}{frames}") from None
    choice = place_of(decision.choice, view, options)
    if choice is None:
        shown = "an option of another state" if isinstance(decision.choice, Option) else None
        words = f"answered {shown or reprlib.repr(decision.choice)}, not {indexes_of(view, options)}"
        raise PlayerError(Cause.PLAYER_ILLEGAL, words)
    return decision._replace(choice=choice)


def place_of(answer: object, view: View, offered: Sequence[Option]) -> int | None:
    """Where an answer stands among the options as they were offered.

    An index counts in `view.options` as it is now, since the one who answers may have sorted it.
    """
    if type(answer) is int or (isinstance(answer, Integral) and not isinstance(answer, bool)):
        index, listed = int(answer), _listed(view)
        answer = listed[index] if 0 <= index < len(listed) else None
        if answer is not None and index < len(offered) and answer is offered[index]:
            return index
    return offered.index(answer) if isinstance(answer, Option) and answer in offered else None


def indexes_of(view: View, offered: Sequence[Option]) -> str:
    """In words, the indexes that would have been answers."""
    if len(listed := _listed(view)) == len(offered) and all(isinstance(one, Option) for one in listed):
        return f"an index from 0 to {len(offered) - 1}"
    return "the index of an option in view.options, which it had changed"


def _listed(view: View) -> Sequence[object]:
    listed: object = view.options  # it can be assigned to
    return listed if isinstance(listed, list | tuple) else ()


def in_brief(error: BaseException) -> str:
    return traceback.format_exception_only(error)[-1].strip()[:_MOST_CHARACTERS]


def own_frames(frames: Iterable[tuple[FrameType, int]]) -> str:
    """The last few frames of the player's own code, each on lines of its own."""
    own = []
    for frame, line in frames:
        file = frame.f_code.co_filename
        if file == "<dynamic-code>":  # what pickling by value leaves of a file's name
            file = frame.f_globals.get("__file__", file)
        if _OURS not in Path(file).parents and not frame.f_globals.get("__name__", "").startswith(
            "importlib"
        ):
            text = linecache.getline(file, line).strip()
            own.append(
                f"\n    {file}, line {line}, in {frame.f_code.co_name}" + f"\n      {text}" * bool(text)
            )
    return "".join(own[-_MOST_FRAMES:])
