"""Where the grammar and the games are."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from cardsim.errors import UsageError
from cardsim.language.suggestions import closest, listed

T = TypeVar("T")


def data_folder(name: str) -> Path:
    """A folder that is inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


def bundled_games() -> dict[str, Path]:
    """The games that come with cardsim, by name."""
    return dict(sorted((path.stem, path) for path in data_folder("games").glob("*.rcy")))


def standard_library() -> Path:
    return data_folder("games") / "lib" / "standard.rcy"


def with_all(games: Iterable[T]) -> list[T | str]:
    """The word `all` stands for the bundled games, unless a file has that name."""
    named: list[T | str] = []
    for game in games:
        named += bundled_games() if game == "all" and not os.path.isfile("all") else [game]
    return named


def find_game(game: str | os.PathLike[str]) -> Path:
    """The file at a path or, failing that, the bundled game of that name."""
    if not isinstance(game, str | os.PathLike):
        raise UsageError(f"a game is a path or a bundled game's name, not {type(game).__name__}")
    text = os.fspath(game)
    bundled = bundled_games()
    if os.path.exists(text) and not os.path.isdir(text):
        return Path(text)
    if text in bundled:
        return bundled[text]
    if os.path.isdir(text):
        raise UsageError(f"{text} is a folder; name a rules file in it")
    if match := closest(text, bundled) or similar_file(text, (".rcy", ".gdl")):
        raise UsageError(f"there is no file or bundled game {text!r}; did you mean {match}?")
    names = listed(bundled, most=100) or "missing"
    raise UsageError(f"there is no file or bundled game {text!r}; the bundled games are {names}")


def similar_file(path: str, endings: tuple[str, ...]) -> str | None:
    folder, name = os.path.split(path)
    try:
        neighbours = [entry for entry in os.listdir(folder or ".") if entry.lower().endswith(endings)]
    except (OSError, ValueError):
        return None
    match = closest(name, sorted(neighbours))
    return os.path.join(folder, match) if match else None
