"""Asking a user's player for a move, and putting in words how it failed to give one."""

from __future__ import annotations

import copy
import linecache
import reprlib
import traceback
from collections.abc import Iterable
from contextlib import suppress
from numbers import Integral
from pathlib import Path
from types import FrameType

from cardsim.engine import Option, Random, View
from cardsim.language.errors import CardsimError
from cardsim.language.limits import Cause
from cardsim.players.player import Decision, Player

_OURS = Path(__file__).parents[1]
_MOST_FRAMES = 3
_MOST_CHARACTERS = 500


class PlayerError(CardsimError):
    """A player forfeits its game. The words go on from its name, as in "raised KeyError"."""

    def __init__(self, cause: Cause, words: str) -> None:
        super().__init__(cause, words)
        self.cause = cause
        self.words = words

    def __str__(self) -> str:
        return f"the player {self.words}"


def is_built_in(player: Player) -> bool:
    return type(player).__module__.startswith("cardsim.") and not player._is_guarded


def fresh(player: Player) -> Player:
    """A copy for one seat of one game, so that no game depends on those that its worker played before."""
    if is_built_in(player):
        return player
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
    except (Exception, SystemExit) as error:
        what = traceback.format_exception_only(error)[-1].strip()[:_MOST_CHARACTERS]
        frames = own_frames(traceback.walk_tb(error.__traceback__))
        raise PlayerError(Cause.PLAYER_RAISED, f"raised {what}{frames}") from None
    answer: object = decision.choice
    if type(answer) is int and 0 <= answer < len(options):
        return decision
    if isinstance(answer, Option) and answer in options:
        return decision._replace(choice=options.index(answer))
    if isinstance(answer, Integral) and not isinstance(answer, bool) and 0 <= int(answer) < len(options):
        return decision._replace(choice=int(answer))
    shown = "an option of another state" if isinstance(answer, Option) else reprlib.repr(answer)
    raise PlayerError(Cause.PLAYER_ILLEGAL, f"answered {shown}, not an index from 0 to {len(options) - 1}")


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
