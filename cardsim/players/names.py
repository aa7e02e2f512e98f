"""From `mc:rollouts=100` or `package.module:Class` to a player."""

from __future__ import annotations

import inspect
import os
from contextlib import suppress
from importlib import import_module
from traceback import walk_tb

from cardsim.errors import UsageError
from cardsim.language.habits import is_name
from cardsim.players.generators import globals_kept, seed_globals
from cardsim.players.guard import own_frames
from cardsim.players.habits.player import HEAD, HabitPlayer, StatedPlayer, is_general
from cardsim.players.own_modules import search_current_folder
from cardsim.players.patience import patiently
from cardsim.players.player import Player
from cardsim.players.registry import built_in_players

IN_ITS_FOLDER = "run the command in that file's folder, and write module:Class"

_FROM = "from_"  # the parameter for the setting `from`, which is a word of Python's own


def parse_player(spec: str | Player) -> Player:
    if isinstance(spec, Player):
        return spec
    if isinstance(spec, type) and issubclass(spec, Player):
        raise UsageError(f"give an instance of the player, not its class: write {spec.__name__}()")
    if not isinstance(spec, str):
        raise UsageError(f"a player is a name such as 'mc' or an instance of cardsim.Player, not {spec!r}")
    if _is_built_in(spec):
        return _made(spec)
    with globals_kept():
        seed_globals(0)  # so that a name gives the same player each time, also with weights drawn at random
        return patiently(lambda: _made(spec), f"the player {spec.strip()} to load")


def _made(spec: str) -> Player:
    head, *parts = (part.strip() for part in spec.split(":"))
    if head == HEAD or _is_stated(head, parts):
        listed = HabitPlayer(parts) if head == HEAD else StatedPlayer(head, built_in_players())
        listed.name = spec.strip()
        return listed
    if head in built_in_players():
        kind: type[Player] = built_in_players()[head]
    elif parts and "=" not in parts[0]:
        kind = _import_class(head, parts.pop(0))
    else:
        known = ", ".join([*built_in_players(), f"{HEAD}:RULE", "a STRATEGY that the rules state"])
        raise UsageError(f"there is no player {head!r}; use {known} or package.module:Class")
    signature = inspect.signature(kind)
    settings = _settings(spec, parts, takes_file=_FROM in signature.parameters)
    try:
        signature.bind(**settings)
    except TypeError as error:
        known = ", ".join("from" if name == _FROM else name for name in signature.parameters) or "none"
        raise UsageError(f"player {spec!r}: {error}; its settings are: {known}") from None
    try:
        player = kind(**settings)
    except UsageError:
        raise
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot make the player {spec.strip()}: {_in_words(error)}") from error
    object.__setattr__(player, "name", spec.strip())
    return player


def parse_built_in(spec: str) -> Player | None:
    """None for a player that is not wholly cardsim's own. Nothing that the name points to is imported."""
    return _made(spec) if _is_built_in(spec) else None


def _is_built_in(spec: str) -> bool:
    head, *parts = (part.strip() for part in spec.split(":"))
    is_listed = (head == HEAD and all(map(is_general, parts))) or _is_stated(head, parts)
    return head in built_in_players() or is_listed


def _is_stated(head: str, parts: list[str]) -> bool:
    """A strategy that the rules state goes by its name, which is in capitals."""
    return not parts and is_name(head)


def _import_class(module: str, name: str) -> type[Player]:
    if "/" in module or "\\" in module or (module.endswith(".py") and os.path.isfile(module)):
        dotted = module.removesuffix(".py").replace("\\", "/").removeprefix("./").replace("/", ".")
        advice = f"write {dotted}:{name}" if all(map(str.isidentifier, dotted.split("."))) else IN_ITS_FOLDER
        raise UsageError(f"a player is named by its module, not by its file {module}: {advice}")
    search_current_folder()
    try:
        kind = getattr(import_module(module), name)
    except (Exception, SystemExit) as error:  # a user's module can fail in any way
        raise UsageError(f"cannot load the player {module}:{name}: {_in_words(error)}") from error
    if not (isinstance(kind, type) and issubclass(kind, Player)) or inspect.isabstract(kind):
        raise UsageError(f"{module}:{name} must be a subclass of cardsim.Player that defines choose")
    return kind


def _in_words(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}{own_frames(walk_tb(error.__traceback__))}"


def _settings(spec: str, parts: list[str], *, takes_file: bool) -> dict[str, object]:
    """The name of a file stays text, and can have colons of its own, as after the letter of a drive."""
    settings: dict[str, object] = {}
    for part in parts:
        if takes_file and part.startswith("from="):
            settings[_FROM] = part.removeprefix("from=")
        elif takes_file and "=" not in part and list(settings)[-1:] == [_FROM]:
            settings[_FROM] = f"{settings[_FROM]}:{part}"
        else:
            settings.update([_setting(spec, part)])
    return settings


def _setting(spec: str, part: str) -> tuple[str, object]:
    name, equals, text = part.partition("=")
    if not equals:
        raise UsageError(f"player {spec!r}: write each setting as name=value, not {part!r}")
    for number in (int, float):
        with suppress(ValueError):
            return name, number(text)
    return name, text
