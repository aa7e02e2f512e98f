"""Between offsets and the protocol's positions, whose columns are as a rule in units of UTF-16.

pygls's own lines also end at a form feed and the like, which the protocol's do not.
"""

from __future__ import annotations

import re
from bisect import bisect_right

from lsprotocol import types
from pygls.workspace import PositionCodec


class Places:
    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._codec = codec
        self._starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
        self._lines = re.split(r"\r\n|\r|\n", text)

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line stands for that end."""
        number = min(position.line, len(self._lines) - 1)
        line = self._lines[number]
        within = types.Position(0, min(position.character, self._codec.client_num_units(line)))
        return self._starts[number] + self._codec.position_from_client_units([line], within).character

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start), self._position(end))

    def _position(self, offset: int) -> types.Position:
        number = bisect_right(self._starts, offset) - 1
        before = self._lines[number][: offset - self._starts[number]]
        return types.Position(number, self._codec.client_num_units(before))
