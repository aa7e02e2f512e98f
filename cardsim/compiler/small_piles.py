"""Proving that a pile never holds more than one card, so that it needs no links.

The proof plays the game with all else forgotten. A situation is only whose turn it is, and which of the
owners have a card in their pile. A test that this does not settle may go either way.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from typing import NamedTuple

from cardsim.analysis import Analysis
from cardsim.analysis.piles import Family
from cardsim.analysis.places import Place
from cardsim.compiler.exclusion import Demand
from cardsim.compiler.legality import is_every_seat, surely_acts, written_count
from cardsim.language import tree as t

# A proof is given up rather than keep the user waiting, or run out of Python's stack.
_MOST_PROOFS = 32
_MOST_WORK = 6000  # situations that meet a node
_MOST_DEPTH = 50  # of nodes within one another


class _Situation(NamedTuple):
    filled: int = 0  # a bit for each owner
    seat: int = 0
    queued: int | None = None
    acted: bool = True  # false within an option that has yet to act


_Situations = set[_Situation]
_Seats = Mapping[t.Binding, int]  # the variables whose seats are known


class _Unproved(Exception):
    pass


def single_card_families(rules: t.Rules, facts: Analysis) -> set[Family]:
    """Of real piles whose order is read. They are never shuffled either."""
    level: list[t.Node] = [rules]
    for _ in range(_MOST_DEPTH):
        level = [child for node in level for child in t.children(node)]
    if level:
        return set()
    families = (facts.piles.families[place] for place in sorted(facts.order.piles) if place.kind != "mem")
    plain = [
        one for one in families if len(one.places) == len(one.indexes) == 1 and one.places[0].owner != "team"
    ]
    return {one for one in plain[:_MOST_PROOFS] if _Proof(rules, facts, one.places[0]).holds()}


class _Proof:
    def __init__(self, rules: t.Rules, facts: Analysis, place: Place) -> None:
        self._rules, self._facts, self._place, self._seats, self._work = rules, facts, place, rules.seats, 0
        self._left: dict[str, _Situations] = defaultdict(set)  # the innermost stage, or its turn, by `end`

    def holds(self) -> bool:
        try:
            self._blocks(self._rules.blocks, {_Situation()})
        except _Unproved:
            return False
        return True

    def _blocks(self, blocks: Sequence[t.Block], now: _Situations) -> _Situations:
        for block in blocks:
            now = self._block(block, now) if now else now
        return now

    def _block(self, block: t.Block, now: _Situations) -> _Situations:
        self._spend(now)
        match block:
            case t.Stmt():
                return self._run(block, now, {})
            case t.Choice():
                start = {one._replace(acted=False) for one in now}
                return {end for one in block.statements for end in self._run(one, start, {}) if end.acted}
            case t.Leave():
                self._left[block.what] |= now
                return set()
            case t.When(repeats=False):
                after = self._blocks(block.blocks, self._where(block.test, True, now, {}))
                return after | self._where(block.test, False, now, {})
            case t.When():
                now = _closure(
                    now, lambda new: self._blocks(block.blocks, self._where(block.test, True, new, {}))
                )
                return self._where(block.test, False, now, {})
            case t.Stage(over="team"):
                return self._stage(block, now)
            case t.Stage():
                return self._in_own_turn(now, lambda one: [one.seat], lambda start: self._stage(block, start))
            case t.Aside():
                return self._in_own_turn(
                    now,
                    lambda one: self._who(block.player, one, {}),
                    lambda start: self._blocks(block.blocks, start),
                )
            case t.Together():
                leaves = any(isinstance(node, t.Leave) for node in t.walk(block))
                if leaves or self._place in self._facts.effects.writes(block):
                    raise _Unproved
                return now
        raise t.UnknownNode(block, "what the flow is")

    def _in_own_turn(
        self,
        now: _Situations,
        first: Callable[[_Situation], Iterable[int]],
        play: Callable[[_Situations], _Situations],
    ) -> _Situations:
        """However play comes out of a compound, the turn outside it is as it was."""
        after: _Situations = set()
        for outer in now:
            left, self._left = self._left, defaultdict(set)
            ends = play({_Situation(outer.filled, seat) for seat in first(outer)})
            after |= {outer._replace(filled=end.filled) for end in ends}
            for what, ends in self._left.items():
                left[what] |= {outer._replace(filled=end.filled) for end in ends}
            self._left = left
        return after

    def _stage(self, stage: t.Stage, now: _Situations) -> _Situations:
        outside, self._left = self._left, defaultdict(set)
        ended = self._where(stage.end, True, now, {})

        def play_a_turn(start: _Situations) -> _Situations:
            after = self._blocks(stage.blocks, start) | self._left.pop("turn", set())
            ended.update(self._where(stage.end, True, after, {}), self._left.pop("stage", ()))
            going_on = self._where(stage.end, False, after, {})
            return (
                {_Situation(one.filled, self._next(one)) for one in going_on}
                if stage.over == "player"
                else going_on
            )

        _closure(self._where(stage.end, False, now, {}), play_a_turn)
        self._left = outside
        return ended

    def _run(self, node: t.Stmt, now: _Situations, seats: _Seats) -> _Situations:
        if not now:
            return now
        self._spend(now)
        if self._facts.effects.writes(node).isdisjoint((self._place, "current", "next")):
            acted = {one._replace(acted=True) for one in now}
            return acted if surely_acts(node) else now | acted
        match node:
            case t.Action():
                return {after for one in now for after in self._act(node, one, seats)}
            case t.Do(is_exclusive=True):
                return now.union(*(self._run(branch, now, seats) for branch in node.body))
            case t.Do():
                for statement in node.body:
                    now = self._run(statement, now, seats)
                return now
            case t.Guard():
                after = self._run(node.body, self._where(node.test, True, now, seats), seats)
                return after | self._where(node.test, False, now, seats)
            case t.Let() if node.value.type is t.Type.PLAYER:
                starts = [(one, seat) for one in now for seat in self._who(node.value, one, seats)]
                return {
                    end
                    for one, seat in starts
                    for end in self._run(node.body, {one}, {**seats, node.binding: seat})
                }
            case t.Let():
                return self._run(node.body, now, seats)
            case t.Fork():
                return now | self._run(node.body, now, seats)
            case t.ForEach() if is_every_seat(node.collection):
                for seat in range(self._seats):
                    now = self._run(node.body, now, {**seats, node.binding: seat})
                return now
            case t.Repeat() if written_count(node) == 1:
                return self._run(node.body, now, seats)
            case t.ForEach() | t.Repeat() | t.While():
                return _closure(now, lambda new: self._run(node.body, new, seats))
        raise t.UnknownNode(node, "what the flow is")

    def _act(self, action: t.Action, before: _Situation, seats: _Seats) -> Iterable[_Situation]:
        after = before._replace(acted=True)
        if isinstance(action, t.Cycle):
            named = self._who(action.player, before, seats)
            return [
                after._replace(seat=one) if action.which == "current" else after._replace(queued=one)
                for one in named
            ]
        if not isinstance(action, t.Move | t.MoveAll):
            raise _Unproved
        fills = self._after_taking(action, before, seats)
        if self._place in self._facts.places.of(action.to.cards):
            owners = self._owners(action.to.cards, before, seats)
            if isinstance(action, t.MoveAll) or any(
                filled >> owner & 1 for filled in fills for owner in owners
            ):
                raise _Unproved
            fills = [filled | 1 << owner for filled in fills for owner in owners]
        may_idle = [] if action.always_acts else [before]
        return [one._replace(filled=filled) for one in (after, *may_idle) for filled in fills]

    def _after_taking(self, move: t.Move | t.MoveAll, now: _Situation, seats: _Seats) -> list[int]:
        card = move.card if isinstance(move, t.Move) else move.source
        if self._place not in self._facts.provenance.homes(card):
            return [now.filled]
        if isinstance(card, t.CardAt) and self._is_ours(card.cards):
            return [now.filled & ~(1 << owner) for owner in self._owners(card.cards, now, seats)]
        fills = [now.filled]  # any of the cards may go
        for owner in range(now.filled.bit_length()):
            fills += [filled ^ 1 << owner for filled in fills if filled >> owner & 1]
            self._spend(fills)
        return fills

    def _where(self, test: t.Expr, outcome: bool, now: _Situations, seats: _Seats) -> _Situations:
        """The situations in which a test may have this outcome."""
        if self._place not in self._facts.effects.reads(test):
            return set(now)
        self._spend(now)
        return {one for one in now if self._may_be(test, outcome, one, seats)}

    def _may_be(self, test: t.Expr, outcome: bool, now: _Situation, seats: _Seats) -> bool:
        match test:
            case t.Not():
                return self._may_be(test.operand, not outcome, now, seats)
            case t.Logic():
                parts = (self._may_be(operand, outcome, now, seats) for operand in test.operands)
                return all(parts) if outcome == (test.operator == "and") else any(parts)
            case t.Quantifier() if is_every_seat(test.collection):
                self._spend(range(self._seats))
                each = ({**seats, test.binding: seat} for seat in range(self._seats))
                parts = (self._may_be(test.body, outcome, now, known) for known in each)
                return all(parts) if outcome == (test.operator == "all") else any(parts)
            case t.Compare(left=t.Size(collection=pile), right=t.Number(value=size)) if self._is_ours(pile):
                demand = Demand(pile, test.operator, size, outcome)
                return any(demand.allows(now.filled >> owner & 1) for owner in self._owners(pile, now, seats))
        return True

    def _is_ours(self, pile: t.Expr) -> bool:
        return isinstance(pile, t.Pile) and self._place in self._facts.places.of(pile)

    def _owners(self, pile: t.Expr, now: _Situation, seats: _Seats) -> Sequence[int]:
        if self._place.owner == "game":
            return [0]
        return self._who(pile.owner if isinstance(pile, t.Pile) else None, now, seats)

    def _who(self, player: t.Expr | None, now: _Situation, seats: _Seats) -> Sequence[int]:
        match player:
            case t.Turn(which="current"):
                return [now.seat]
            case t.Turn(which="next"):
                return [self._next(now)]
            case t.Var() if player.binding in seats:
                return [seats[player.binding]]
        return range(self._seats)

    def _next(self, now: _Situation) -> int:
        return (now.seat + 1) % self._seats if now.queued is None else now.queued

    def _spend(self, cases: Sized) -> None:
        self._work += len(cases)
        if self._work > _MOST_WORK:
            raise _Unproved


def _closure(start: _Situations, step: Callable[[_Situations], _Situations]) -> _Situations:
    """All that any number of steps can lead to."""
    reached, new = set(start), start
    while new:
        new = step(new) - reached
        reached |= new
    return reached
