"""One thing that the mover may do."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

from cardsim.core.keys import OptionKey
from cardsim.core.streams import Stream
from cardsim.engine.snapshot import Snapshot
from cardsim.narration.options import Description, describe
from cardsim.narration.pieces import Card, Pile, cards_of, seen_pile


class _Details(NamedTuple):
    text: str
    label: str | None
    cards: tuple[Card, ...]
    piles: tuple[Pile, ...]
    places: tuple[tuple[Pile, int], ...]
    values: tuple[int | str, ...]


class _Menu:
    """The options of one decision. They are put in words together, and only once someone asks."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._piles: dict[int, Pile] = {}

    @cached_property
    def _descriptions(self) -> dict[OptionKey, Description]:
        snapshot = self._snapshot
        described = describe(snapshot.rules, snapshot.game_state(), Stream(snapshot.chance), snapshot.keys)
        return dict(zip(snapshot.keys, described, strict=True))

    def details(self, key: OptionKey) -> _Details:
        text, label, account = self._descriptions[key]
        return _Details(
            text,
            label,
            tuple(cards_of(self._snapshot.rules)[card] for card in dict.fromkeys(account.cards)),
            tuple(map(self._pile, dict.fromkeys(account.piles))),
            tuple((self._pile(pile), position) for pile, position in account.places),
            tuple(dict.fromkeys(account.values)),
        )

    def _pile(self, pile: int) -> Pile:
        if pile not in self._piles:
            snapshot = self._snapshot
            self._piles[pile] = seen_pile(snapshot.rules, snapshot.game_state(), pile, snapshot.seat)
        return self._piles[pile]


class Option:
    """One thing that a player may do at a decision. `str()` puts it in words.

    Nothing about it tells of an unseen card or a coming random draw.
    """

    __slots__ = ("_source", "key")

    def __init__(self, source: _Menu | _Details, key: OptionKey) -> None:
        self._source = source
        #: It names the same move in every sampled world. Options with the same key are equal.
        self.key = key

    @property
    def label(self) -> str | None:
        """The name that the rules give it with `label`."""
        return self._details().label

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards that it picks or moves, if the mover can see them."""
        return self._details().cards

    @property
    def piles(self) -> tuple[Pile, ...]:
        """The piles that it picks or changes, as they are now. A source comes before its destination."""
        return self._details().piles

    @property
    def places(self) -> tuple[tuple[Pile, int], ...]:
        """For each face-down card that it picks, the pile and the position from the bottom."""
        return self._details().places

    @property
    def values(self) -> tuple[int | str, ...]:
        """The numbers, names, seats and teams that it picks, stores or adds."""
        return self._details().values

    def _details(self) -> _Details:
        if isinstance(self._source, _Menu):
            self._source = self._source.details(self.key)
        return self._source

    def __str__(self) -> str:
        return self._details().text

    def __repr__(self) -> str:
        return f"<Option {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Option) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __reduce__(self) -> tuple[Any, ...]:
        return Option, (self._details(), self.key)


def options_at(snapshot: Snapshot) -> list[Option]:
    menu = _Menu(snapshot)
    return [Option(menu, key) for key in snapshot.keys]
