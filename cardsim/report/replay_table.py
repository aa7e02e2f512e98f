"""The piles and cells of a replay, as the changes from each frame to the next."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cardsim.analysis import analyse
from cardsim.engine import Cell, Pile
from cardsim.language.surface import OUT
from cardsim.language.tree import Rules
from cardsim.narration.scenes import Laid, Scene


class Words(dict[str, int]):
    """Numbers each text when it is first asked for. The empty one is 0."""

    def __init__(self) -> None:
        super().__init__({"": 0})

    def __missing__(self, text: str) -> int:
        return self.setdefault(text, len(self))


class Table:
    """`places` holds each pile and cell that has held anything.

    A change is `[place, value]` for a cell, or for a pile that is face down, whose value is its size. For
    cards it is `[place, caveat, sorted, start, gone, *cards]`: these replace `gone` cards at `start`.
    What a seat remembers of a face-down pile is `[place, seat, marks]`.
    """

    def __init__(self, rules: Rules, words: Words) -> None:
        self.places: list[dict[str, Any]] = []
        self._piles, self._seats, self._words = analyse(rules).piles, range(rules.seats), words
        self._numbers: dict[tuple[bool, str], int] = {}
        self._shown: dict[int, Any] = {}
        self._earlier: Scene | None = None
        self._pile_places: dict[int, int] = {}
        self._marks: dict[tuple[int, int], list[int]] = {}

    def changes(self, scene: Scene, views: Sequence[Scene]) -> list[list[Any]]:
        """`views` are the same scene as each seat sees it, if `scene` shows all cards."""
        found = [self._pile(laid) for laid in scene.laid(self._earlier)]
        found += [self._cell(cell) for cell in scene.changed_cells(self._earlier)]
        self._earlier = scene
        marks = {
            (self._pile_places[pile], seat): [self._words[str(mark)] for mark in marked]
            for seat, view in enumerate(views)
            for pile, marked in view.marks.items()
            if pile in self._pile_places
        }
        for key in sorted({*marks, *self._marks}):
            if marks.get(key) != self._marks.get(key):
                found.append([*key, marks.get(key, [])])
        self._marks = marks
        return [change for change in found if change]

    def _place(self, piece: Pile | Cell, **facts: object) -> int:
        key = isinstance(piece, Pile), piece.title
        if key not in self._numbers:
            self._numbers[key] = len(self.places)
            name = piece.title.partition("'s ")[2] or piece.title
            self.places.append({"name": name, "seat": piece.seat, "team": piece.team, **facts})
        return self._numbers[key]

    def _cell(self, cell: Cell) -> list[Any]:
        value = "yes" * bool(cell.value) if cell.name == OUT else cell.value
        return [self._place(cell, blank="–" if isinstance(value, str) else 0), value]

    def _pile(self, laid: Laid) -> list[Any]:
        seen = [seat for seat in self._seats if self._piles.is_seen(laid.number, seat)]
        place = self._pile_places[laid.number] = self._place(laid.pile, seen=seen)
        names = list(map(str, laid.marks or laid.pile.cards or ()))
        caveat = " (face down)" if laid.marks else laid.caveat
        held = (caveat, laid.is_sorted, names) if names else laid.pile.size
        before, self._shown[place] = self._shown.get(place, 0), held
        # A hidden pile that was only reordered must leave no trace on one seat's page.
        if held == before:
            return []
        if not names:
            return [place, held]
        old = [] if isinstance(before, int) else before[2]
        start = _common(old, names)
        end = _common(old[start:][::-1], names[start:][::-1])
        cards = [self._words[name] for name in names[start : len(names) - end]]
        return [place, self._words[caveat], int(laid.is_sorted), start, len(old) - start - end, *cards]


def _common(one: Sequence[str], other: Sequence[str]) -> int:
    """The length of the beginning that they share."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
