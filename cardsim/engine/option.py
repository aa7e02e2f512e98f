"""One thing that the mover may do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from cardsim.core.keys import OptionKey
from cardsim.core.streams import Stream
from cardsim.engine.snapshot import Snapshot
from cardsim.errors import UsageError
from cardsim.narration.options import describe
from cardsim.narration.pieces import Card, Pile, cards_of, seen_pile


class _Details(NamedTuple):
    text: str
    label: str | None
    cards: tuple[Card, ...]
    piles: tuple[Pile, ...]
    places: tuple[tuple[Pile, int], ...]
    values: tuple[int | str, ...]


class _Detached(NamedTuple):
    """Stands in for the snapshot of an option that has been put in words."""

    keys: list[OptionKey]
    details: _Details
    option_count: int = 1


class _Menu:
    """The options of one decision. They are put in words together, and only once someone asks."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._rules, self._state, self._seat = snapshot.rules, snapshot.game_state(), snapshot.seat
        self._descriptions = describe(self._rules, self._state, Stream(snapshot.chance), snapshot.keys)
        self._piles: dict[int, Pile] = {}

    def details(self, option: int) -> _Details:
        text, label, account = self._descriptions[option]
        return _Details(
            text,
            label,
            tuple(cards_of(self._rules)[card] for card in dict.fromkeys(account.cards)),
            tuple(map(self._pile, dict.fromkeys(account.piles))),
            tuple((self._pile(pile), position) for pile, position in account.places),
            tuple(dict.fromkeys(account.values)),
        )

    def _pile(self, pile: int) -> Pile:
        if pile not in self._piles:
            self._piles[pile] = seen_pile(self._rules, self._state, pile, self._seat)
        return self._piles[pile]


_MENUS: WeakKeyDictionary[Snapshot, _Menu] = WeakKeyDictionary()


class Option:
    """One thing that a player may do at a decision. `str()` puts it in words.

    Nothing about it tells of an unseen card or a coming random draw.
    """

    __slots__ = ("_index", "_source")
    _source: Snapshot | _Detached
    _index: int

    @property
    def key(self) -> OptionKey:
        """It names the same move in every sampled world. Options with the same key are equal."""
        return self._source.keys[self._index]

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
        if isinstance(source := self._source, Snapshot):
            menu = _MENUS.get(source) or _MENUS.setdefault(source, _Menu(source))
            source = _Detached([self.key], menu.details(self._index))
            self._source, self._index = source, 0
        return source.details

    def __str__(self) -> str:
        return self._details().text

    def __repr__(self) -> str:
        return f"<Option {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Option) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (_Detached([self.key], self._details()),)


def options_at(source: Snapshot | _Detached) -> list[Option]:
    options = []
    for index in range(source.option_count):
        option = Option()  # an `__init__` would take as long as the native step
        option._source, option._index = source, index
        options.append(option)
    return options


def _unpickled(source: _Detached) -> Option:
    return options_at(source)[0]


def index_at(snapshot: Snapshot, option: int | Option, listed: Sequence[object]) -> int:
    """Of an option or an index. `listed` was handed out for this decision, and may have been rearranged."""
    count = snapshot.option_count
    if isinstance(option, Option):
        if option._source is snapshot:
            return option._index
        if option.key in snapshot.keys:
            return snapshot.keys.index(option.key)
    elif (type(option) is int or hasattr(option, "__index__")) and 0 <= option < count:
        meant = listed[option] if option < len(listed) else None
        if not isinstance(meant, Option) or (meant._source is snapshot and meant._index == option):
            return int(option)
        if meant.key == snapshot.keys[option]:
            return int(option)
        raise UsageError(
            f"the list of options has been rearranged, so the index {option} could mean two moves; "
            "apply the option itself"
        )
    if not count:
        raise UsageError("the game is over, so there is no option to apply")
    raise UsageError(f"{option!r} is not an option here; give an index from 0 to {count - 1}")
