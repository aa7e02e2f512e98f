"""`python -m cardsim.studies.compare.bundled` measures the bundled games again, for `bundled.json`."""

from __future__ import annotations

import json
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any

from cardsim.engine import STREAMS_VERSION
from cardsim.language import bundled_games
from cardsim.language.gathering import read_bundle
from cardsim.language.limits import Limits
from cardsim.measures.conventions import DEFAULT
from cardsim.studies.compare.standing import FILE
from cardsim.studies.compare.study import compare
from cardsim.studies.measuring.measured_game import MeasuredGame

FORMAT_VERSION = 1
GAMES, SEED = 1000, 1
# A few games of these show any change in how players choose, what they remember, or how measures count.
PROBES, PROBE_GAMES = ("agram", "go-fish"), 8


def made_from() -> dict[str, Any]:
    """All that the figures depend on, as JSON. They are stale once this differs from the stored one."""
    probed = compare([bundled_games()[name] for name in PROBES], games=PROBE_GAMES, seed=SEED, workers=1)
    return {
        "games": GAMES,
        "seed": SEED,
        "streams": STREAMS_VERSION,
        "convention": json.loads(json.dumps(asdict(DEFAULT))),
        "rules": {name: _digest(path) for name, path in bundled_games().items()},
        "probes": {game.name: figures_of(game) for game in probed.games},
    }


def _digest(path: Path) -> str:
    """Of a game with all its files, the standard library among them."""
    texts = (source.text for source in read_bundle(path, Limits()).files)
    return sha256("\0".join(texts).encode()).hexdigest()[:16]


def figures_of(game: MeasuredGame) -> dict[str, Any]:
    measures = {
        name: [round(cell, 5) for cell in (value.value, value.low, value.high) if cell is not None]
        for name, value in game.measures.items()
        if value.value is not None
    }
    return {"seats": game.seats, "measures": measures}


def store() -> None:
    """Only the games that have changed are played again, unless the method has. A few take minutes each."""
    sources, stored = made_from(), json.loads(FILE.read_bytes())
    is_same_method = {**stored["made_from"], "rules": None} == {**sources, "rules": None}
    earlier = stored["made_from"]["rules"] if is_same_method else {}
    lines = []  # one for each game, which keeps the differences between two versions of the file readable
    for name, path in bundled_games().items():
        is_current = earlier.get(name) == sources["rules"][name]
        found = (
            stored["figures"][name]
            if is_current
            else figures_of(compare([path], games=GAMES, seed=SEED).games[0])
        )
        lines.append(f'  "{name}": {json.dumps(found)}')
    figures = ",\n".join(lines)
    method = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in sources.items())
    text = f'{{"version": {FORMAT_VERSION},\n "made_from": {{\n{method}}},\n "figures": {{\n{figures}}}}}\n'
    FILE.write_text(text, encoding="ascii")


if __name__ == "__main__":
    store()
