"""What a section is given, and what it gives back."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from cardsim.engine import Game, load

T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[1]
PUBLIC = ROOT.parent / "shared" / "public"
HEARTS = "2026/Hearts4.rcy"


class Missing(Exception):
    """Something that a section needs is not on this machine. The other sections still run."""


class Wrong(Exception):
    """The two sides did not do the same work, so their ratio would mean nothing."""


class Row(NamedTuple):
    measure: str
    result: str
    detail: str = ""


def measured(measure: str, value: float, detail: str, unit: str = "×") -> Row:
    return Row(measure, figure(value) + unit, detail)


def figure(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def duration(seconds: float) -> str:
    size, unit = next(
        (pair for pair in ((1, "s"), (1e-3, "ms"), (1e-6, "µs")) if seconds >= pair[0]), (1e-9, "ns")
    )
    return f"{figure(seconds / size)} {unit}"


@dataclass(frozen=True)
class Bench:
    quick: bool
    public: Path
    scratch: Path  # removed after the run

    def size(self, full: T, quick: T) -> T:
        return quick if self.quick else full

    def public_file(self, name: str) -> Path:
        path = self.public / name
        if not path.is_file():
            raise Missing(f"the public file {name} is not in {self.public}; name its folder with --public")
        return path

    def public_game(self, name: str) -> Game:
        return load(self.public_file(name))

    def public_names(self) -> list[str]:
        """Every public file that is not broken; in a quick run, a few of them."""
        listed = json.loads(self.public_file("expected.json").read_text(encoding="utf-8"))
        names = [name for name, facts in listed.items() if facts["expect"] != "error"]
        return names[:: self.size(1, 8)]
