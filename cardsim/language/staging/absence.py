"""Passing over the players who are out, in stages and wherever a neighbour is meant."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from cardsim.errors import Position
from cardsim.language import tree as t
from cardsim.language.copying import Copier
from cardsim.language.surface import OUT, Neighbour, is_active
from cardsim.language.tree import Type


def without_absent_players(rules: t.Rules, labels: dict[t.Stmt, str]) -> t.Rules:
    nodes = list(t.walk(rules))
    written = (node.cell.key for node in nodes if isinstance(node, t.SetCell))
    can_be_out = any(isinstance(key, t.Name) and key.value == OUT for key in written)
    if not can_be_out and not any(isinstance(node, Neighbour) for node in nodes):
        return rules
    return _Skipper(rules.seats, can_be_out, labels).copy(rules, {})


class _Skipper(Copier):
    def __init__(self, seats: int, can_be_out: bool, labels: dict[t.Stmt, str]) -> None:
        super().__init__(labels)
        self._seats, self._can_be_out = seats, can_be_out

    def finish(self, node: Any) -> Any:
        match node:
            case Neighbour():
                return self._first_active(self._along(node.player, node.step), node.step)
            case t.Turn(type=Type.PLAYER, which="next" | "previous"):
                return self._first_active(node, 1 if node.which == "next" else -1)
            case t.Stage(over="player") if self._can_be_out:
                return self._stage(node)
        return node

    def _stage(self, stage: t.Stage) -> t.Aside:
        at = stage.position
        anyone = t.Binding("P", Type.PLAYER)
        players, test = t.Everyone(at, Type.PLAYERS, False), is_active(t.Var(at, Type.PLAYER, anyone))
        nobody = t.Not(at, Type.BOOL, t.Quantifier(at, Type.BOOL, "any", players, anyone, test))
        hand_on = t.Cycle(at, "current", self._first_active(_current(at), 1))
        skip = t.Guard(at, t.Not(at, Type.BOOL, is_active(_current(at))), hand_on, is_written=False)
        end = t.Logic(stage.end.position, Type.BOOL, "or", (nobody, stage.end))
        # The first end test too is made for a player who is in.
        first = self._first_active(_current(at), 1)
        return t.Aside(at, first, (replace(stage, end=end, blocks=(skip, *stage.blocks)),))

    def _first_active(self, player: t.Expr, step: int) -> t.Expr:
        """This player or, if it is out, the nearest that is not. If all are out, this player."""
        if not self._can_be_out:
            return player
        at, start = player.position, t.Binding("P", Type.PLAYER)

        def seat(distance: int) -> t.Expr:
            return self._along(t.Var(at, Type.PLAYER, start), step * distance)

        tests = tuple(is_active(seat(distance)) for distance in range(self._seats))
        values = tuple(map(seat, range(self._seats + 1)))
        return t.LetValue(at, Type.PLAYER, player, start, t.Select(at, Type.PLAYER, tests, values))

    def _along(self, player: t.Expr, distance: int) -> t.Expr:
        at = player.position
        if not distance % self._seats:
            return player
        steps, seats = (t.Number(at, Type.INT, one) for one in (distance % self._seats, self._seats))
        total = t.Arithmetic(at, Type.INT, "+", (t.NumberOf(at, Type.INT, player, 0), steps))
        return t.Numbered(at, Type.PLAYER, t.Arithmetic(at, Type.INT, "%", (total, seats)), 0)


def _current(at: Position) -> t.Expr:
    return t.Turn(at, Type.PLAYER, "current")
