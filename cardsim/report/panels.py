"""A figure drawn on an easel, with its title and caption."""

from __future__ import annotations

from base64 import b64encode
from typing import NamedTuple


class Panel(NamedTuple):
    title: str
    svg: str = ""
    finding: str = ""  # what this game's figure shows, or why it is missing
    key: str = ""  # how to read any such figure

    @property
    def uri(self) -> str:
        return "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()
