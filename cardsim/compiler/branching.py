"""The module through which a solver walks every way that a game can go.

All chance is put to the hook `deal` as questions. In place of a stream's state, a world's `chance` counts
the questions so far, so that an expression which is evaluated twice gets the same answers. A shuffled stock
is settled only card by card, as it is drawn. The game also rests between blocks that draw, which lets the
solver see that two ways have led to the same state.
"""

from __future__ import annotations

from enum import IntEnum

from cardsim.analysis import analyse
from cardsim.analysis.stocks import drawn_from, stocks_of
from cardsim.compiler.knowledge.watching import Watcher
from cardsim.compiler.layout import Layout, Picked, cell_field
from cardsim.compiler.lower.draws import next_word
from cardsim.compiler.lower.writer import Writer
from cardsim.compiler.storage import Pile, Storage
from cardsim.jit.ir import Module, Value
from cardsim.language import tree as t


class Question(IntEnum):
    """The cards of the pile in question are those that the hooks' `Action` allows."""

    NUMBER = 0  # given a count: which number below it is drawn?
    SHUFFLE = 1  # given a pile: must its cards be settled now? This one is not counted.
    CARD = 2  # given the card in a place, or ANY_CARD: which is really there? -1 if that is settled already


ANY_CARD = -1
_FRAMES: dict[t.Over, list[str]] = {"player": ["seat", "queued"], "team": ["team"]}


class Rest(IntEnum):
    """What `advance` can give here, beside a `Status`."""

    MIDWAY = 4
    ENDING = 5  # no decision can follow


class Brancher(Watcher):
    """The lowering's `Listener` and `Dealer`. It is heard only by a `Recall`, and only while that is on."""

    def __init__(self, writer: Writer) -> None:
        super().__init__(writer)
        self.is_on = self._watch["recalls"][0].ne(0)
        rests = _rests(writer.rules)
        self._first_rest = 2 * len(writer.layout.decisions) + 1
        self._rests = {block: (number, self._f.label()) for number, block in enumerate(rests)}

    def begin(self, statement: t.Stmt) -> None:
        writer = self._writer
        super().begin(statement)
        if not drawn_from(writer.facts, statement).isdisjoint(stocks_of(writer.rules)):
            assert isinstance(statement, t.Move) and isinstance(statement.card, t.CardAt)
            steps = writer.steps.get()
            pile, card = writer.pile(statement.card.cards), writer.present_card(statement.card, statement)
            writer.steps.set(steps)
            self._settle(pile, card.number)

    def draw(self, count: Value) -> Value:
        drawn = self._watch.ask("deal", Question.NUMBER, self._writer.chance.get(), count)
        self._writer.chance.add(1)
        return drawn

    def mix(self, pile: Pile) -> None:
        storage, cursor = self._writer.storage, self._writer.chance
        mask = self._watch.action()["allowed"][0] = storage.mask(pile)
        with self._f.when(self._watch.ask("deal", Question.SHUFFLE, 0, pile.number).ne(0)):
            cards = self._writer.card_buffer(self._writer.layout.deck)
            count = storage.unload(pile, cards)
            with self._f.loop(count) as place:
                cards[place] = self._watch.ask("deal", Question.CARD, cursor.get(), ANY_CARD)
                cursor.add(1)
            storage.reload(pile, cards, count, mask)

    def rest_before(self, block: t.Stmt) -> None:
        if block not in self._rests:
            return
        writer, (number, label), rest = self._writer, self._rests[block], _rests(self._writer.rules)[block]
        with self._f.when(writer.chance.get().ne(0) | (rest is Rest.ENDING)):
            writer.storage.field("resume")[0] = self._first_rest + number
            writer.exits.leave(rest)
        self._f.place(label)

    def resume(self) -> None:
        resume = self._writer.storage.field("resume")
        if self._rests:
            with self._f.when((number := resume[0] - self._first_rest) >= 0):
                resume[0] = 0  # `read_table` knows only the decisions
                self._f.switch(number, [label for _, label in self._rests.values()])

    def _settle(self, pile: Pile, card: Value) -> None:
        """Let the card change places with the one that is really there."""
        f, storage, cursor = self._f, self._writer.storage, self._writer.chance
        self._watch.action()["allowed"][0] = storage.mask(pile)
        real = self._watch.ask("deal", Question.CARD, cursor.get(), card)
        with f.when(real >= 0):
            cursor.add(1)
            with f.when(real.ne(card)):
                f.call("exchange", self._state, card, real)


@t.once_per_game
def _rests(rules: t.Rules) -> dict[t.Stmt, Rest]:
    """The blocks that can draw, each with whether a decision can still follow."""
    facts, stocks = analyse(rules), stocks_of(rules)
    rests: dict[t.Stmt, Rest] = {}

    def visit(block: t.Block, rest: Rest) -> None:
        if isinstance(block, t.Compound):
            for inner in block.blocks:
                visit(inner, rest)
        elif isinstance(block, t.Stmt) and (
            facts.effects.draws(block) or any(drawn_from(facts, node) & stocks for node in t.walk(block))
        ):
            rests[block] = rest

    rest = Rest.ENDING
    for block in reversed(rules.blocks):
        if any(isinstance(node, t.Choice) for node in t.walk(block)):
            rest = Rest.MIDWAY
        visit(block, rest)
    return rests


def write_branching(module: Module, layout: Layout) -> None:
    _write_exchange(module, layout)
    _write_state_digest(module, layout)


def _write_exchange(module: Module, layout: Layout) -> None:
    """Two cards of one ordered pile change places."""
    f = module.function("exchange", "*state", "one", "other", attributes="noinline")
    storage, one, other = Storage(f, layout, f.array("state")), f.number("one"), f.number("other")

    def exchanged(node: Value) -> Value:
        return node.eq(one).choose(other, node.eq(other).choose(one, node))

    for name in ("below", "above"):
        if name in layout.fields:
            links = storage.field(name)
            links[one], links[other] = links[other], links[one]
            # A card in no ring may hold a stale link, which nothing reads.
            with f.loop(layout.nodes) as node:
                links[node] = exchanged(links[node])
    f.give(0)


def _write_state_digest(module: Module, layout: Layout) -> None:
    """Of all that the rules can still read, but for the real piles. It also lists the piles' masks."""
    f, facts = module.function("state_digest", "*state", "*masks"), layout.facts
    storage = Storage(f, layout, f.array("state"))
    f.array("masks", layout.mask_bits).copy_from(storage.masks(None), facts.piles.real_count)
    digest = f.variable(f.call("notes_digest", f.array("state")))

    def add(number: Value) -> None:
        digest.set(next_word(f.variable(digest.get() ^ number)))

    def add_each(name: str, count: Value | int, start: Value | int = 0) -> None:
        with f.loop(count) as place:
            add(storage.field(name)[place + start])

    add(resume := storage.field("resume")[0])
    for family in dict.fromkeys(layout.cell_families.values()):
        if family not in layout.maps:
            add_each(cell_field(family), layout.fields[cell_field(family)].length)
    for over, names in _FRAMES.items():
        depths = _depths(layout, over)
        for depth in range(max(depths) + 1):
            with f.when(f.table(depths)[resume] >= depth):  # a deeper frame is left from an earlier turn
                for name in names:
                    add_each(f"{name} {depth}", 1)
    for slot in facts.slots.all:
        held = storage.field(name := layout.slot_field(slot))
        add_each(name, held[0] + 1 if layout.fields[name].length > 1 else 1)
    for number in range(len(facts.slots.rounds)):
        with f.loop(layout.rules.seats) as seat:
            start = seat * (1 + layout.key_width)
            row = storage.field(f"picks {number}").at(start)
            add_each(f"picks {number}", row[0].eq(Picked.YES).choose(row[2] + 3, 1), start)
    f.give(digest.get() >> 1)


def _depths(layout: Layout, over: t.Over) -> list[int]:
    """For each value of `resume`, the number of frames that are open."""
    around: dict[t.Node, tuple[t.Compound, ...]] = dict.fromkeys(layout.rules.blocks, ())
    for compound in layout.facts.places.every(t.Compound):
        around |= dict.fromkeys(compound.blocks, (*around[compound], compound))
    stops = [*(decision.choice for decision in layout.decisions for _ in range(2)), *_rests(layout.rules)]
    return [0, *(t.frames(around[block], over) for block in stops)]
