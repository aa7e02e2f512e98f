"""Evaluating any expression and performing any statement. What each form does is in `forms/`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol, TypeVar, runtime_checkable

from cardsim.analysis.piles import Family
from cardsim.analysis.visibility import Transfer, Visibility
from cardsim.compiler.layout import Layout
from cardsim.compiler.lower import draws, names, sequences
from cardsim.compiler.lower.context import Context
from cardsim.compiler.lower.loops import Loops
from cardsim.compiler.lower.points import Points
from cardsim.compiler.lower.turns import Turns
from cardsim.compiler.lower.values import Card, Cards, CardsByNumber, Counted, Members
from cardsim.compiler.lower.variables import Variables
from cardsim.compiler.storage import Pile
from cardsim.errors import Cause
from cardsim.jit import bits
from cardsim.jit.ir import Function, Value, Variable
from cardsim.language import tree as t

_Lowering = TypeVar("_Lowering", bound=Callable[..., object])

# Forms hold one another, so their lowerings call one another. Going through this table needs no imports.
LOWERINGS: dict[type[t.Node], Callable[..., Any]] = {}


def lowers(*kinds: type[t.Node]) -> Callable[[_Lowering], _Lowering]:
    """Register `lowering(writer, node)` for these kinds of node.

    By the node's type it returns a `Value`, `Card`, `Pile`, `Cards` or `Members`, or None for a
    statement. One that returns `Members` is also told whether they must be `lasting`.
    """

    def register(lowering: _Lowering) -> _Lowering:
        for kind in kinds:
            if kind in LOWERINGS:
                raise TypeError(f"{kind.__name__} has two lowerings")
            LOWERINGS[kind] = lowering
        return lowering

    return register


class Listener(Protocol):
    """Each method writes the code for one event. That code runs only if `is_on` holds."""

    @property
    def is_on(self) -> Value: ...

    def begin(self, statement: t.Stmt) -> None:
        """It is about to run. Unlike the others, this must test `is_on` itself, if it writes any code."""

    def take_up(self, card: Value, transfer: Transfer) -> None:
        """The coming action will handle this card."""

    def lay_down(self) -> None:
        """The action is over, and the cards that it took up lie where it put them."""

    def shuffle(self, pile: Pile) -> None:
        """A real pile is about to be shuffled."""

    def create(self, pile: Pile, cards: range) -> None:
        """New cards are about to be put on a pile."""

    def audience(self, seats: Members) -> AbstractContextManager[None]:
        """What the block reveals, it reveals to these seats."""

    def reveal(self, card: Value, allowed: Value) -> None:
        """The audience learns that the card, where it lies, is one of a mask."""

    def say(self, node: t.Say, values: Callable[[], Sequence[Value]]) -> None:
        """With those of its values that are no cards."""

    def start(self) -> None:
        """`advance` has been called, perhaps at the start of a game."""

    def finish(self) -> None:
        """A block has run."""

    def offer(self) -> None:
        """The options of a decision have been listed."""


@runtime_checkable
class Dealer(Protocol):
    """A listener that also settles all chance, in place of the rules' stream."""

    def draw(self, count: Value) -> Value: ...

    def mix(self, pile: Pile) -> None:
        """Shuffle a real pile."""

    def rest_before(self, block: t.Stmt) -> None:
        """It may stop the game here, as a decision would."""

    def resume(self) -> None:
        """Go on from such a stop, if the state stands at one."""


ListenerMaker = Callable[["Writer"], Listener]


class Writer(Context):
    """Writes the rules into one native function. Without a listener it writes no code for one."""

    pick_member: Callable[[t.Fork], None]  # what a fork does; set by whatever is running a path

    def __init__(self, f: Function, layout: Layout, listener: ListenerMaker | None = None) -> None:
        super().__init__(f, layout)
        self.turns = Turns(self)
        self.variables = Variables(self)
        self.loops = Loops(self, self.variables)
        self._listener = listener(self) if listener else None
        self.dealer = self._listener if isinstance(self._listener, Dealer) else None
        self.supposed: dict[t.Expr, Card] = {}  # cards to take for those in some places, to try a test on
        self.given: dict[t.Expr, Cards] = {}  # cards that the caller of this function has evaluated
        self._hoisted: dict[t.Expr, Members] = {}
        self._acted: Variable | None = None  # only a path that acts is an option

    @property
    def is_heard(self) -> bool:
        """Whether a listener follows the statements. None may then be left out."""
        return self._listener is not None

    def _lower(self, node: t.Node, **settings: bool) -> Any:
        if isinstance(node, t.Var):
            return self.variables[node.binding]
        if type(node) not in LOWERINGS:
            raise t.UnknownNode(node, "what the lowering is")
        return LOWERINGS[type(node)](self, node, **settings)

    # Expressions

    def value(self, expr: t.Expr) -> Value:
        """A number, test, name, player or team."""
        value: Value = self._lower(expr)
        return value

    def draw(self, count: Value) -> Value:
        """The rules draw a number from 0 to count - 1."""
        return self.dealer.draw(count) if self.dealer else draws.draw(self.chance, count)

    def owner(self, owner: t.Expr | None) -> Value:
        """The player or team that owns a pile or a cell, or 0 for the game."""
        return self.f.constant(0) if owner is None else self.value(owner)

    def card(self, expr: t.Expr) -> Card:
        card: Card = self.supposed.get(expr) or self._lower(expr)
        return card

    def present_card(self, expr: t.Expr, user: t.Node) -> Card:
        """The card, after stopping at its user if there is none."""
        card = self.card(expr)
        if not self.facts.bounds.is_sure(expr):
            number = card.number
            is_missing = number.mask.eq(0) if isinstance(number, bits.Only) else number >= self.layout.deck
            self.exits.stop_if(is_missing, Cause.NO_CARD, user)
        return card

    def pile(self, expr: t.Expr) -> Pile:
        pile: Pile = self._lower(expr)
        return pile

    def cards(self, expr: t.Expr) -> Cards:
        """By number, unless the rules read the order."""
        return sequences.normal(self, self.unsorted(expr), expr)

    def unsorted(self, expr: t.Expr) -> Cards:
        """The cards, for a use that does not depend on their order."""
        if expr in self.given:
            return self.given[expr]
        return sequences.contents(self, self.pile(expr)) if expr.type is t.Type.PILE else self._lower(expr)

    def members(self, expr: t.Expr, *, lasting: bool = False) -> Members:
        """Any collection. `lasting` members stay right while cards move."""
        if expr.type in t.CARD_SEQUENCES:
            return self.members_of(self.cards(expr), expr, lasting=lasting)
        members: Members = self._lower(expr, lasting=lasting)
        # These two hand on the groups of another expression, whose order the rules may read elsewhere.
        hands_on = isinstance(expr, t.Var | t.Filter) and expr.type is t.Type.GROUPS
        if hands_on and expr not in self.facts.order.cards:
            return Counted(members.count(), lambda place: sequences.normal(self, members.at(place), expr))
        return members

    def members_of(self, cards: Cards, expr: t.Expr, *, lasting: bool = False) -> Members:
        """The same for cards that the expression has already given."""
        if cards.order is None:
            return CardsByNumber(sequences.support(self, cards), cards.homes)
        listing = sequences.listed(self, sequences.lasting(self, cards, expr) if lasting else cards, expr)
        return Counted(listing.count, lambda place: Card(listing.cards[place], cards.homes), cards.homes)

    def evaluate(self, expr: t.Expr, *, lasting: bool = False) -> object:
        """An expression of any type but a point map."""
        match expr.type:
            case t.Type.CARD:
                return self.card(expr)
            case t.Type.PILE:
                return self.pile(expr)
            case t.Type.CARDS:
                return self.cards(expr)
        return self.members(expr, lasting=lasting) if expr.type in t.MEMBER_TYPE else self.value(expr)

    def bind_let(self, node: t.Let) -> None:
        self.variables.bind(node, self.evaluate(node.value, lasting=self.variables.is_disturbed(node)))

    def address(self, cell: t.Cell) -> tuple[Family, Value]:
        """A cell's family, and its index in that family's fields."""
        family = self.layout.family(cell)
        owner, keys = self.owner(cell.owner), [place.name for place in family.places]
        rank = names.by_name(self.layout, cell.key, self.value(cell.key), keys.index)
        return family, rank * self.facts.piles.owners[family.places[0].owner] + owner

    def points(self, cell: t.Cell) -> Points:
        return Points(self.storage, *self.address(cell))

    def home(self, card: Card, expr: t.Expr) -> Pile:
        """The pile that a real card lies in."""
        if not (card.homes and self.facts.provenance.is_fresh(expr)):
            return self.storage.home(card.number)
        number = card.homes[0].number
        for pile in card.homes[1:]:
            number = bits.has(self.storage.mask(pile), card.number).choose(pile.number, number)
        families = {pile.family for pile in card.homes}
        return Pile(number, families.pop() if len(families) == 1 else None)

    def rounds(self, loop: t.Loop, *, lasting: bool = False) -> Members:
        """The members of a loop, paid for."""
        collection, bounds = loop.collection, self.facts.bounds
        members = self._hoisted.get(collection) or self.members(collection, lasting=lasting)
        capped = isinstance(loop, t.GroupEach) or (isinstance(loop, t.Filter) and loop.type is t.Type.INTS)
        if capped and bounds.size(collection) > bounds.members:
            self.exits.stop_if(members.count() > bounds.members, Cause.MEMBERS, loop)
        self.loops.pay(loop, members.count)
        return members

    @contextmanager
    def hoisted(self, collection: t.Expr) -> Iterator[Members]:
        """Evaluate a collection now, for the loop over it that the block will write."""
        self._hoisted[collection] = self.members(collection)
        yield self._hoisted[collection]
        del self._hoisted[collection]

    # Statements

    def perform(self, statement: t.Stmt) -> None:
        if self._listener:
            self._listener.begin(statement)
        with self._transfers(statement):
            self._lower(statement)
            if statement.always_acts:
                self.note_action(self.f.constant(1, 1))

    def note_action(self, happens: Value) -> None:
        """A form that acts only sometimes says so itself."""
        if self._acted:
            self._acted.set(self._acted.get() | happens)

    @contextmanager
    def noting_actions(self) -> Iterator[Callable[[], Value]]:
        """Give a function that tells whether anything performed in the block has acted so far."""
        before, self._acted = self._acted, self.f.variable(0, 1)
        yield self._acted.get
        self._acted = before

    # Telling the listener

    def announce(self, event: Callable[[Listener], None]) -> None:
        """The event may evaluate parts of the coming action. That uses up neither chance nor steps."""
        if self._listener:
            with self.f.when(self._listener.is_on):
                chance, steps = self.chance.get(), self.steps.get()
                event(self._listener)
                self.chance.set(chance)
                self.steps.set(steps)

    @contextmanager
    def _transfers(self, action: t.Stmt) -> Iterator[None]:
        """Announce the cards that an action handles, around the block that performs it."""
        transfers = Visibility(self.rules).transfers(action) if self._listener else []

        def take_up(listener: Listener) -> None:
            for transfer in transfers:
                with self._each_card(transfer, action) as card:
                    listener.take_up(card, transfer)

        if transfers:
            self.announce(take_up)
        yield
        if self._listener and transfers:
            with self.f.when(self._listener.is_on):
                self._listener.lay_down()

    @contextmanager
    def silenced(self) -> Iterator[None]:
        """Write actions that are only tried, and that nobody hears of."""
        listener, dealer, self._listener, self.dealer = self._listener, self.dealer, None, None
        yield
        self._listener, self.dealer = listener, dealer

    @contextmanager
    def _each_card(self, transfer: Transfer, action: t.Stmt) -> Iterator[Value]:
        source = transfer.cards
        if source.type is t.Type.CARD:
            yield self.present_card(source, action).number
            return
        cards = self.unsorted(source) if transfer.as_it_lies else self.cards(source)
        with sequences.listed(self, cards, source).each(downward=transfer.top_first) as card:
            yield card
