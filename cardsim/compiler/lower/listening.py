"""Telling a listener what each action shows the players, without changing what the action does."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from cardsim.analysis.visibility import Transfer, Visibility
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.sequences import Sequences
from cardsim.compiler.storage import Pile
from cardsim.jit.ir import Value
from cardsim.language import tree as t


class Listener(Protocol):
    """Each method writes the code for one event. That code runs only if `is_on` holds."""

    @property
    def is_on(self) -> Value: ...

    def take_up(self, card: Value, transfer: Transfer) -> None:
        """The coming action will handle this card."""

    def lay_down(self) -> None:
        """The action is over, and the cards that it took up lie where it put them."""

    def shuffle(self, pile: Pile) -> None:
        """A real pile is about to be shuffled."""

    def create(self, pile: Pile, cards: range) -> None:
        """New cards are about to be put on a pile."""


@dataclass
class Announcer(Writer):
    """Without a listener it writes no code."""

    sequences: Sequences
    expressions: Expressions
    listener: Listener | None

    def announce(self, event: Callable[[Listener], None]) -> None:
        """The event may evaluate parts of the coming action. That uses up neither chance nor steps."""
        if self.listener:
            with self.f.when(self.listener.is_on):
                chance, steps = self.context.chance.get(), self.context.steps.get()
                event(self.listener)
                self.context.chance.set(chance)
                self.context.steps.set(steps)

    @contextmanager
    def transfers(self, action: t.Stmt) -> Iterator[None]:
        """Announce the cards that an action handles, around the block that performs it."""
        transfers = Visibility(self.rules).transfers(action) if self.listener else []

        def take_up(listener: Listener) -> None:
            for transfer in transfers:
                with self._each_card(transfer, action) as card:
                    listener.take_up(card, transfer)

        if transfers:
            self.announce(take_up)
        yield
        if self.listener and transfers:
            with self.f.when(self.listener.is_on):
                self.listener.lay_down()

    @contextmanager
    def silenced(self) -> Iterator[None]:
        """Write actions that are only tried, and that nobody hears of."""
        listener, self.listener = self.listener, None
        yield
        self.listener = listener

    @contextmanager
    def _each_card(self, transfer: Transfer, action: t.Stmt) -> Iterator[Value]:
        source = transfer.cards
        if source.type is t.Type.CARD:
            yield self.expressions.present_card(source, action).number
            return
        cards = self.expressions.unsorted(source) if transfer.as_it_lies else self.expressions.cards(source)
        with self.sequences.listed(cards, source).each(downward=transfer.top_first) as card:
            yield card
