"""Seats, teams and piles as a seat counts them: as the rules do, or else onward from itself."""

from __future__ import annotations

import re

from cardsim.analysis import analyse
from cardsim.encoding.viewpoints import counted_from
from cardsim.language import tree as t


class Owners:
    def __init__(self, rules: t.Rules, *, is_relative: bool) -> None:
        self._rules, self._piles, self._is_relative = rules, analyse(rules).piles, is_relative

    def counted(self, seat: int, kind: t.Type, member: int) -> int:
        """The member that seat 0 has in the place of this one. Only some types have owners."""
        if not self._is_relative:
            return member
        if kind is t.Type.PILE:
            place, owner, index = self._piles.names[member]
            return self._piles.number(place, counted_from(self._rules, seat, place.owner, owner), index)
        if kind in (t.Type.PLAYER, t.Type.TEAM):
            return counted_from(self._rules, seat, "player" if kind is t.Type.PLAYER else "team", member)
        return member

    def named(self, words: str) -> str:
        """ "seat 1's HAND" becomes "seat +1's HAND"."""
        return re.sub(r"^(seat|team) (?=\d+('s |$))", r"\1 +", words) if self._is_relative else words
