"""Playing a game in front of the seats' beliefs, as `knowledge/watching.py` does.

Only `advance` and `apply` can be watched, and only in a world that has a watch: rollouts have none.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from cardsim.analysis.inference import Sign, inferences_of
from cardsim.analysis.proofs import proofs_of
from cardsim.analysis.visibility import SHOWS, UNKNOWN, Transfer
from cardsim.compiler.knowledge.proving import write_proof
from cardsim.compiler.knowledge.recalling import recall, write_recalling
from cardsim.compiler.knowledge.watch import Watch
from cardsim.compiler.layout import CallFrame, Layout
from cardsim.compiler.lower.values import Members
from cardsim.compiler.lower.writer import Writer
from cardsim.compiler.storage import Pile, Storage
from cardsim.core.world import Status
from cardsim.encoding.recall import Heard
from cardsim.encoding.recalling import open_pauses, text_numbers
from cardsim.jit import bits
from cardsim.jit.ir import Module, Value
from cardsim.knowledge.seating import back_numbers
from cardsim.language import tree as t


class Watcher:
    """The lowering's `Listener`. It hands each event to a function that `write_events` writes."""

    def __init__(self, writer: Writer) -> None:
        self._f, self._state, self._frame = writer.f, writer.storage.state, writer.frame
        self._writer, self._watch = writer, Watch(writer.layout, writer.frame)
        self.is_on = self._watch.is_on

    def start(self) -> None:
        with self._f.when(self._writer.storage.field("resume")[0].eq(0)):
            recall(self._f, self._watch, Heard.START)

    def say(self, node: t.Say, values: Callable[[], Sequence[Value]]) -> None:
        with self._f.when(self._watch["recalls"][0].ne(0)):
            for value in values():
                recall(self._f, self._watch, Heard.VALUE, value.resized())
            recall(self._f, self._watch, Heard.SAY, text_numbers(self._writer.rules)[node.text])

    def finish(self) -> None:
        self._look(Heard.BLOCK)

    def offer(self) -> None:
        self._look(Heard.DECISION)

    def _look(self, event: Heard) -> None:
        with self._f.when(self._watch["recalls"][0].ne(0)):
            self._writer.storage.write_back()
            self._f.call("show_table", self._state, self._frame, event)

    def begin(self, statement: t.Stmt) -> None:
        def prove(_: object) -> None:
            for proof in proofs:
                write_proof(self._writer, self._watch, proof)

        if proofs := proofs_of(self._writer.rules).get(statement, ()):
            self._writer.announce(prove)
        if statement in open_pauses(self._writer.rules):
            self._writer.announce(lambda _: recall(self._f, self._watch, Heard.OPEN))

    def take_up(self, card: Value, transfer: Transfer) -> None:
        shown = transfer.leaves, transfer.lands, transfer.face_up
        self._f.call("take_up", self._state, self._frame, card, *shown)

    def lay_down(self) -> None:
        self._f.call("lay_down", self._state, self._frame)

    def shuffle(self, pile: Pile) -> None:
        self._f.call("show_shuffle", self._frame, pile.number)
        recall(self._f, self._watch, Heard.SHUFFLE, pile.number)

    def create(self, pile: Pile, cards: range) -> None:
        self._f.call("show_new_cards", self._frame, pile.number, cards.start, cards.stop)

    @contextmanager
    def audience(self, seats: Members) -> Iterator[None]:
        def invite(seat: Value, _: object) -> None:
            self._watch.tell("invite", seat)
            recall(self._f, self._watch, Heard.INVITE, seat)

        seats.each(invite)
        yield
        self._watch.tell("dismiss")
        recall(self._f, self._watch, Heard.DISMISS)

    def reveal(self, card: Value, allowed: Value) -> None:
        self._watch.action()["allowed"][0] = allowed
        self._f.call("reveal", self._state, self._frame, card)


def write_events(module: Module, layout: Layout) -> None:
    """The functions that the code of a `Watcher` calls."""
    write_recalling(module, layout)
    _write_take_up(module, layout)
    _write_lay_down(module, layout)
    if layout.facts.places.every(t.Telling):
        _write_lesson(module, layout, "reveal")
    if proofs_of(layout.rules):
        _write_lesson(module, layout, "prove")
    for name, hook, parameters in (
        ("show_shuffle", "shuffle", ["pile"]),
        ("show_new_cards", "create", ["pile", "first", "stop"]),
    ):
        f = module.function(name, "*frame", *parameters, attributes="noinline")
        Watch(layout, f.array("frame")).tell(hook, *map(f.number, parameters))
        f.give(0)


def write_take(module: Module, layout: Layout) -> None:
    """`take` is `apply` for the real game: those who infer first learn what the option proves."""
    f = module.function("take", "*state", "*frame", "*scratch", "*row")
    state, frame, scratch, row = f.array("state", 8), f.array("frame"), f.array("scratch"), f.array("row")
    watch, inferences = Watch(layout, frame), inferences_of(layout.rules)
    if inferences:
        proves = f.table([decision.choice in inferences for decision in layout.decisions])
        with f.block() as done:
            f.goto_if(~watch.is_on, done)
            decision = Storage(f, layout, state).field("resume")[0] >> 1
            f.goto_if(watch["deduce_code"][0].eq(0) | proves[decision].eq(0), done)
            trial, chance = module.scratch(scratch, layout.size, 8).viewed(8), frame[CallFrame.CHANCE]
            trial.copy_from(state, layout.size)
            watch["on_trial"][0], watch["sign"][0] = 1, Sign.STILL
            outcome = f.call("apply", trial, frame, scratch, row)
            watch["on_trial"][0], frame[CallFrame.CHANCE] = 0, chance
            f.goto_if(outcome.ne(Status.APPLIED), done)
            f.call(watch["deduce_code"][0], state, frame, f.array_at(watch["deducing_scratch"][0]))
    with f.block() as unrecalled:
        f.goto_if(~watch.is_on, unrecalled)
        f.goto_if(watch["recalls"][0].eq(0), unrecalled)
        option = (row.address() - watch["rows"][0]).apply("sdiv", 8 * layout.key_width)
        recall(f, watch, Heard.PICK, option, state.address(), frame.address())
        status = f.call("apply", state, frame, scratch, row)
        with f.when(status.eq(Status.APPLIED)):
            f.call("show_table", state, frame, Heard.BLOCK)
        f.give(status)
    f.give(f.call("apply", state, frame, scratch, row))


def _write_take_up(module: Module, layout: Layout) -> None:
    f = module.function(
        "take_up", "*state", "*frame", "card", "leaves", "lands", "face_up", attributes="noinline"
    )
    action, card = Watch(layout, f.array("frame")).action(), f.number("card")
    in_hand = action["in_hand"][0]
    with f.when(~bits.has(in_hand, card)):  # so an action has at most one entry for each card
        index = action["size"][0]
        action["size"][0] = index + 1
        action["cards"][index], action["face_up"][index] = card, f.number("face_up")
        action["sources"][index], action["source_depths"][index] = _locate(
            layout, card, f.number("leaves"), in_hand
        )
        action["target_depths"][index] = f.number("lands")
        action["in_hand"][0] = in_hand | bits.single(card, in_hand.bits)
    f.give(0)


def _write_lay_down(module: Module, layout: Layout) -> None:
    f = module.function("lay_down", "*state", "*frame", attributes="noinline")
    watch = Watch(layout, f.array("frame"))
    action, is_secret = watch.action(), f.variable(0, 1)
    with f.loop(action["size"][0]) as index:
        card = action["cards"][index]
        in_hand = action["in_hand"][0] = action["in_hand"][0] ^ bits.single(card, layout.mask_bits)
        target, depth = _locate(layout, card, action["target_depths"][index], in_hand)
        action["targets"][index], action["target_depths"][index] = target, depth
        was_open, is_open = _is_open(layout, action["sources"][index]), _is_open(layout, target)
        is_secret.set(is_secret.get() | ~(was_open & is_open))
        with f.when(watch["sign"][0].ne(Sign.PLAYED)):
            watch["sign"][0], watch["played"][0] = (
                (is_open & ~was_open).choose(Sign.PLAYED, Sign.HANDLED),
                card,
            )
    with f.when(is_secret.get()):
        watch.tell("observe")
    recall(f, watch, Heard.ACTION)
    action["size"][0] = 0
    f.give(0)


def _write_lesson(module: Module, layout: Layout, hook: str) -> None:
    """A function that tells the hook where a card lies, and what its back is."""
    f = module.function(hook, "*state", "*frame", "card", attributes="noinline")
    watch, card = Watch(layout, f.array("frame")), f.number("card")
    pile, depth = _locate(layout, card, f.constant(SHOWS), watch.action()["in_hand"][0])
    back = f.table(back_numbers(layout.rules))[card]
    watch.tell(hook, pile, depth, back)
    if hook == "reveal":
        recall(f, watch, Heard.REVEAL, pile, depth, back)
    f.give(0)


def _is_open(layout: Layout, pile: Value) -> Value:
    return pile.f.table([name.place.kind == "vloc" for name in layout.facts.piles.names])[pile].ne(0)


def _locate(layout: Layout, card: Value, shown: Value, in_hand: Value) -> tuple[Value, Value]:
    """A card's pile, and what shows of its depth there among the cards with its back."""
    f = card.f
    storage = Storage(f, layout, f.array("state"))
    pile: Pile = storage.home(card)
    depth = f.variable(shown.eq(SHOWS).choose(UNKNOWN, shown))
    if "below" in layout.fields:
        backs = f.table(back_numbers(layout.rules))
        counts = shown.eq(SHOWS) & storage.is_ordered(pile) & ~_is_open(layout, pile.number)
        with f.when(counts), f.block() as found:
            depth.set(0)
            with storage.downward(storage.top(pile)) as other:
                f.goto_if(other.eq(card), found)
                depth.add((backs[other].eq(backs[card]) & ~bits.has(in_hand, other)).resized())
    return pile.number, depth.get()
