"""The checked tree: what a game means once dialects, names and types are settled.

Declared constants are already replaced by their values. Nodes compare by identity and each stands at
one place in the tree, so analyses can keep their findings in sets and dicts of nodes.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from enum import Enum
from functools import cache
from typing import Literal, TypeVar, dataclass_transform

from cardsim.errors import Diagnostic, Position, Source
from cardsim.language.bundle import SourceBundle
from cardsim.language.limits import Limits


class Type(Enum):
    """The type of an expression. Its value names it in messages."""

    INT = "a number"
    BOOL = "a test"
    STR = "a name"
    MAP = "a point map"
    CARD = "a card"
    PLAYER = "a player"
    TEAM = "a team"
    PILE = "a pile"  # accepted wherever CARDS is
    CARDS = "cards"
    PILES = "piles"  # accepted wherever GROUPS is
    GROUPS = "groups of cards"
    INTS = "numbers"
    STRS = "names"
    PLAYERS = "players"
    TEAMS = "teams"


MEMBER_TYPE = {
    Type.PILE: Type.CARD,
    Type.CARDS: Type.CARD,
    Type.PILES: Type.PILE,
    Type.GROUPS: Type.CARDS,
    Type.INTS: Type.INT,
    Type.STRS: Type.STR,
    Type.PLAYERS: Type.PLAYER,
    Type.TEAMS: Type.TEAM,
}
CARD_SEQUENCES = (Type.PILE, Type.CARDS)
GROUP_SEQUENCES = (Type.PILES, Type.GROUPS)

PileKind = Literal["vloc", "iloc", "hloc", "oloc", "mem"]
End = Literal["top", "bottom"]

_Class = TypeVar("_Class")


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: type[_Class]) -> type[_Class]:
    """Declare a kind of node."""
    return dataclass(frozen=True, eq=False, repr=False)(cls)


@node
class Node:
    position: Position


@node
class Expr(Node):
    type: Type


@node
class Stmt(Node):
    pass


@node
class Binding:
    """A variable, shared by its binder and every use of it. The name has no apostrophe."""

    name: str
    type: Type


# Values of any type


@node
class Var(Expr):
    binding: Binding


@node
class Cell(Expr):
    """`sto` (INT), `str` (STR) or `points` (MAP). An owner of None is the game."""

    owner: Expr | None
    key: Expr


# Numbers


@node
class Number(Expr):
    value: int


@node
class Arithmetic(Expr):
    """`+` and `*` take two or more operands, `tri` and `fib` one, the others two."""

    operator: Literal["+", "-", "*", "//", "%", "^", "tri", "fib"]
    operands: tuple[Expr, ...]


@node
class Random(Expr):
    low: Expr
    high: Expr


@node
class Size(Expr):
    collection: Expr


@node
class Score(Expr):
    card: Expr
    points: Cell


@node
class Total(Expr):
    """`sum`, `scoremax` or `scoremin`."""

    operator: Literal["sum", "max", "min"]
    cards: Expr
    points: Cell


@node
class NumberOf(Expr):
    """`pid` or `tid`. The first player or team has the number `base`."""

    who: Expr
    base: int


@node
class SumOver(Expr):
    """`all` with a number for its body."""

    collection: Expr
    binding: Binding
    body: Expr


# Tests


@node
class Compare(Expr):
    operator: Literal["==", "!=", "<", "<=", ">", ">="]
    left: Expr
    right: Expr


@node
class Logic(Expr):
    operator: Literal["and", "or"]
    operands: tuple[Expr, ...]


@node
class Not(Expr):
    operand: Expr


@node
class Quantifier(Expr):
    operator: Literal["all", "any"]
    collection: Expr
    binding: Binding
    body: Expr


# Names, cards, players and teams


@node
class Name(Expr):
    value: str


@node
class Attribute(Expr):
    """`cardatt`."""

    key: Expr
    card: Expr


@node
class CardAt(Expr):
    """A card of a sequence, by its end or its index from 0. As a destination, a place in a pile."""

    cards: Expr
    at: End | Expr


@node
class BestCard(Expr):
    operator: Literal["max", "min"]
    cards: Expr
    points: Cell


@node
class Turn(Expr):
    """`(current player)`, `(next team)` and so on; the type tells a player from a team."""

    which: Literal["current", "next", "previous"]


@node
class Numbered(Expr):
    """`(INT player)` or `(INT team)`. The first has the number `base`."""

    number: Expr
    base: int


@node
class OwnerOf(Expr):
    card: Expr


@node
class TeamOf(Expr):
    player: Expr


# Collections


@node
class Everyone(Expr):
    """`player` or `team`, or with `others` all but the current one."""

    others: bool


@node
class Members(Expr):
    """A team that stands where a collection is needed."""

    team: Expr


@node
class Names(Expr):
    values: tuple[str, ...]


@node
class Range(Expr):
    low: Expr
    high: Expr


@node
class Pile(Expr):
    """A location. Its owner is a player, a team, or None for the game; no index means 0."""

    owner: Expr | None
    kind: PileKind
    name: Expr
    index: Expr | None


@node
class Filter(Expr):
    """It has the type of its collection, except that a PILE gives CARDS."""

    collection: Expr
    binding: Binding
    body: Expr


@node
class Combine(Expr):
    """`union`, `intersect` or `disjunction` of the groups. Written-out operands are a GroupList."""

    operator: Literal["union", "intersect", "disjunction"]
    groups: Expr


@node
class Slice(Expr):
    end: End
    count: Expr
    cards: Expr


@node
class RunAtEnd(Expr):
    """`run top` or `run bottom`."""

    end: End
    length: Expr
    cards: Expr
    points: Cell


@node
class GroupAt(Expr):
    """One of GROUPS (giving CARDS) or of PILES (giving a PILE). Here "top" is the first."""

    groups: Expr
    at: End | Expr


@node
class GroupList(Expr):
    groups: tuple[Expr, ...]


@node
class GroupEach(Expr):
    """`all` with cards for its body. It gives GROUPS, also when the body is a pile."""

    collection: Expr
    binding: Binding
    body: Expr


@node
class Partition(Expr):
    """Several written operands are joined by a union first."""

    key: Expr
    cards: Expr


@node
class Tuples(Expr):
    count: Expr
    cards: Expr
    points: Cell


@node
class Subsets(Expr):
    cards: Expr


@node
class Runs(Expr):
    largest: bool
    length: Expr
    cards: Expr
    points: Cell


@node
class Indexed(Expr):
    owner: Expr | None
    kind: PileKind
    name: Expr


# Actions


@node
class Create(Stmt):
    """Put new cards, by their numbers in `Rules.cards`, on a pile that is not `mem`."""

    cards: range
    pile: Expr


@node
class Move(Stmt):
    """The destination's `cards` is a PILE that is not `mem`. `actual` is gone by now."""

    card: Expr
    to: CardAt


@node
class MoveAll(Stmt):
    """`repeat all` of a move. The source is at an end."""

    source: CardAt
    to: CardAt


@node
class Remember(Stmt):
    """The destination's `cards` is a `mem` PILE."""

    card: Expr
    to: CardAt


@node
class Forget(Stmt):
    """The place's `cards` is a `mem` PILE."""

    place: CardAt


@node
class ForgetAll(Stmt):
    pile: Expr


@node
class Shuffle(Stmt):
    """Any PILE, `mem` included."""

    pile: Expr


@node
class SwapCards(Stmt):
    first: Expr
    second: Expr


@node
class SwapPiles(Stmt):
    """Two PILEs, neither of them `mem`."""

    first: Expr
    second: Expr


@node
class SetCell(Stmt):
    """Write a number or a name."""

    cell: Cell
    value: Expr


@node
class MapTest(Node):
    key: Expr
    value: Expr


@node
class MapEntry(Node):
    tests: tuple[MapTest, ...]
    points: Expr


@node
class SetMap(Stmt):
    cell: Cell
    entries: tuple[MapEntry, ...]


@node
class Increase(Stmt):
    """`inc` (sign 1) or `dec` (sign -1)."""

    cell: Cell
    sign: int
    amount: Expr


@node
class Cycle(Stmt):
    which: Literal["current", "next"]
    player: Expr


@node
class Pass(Stmt):
    pass


# Control


@node
class Repeat(Stmt):
    count: Expr
    body: Stmt


@node
class Do(Stmt):
    body: tuple[Stmt, ...]


@node
class Guard(Stmt):
    test: Expr
    body: Stmt


@node
class ForEach(Stmt):
    """`all`, or `any` outside a choice."""

    collection: Expr
    binding: Binding
    body: Stmt


@node
class Fork(Stmt):
    """`any` inside a choice."""

    collection: Expr
    binding: Binding
    body: Stmt


@node
class Let(Stmt):
    """The value is of any type but MAP. A PILE is bound as the pile itself."""

    value: Expr
    binding: Binding
    body: Stmt


@node
class Choice(Node):
    statements: tuple[Stmt, ...]


@node
class Stage(Node):
    over: Literal["player", "team"]
    end: Expr
    blocks: tuple[Block, ...]


Block = Stage | Choice | Stmt
# Each of these makes an option exist. MoveAll and ForgetAll do so only if they find a card.
SINGLE_ACTIONS = (
    Move,
    Remember,
    Forget,
    Shuffle,
    SwapCards,
    SwapPiles,
    SetCell,
    SetMap,
    Increase,
    Cycle,
    Pass,
)
Loop = ForEach | Fork | Filter | Quantifier | SumOver | GroupEach


@dataclass(frozen=True)
class Card:
    attributes: Mapping[str, str]
    back: str


@node
class Rules(Node):
    """A checked game. Its blocks begin with a Create for each deck."""

    name: str
    bundle: SourceBundle
    dialect: int
    constants: Mapping[str, int | str | tuple[str, ...] | range]  # each declared value, after settings
    limits: Limits
    seats: int
    teams: tuple[tuple[int, ...], ...]  # seats from 0; teams of one if the file lists none
    cards: tuple[Card, ...]  # a card's number is its index here
    blocks: tuple[Block, ...]
    higher_wins: bool
    scoring: Expr
    winning_score: int | None  # from `(win N)`: with one side, this score or a better one is a win
    labels: Mapping[Stmt, str]  # the names that `label` gives to options
    warnings: tuple[Diagnostic, ...]

    @property
    def source(self) -> Source:
        """The main file."""
        return self.bundle.main


@cache
def field_names(kind: type[Node]) -> tuple[str, ...]:
    """A node's fields, less its position."""
    return tuple(field.name for field in fields(kind) if field.name != "position")


def children(parent: Node) -> Iterator[Node]:
    """The nodes directly below one, in the order they are evaluated."""
    kind: type = type(parent)
    for name in field_names(kind):
        value = getattr(parent, name)
        if isinstance(value, Node):
            yield value
        elif isinstance(value, tuple):
            yield from (item for item in value if isinstance(item, Node))


def walk(root: Node) -> Iterator[Node]:
    """A node and all below it, parents first."""
    waiting = [root]
    while waiting:
        current = waiting.pop()
        yield current
        waiting.extend(reversed(list(children(current))))
