"""The stored measures of the bundled games. `python -m cardsim.studies.compare.bundled` makes them again."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from cardsim.engine import STREAMS_VERSION, load
from cardsim.language import bundled_games
from cardsim.measures.conventions import DEFAULT
from cardsim.measures.intervals import Value
from cardsim.studies.compare.study import compare
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.runner import Runner

FILE = Path(__file__).with_name("bundled.json")
FORMAT_VERSION = 1
GAMES, SEED = 1000, 1
# A few games of these show any change in how players choose, what they remember, or how measures count.
PROBES, PROBE_GAMES = ("agram", "go-fish"), 8


@dataclass(frozen=True)
class Bundled:
    name: str
    seats: int
    measures: dict[str, Value]  # those that are defined


@dataclass(frozen=True)
class Library:
    count: int
    convention: str
    player: str
    games: tuple[Bundled, ...]


@cache
def library() -> Library:
    stored = json.loads(FILE.read_bytes())
    games = tuple(
        Bundled(name, game["seats"], {key: Value(*cells) for key, cells in game["measures"].items()})
        for name, game in stored["figures"].items()
    )
    method = stored["made_from"]
    return Library(method["games"], method["convention"]["name"], method["convention"]["player"], games)


def made_from() -> dict[str, Any]:
    """All that the figures depend on, as JSON. They are stale once this differs from the stored one."""
    probed = compare(Runner("compare", SEED, workers=1), [load(name) for name in PROBES], count=PROBE_GAMES)
    return {
        "games": GAMES,
        "seed": SEED,
        "streams": STREAMS_VERSION,
        "convention": json.loads(json.dumps(asdict(DEFAULT))),
        "rules": {
            name: sha256(path.read_text(encoding="utf-8").encode()).hexdigest()[:16]
            for name, path in bundled_games().items()
        },
        "probes": {game.name: figures_of(game) for game in probed.games},
    }


def figures_of(game: MeasuredGame) -> dict[str, Any]:
    measures = {
        name: [round(cell, 5) for cell in (value.value, value.low, value.high) if cell is not None]
        for name, value in game.measures.items()
        if value.value is not None
    }
    return {"seats": game.seats, "measures": measures}


def store() -> None:
    sources = made_from()
    comparison = compare(
        Runner("compare", SEED), [load(path) for path in bundled_games().values()], count=GAMES
    )
    # A line for each game keeps the differences between two versions of the file readable.
    figures = ",\n".join(f'  "{game.name}": {json.dumps(figures_of(game))}' for game in comparison.games)
    method = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in sources.items())
    text = f'{{"version": {FORMAT_VERSION},\n "made_from": {{\n{method}}},\n "figures": {{\n{figures}}}}}\n'
    FILE.write_text(text, encoding="ascii")


if __name__ == "__main__":
    store()
