"""Which orders the rules ever read.

Where an order cannot affect the game, both engines use the order of card numbers instead. That lets
the compiler hold those cards as a bit mask, and still agree with the interpreter move for move.
"""

from __future__ import annotations

from cardsim.analysis.effects import Effects, Resource
from cardsim.analysis.forks import Forks
from cardsim.analysis.piles import Piles
from cardsim.analysis.places import Place, Places
from cardsim.analysis.provenance import Provenance, inputs
from cardsim.language import tree as t

_CARD_ORDERS = (*t.CARD_SEQUENCES, *t.GROUP_SEQUENCES)


class Order:
    def __init__(
        self,
        rules: t.Rules,
        places: Places,
        provenance: Provenance,
        effects: Effects,
        piles: Piles,
        forks: Forks,
    ) -> None:
        self._places = places
        self._provenance = provenance
        self._effects = effects
        self._families = piles.families
        self._blind = forks.blind
        self._reshuffled = {
            move for node in places.nodes if isinstance(node, t.Do) for move in self._lost(node)
        }
        self.piles: set[Place] = {place for place in piles.families if place.kind == "mem"}
        self.cards: set[t.Expr] = set()  # cards whose order is read, or groups of such cards
        self.groups: set[t.Expr] = set()  # groups whose order among themselves is read

        for node in places.nodes:
            if isinstance(node, t.GroupAt):
                self._read_groups(node.groups)
            elif isinstance(node, t.Slice | t.RunAtEnd):
                self._read_cards(node.cards)
            elif isinstance(node, t.Fork) and node.binding in self._blind:
                self._read_members(node.collection)
        skipped = {node.to for node in places.nodes if isinstance(node, t.Move | t.MoveAll | t.Remember)}
        skipped |= {node.source for node in places.nodes if isinstance(node, t.MoveAll)}
        for node in places.nodes:
            if isinstance(node, t.CardAt) and node not in skipped:
                self._read_cards(node.cards)

        known = -1
        while known != len(self.piles):
            known = len(self.piles)
            for node in places.nodes:
                if isinstance(node, t.MoveAll) and self._keeps_order(node):
                    self._read_cards(node.source.cards)
                elif (
                    isinstance(node, t.ForEach)
                    and node.collection.type in _CARD_ORDERS
                    and not self._commutes(node)
                ):
                    self._read_members(node.collection)

    def _read_members(self, collection: t.Expr) -> None:
        if collection.type in t.CARD_SEQUENCES:
            self._read_cards(collection)
        elif collection.type in t.GROUP_SEQUENCES:
            self._read_groups(collection)

    def _read_cards(self, expr: t.Expr) -> None:
        if expr in self.cards:
            return
        self.cards.add(expr)
        match expr:
            case t.Pile() | t.Indexed():
                for place in self._places.of(expr):
                    self.piles.update(self._families[place].places)
            case t.Runs() | t.RunAtEnd():
                return  # sorted by score, whatever the source's order
            case t.Combine():
                self._read_groups(expr.groups)
            case t.Tuples():
                self._read_groups(expr)
            case t.Partition() | t.Subsets() if not self._provenance.is_distinct(expr):
                self._read_groups(expr)
        for inner in inputs(expr, self._places):
            self._read_cards(inner)

    def _read_groups(self, expr: t.Expr) -> None:
        if expr in self.groups:
            return
        self.groups.add(expr)
        match expr:
            case t.Partition() | t.Subsets() | t.Tuples():
                self._read_cards(expr.cards)
            case t.GroupEach():
                self._read_members(expr.collection)
            case t.Var() | t.Filter():
                self._read_groups(inputs(expr, self._places)[0])

    def _keeps_order(self, move: t.Move | t.MoveAll) -> bool:
        return move not in self._reshuffled and not self.piles.isdisjoint(self._places.of(move.to.cards))

    def _lost(self, block: t.Do) -> list[t.MoveAll]:
        """The moves into a pile of the game that is shuffled before anything reads it."""
        lost: list[t.MoveAll] = []
        shuffled: set[Resource] = set()
        for statement in reversed(block.body):
            shuffled -= self._effects.reads(statement)
            if isinstance(statement, t.Shuffle) and _is_fixed(statement.pile):
                shuffled |= self._places.of(statement.pile)
            for move in t.walk(statement):
                if isinstance(move, t.MoveAll) and _is_fixed(move.to.cards):
                    lost += [move] * (self._places.of(move.to.cards) <= shuffled)
        return lost

    def _commutes(self, loop: t.ForEach) -> bool:
        """Whether the rounds of a loop have the same effect in any order."""
        reads: set[Resource] = set()
        added: set[Resource] = set()
        assigned: list[Resource] = []
        moves: list[t.Move | t.MoveAll] = []
        for node in (node for node in t.walk(loop.body) if isinstance(node, t.Stmt)):
            match node:
                case t.Increase():
                    reads |= self._effects.address_reads(node.cell) | self._effects.reads(node.amount)
                    added |= self._places.of(node.cell)
                case t.SetCell(value=t.Number() | t.Name()):
                    reads |= self._effects.reads(node)
                    assigned += self._places.of(node.cell)
                case (
                    t.Move(card=t.Var(binding=moved)) | t.MoveAll(source=t.CardAt(cards=t.Var(binding=moved)))
                ):
                    if moved is not loop.binding or self._keeps_order(node):
                        return False
                    reads |= self._effects.address_reads(node.to)
                    moves.append(node)
                case t.Do() | t.Pass() | t.Guard() | t.Let() | t.ForEach() | t.Repeat():
                    for part in t.children(node):
                        if isinstance(part, t.Expr):
                            reads |= self._effects.reads(part)
                case _:
                    return False
        if moves and loop.binding.type is t.Type.CARD and not self._provenance.is_distinct(loop.collection):
            return False
        if (
            moves
            and loop.binding.type is not t.Type.CARD
            and not self._provenance.are_disjoint(loop.collection)
        ):
            return False
        if len(set(assigned)) < len(assigned) or not added.isdisjoint(assigned):
            return False
        return (reads - {"chance", loop.binding}).isdisjoint(self._effects.writes(loop.body))


def _is_fixed(pile: t.Expr) -> bool:
    return (
        isinstance(pile, t.Pile)
        and pile.owner is None
        and pile.index is None
        and isinstance(pile.name, t.Name)
    )
