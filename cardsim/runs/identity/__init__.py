"""What a run keeps of a player, so as to know it again: digests of its code, state and files."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path

from cardsim.errors import UsageError
from cardsim.players import Player
from cardsim.players.names import parse_built_in
from cardsim.records.player_code import FILE, OPAQUE, PYTHON
from cardsim.runs.identity.survey import Survey

# What a part was before stored games changed it, as they do a cache or a counter. None if it was not there.
_BEFORE_PLAY: dict[tuple[str, str], str | None] = {}


class Identity:
    """A player as it is before it plays. `code` is empty for one that its name alone describes."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self.code: dict[str, str] = {}
        self._parts: dict[str, str] = {}
        self._files: dict[str, tuple[Path, object]] = {}
        survey = Survey(player)
        if _is_as_named(player, survey):
            return
        self._parts = _unplayed(survey.parts)
        self.code = {PYTHON: "{}.{}".format(*sys.version_info), **self._parts}
        if survey.opaque:
            self.code[OPAQUE] = ", ".join(sorted(survey.opaque))
        for name, path in survey.files.items():
            with suppress(OSError), path.open("rb") as file:
                self._files[FILE + name] = path, _last_write(path)
                self.code[FILE + name] = file_digest(file, "sha256").hexdigest()[:16]

    def written_files(self) -> set[str]:
        """The files that have changed since. After its first games, these are its logs and not its inputs."""
        return {label for label, (path, written) in self._files.items() if _last_write(path) != written}

    def has_played(self) -> None:
        """What its own games did to it is no change of player."""
        if self._parts:
            for label, digest in Survey(self._player).parts.items():
                if digest != self._parts.get(label):
                    _BEFORE_PLAY[label, digest] = self._parts.get(label)


def _unplayed(parts: Mapping[str, str]) -> dict[str, str]:
    before = {label: _BEFORE_PLAY.get((label, digest), digest) for label, digest in parts.items()}
    return {label: digest for label, digest in before.items() if digest}


def _is_as_named(player: Player, survey: Survey) -> bool:
    if not type(player).__module__.startswith("cardsim."):
        return False
    with suppress(UsageError):
        if named := parse_built_in(player.name):
            named.name = player.name
            return Survey(named).parts == survey.parts
    return vars(player).keys() <= {"_name"}  # a person


def _last_write(path: Path) -> object:
    with suppress(OSError):
        found = path.stat()
        return found.st_size, found.st_mtime_ns
    return None
