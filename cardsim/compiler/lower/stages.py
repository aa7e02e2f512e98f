"""A whole game: its compound blocks, the points at which it can resume, and its scoring."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext

from cardsim.compiler.layout import CallFrame, Layout
from cardsim.compiler.legality import is_every_seat
from cardsim.compiler.lower.choices import secrets
from cardsim.compiler.lower.ties import break_ties
from cardsim.compiler.lower.writer import Writer
from cardsim.errors import Cause
from cardsim.language import tree as t

Decide = Callable[[t.Choice], None]  # writes what happens at a choice
_Open = tuple[t.Compound, ...]  # the compounds around some blocks, outermost first


def whole_game(writer: Writer, decide: Decide) -> None:
    """Write the game from wherever the state stands to the scoring."""
    _Blocks(writer, decide).write()
    _score(writer)


class _Blocks:
    def __init__(self, writer: Writer, decide: Decide) -> None:
        self._writer, self._f, self._decide = writer, writer.f, decide
        self._entries = [writer.f.label() for _ in range(2 * len(writer.layout.decisions) + 1)]
        self._ends: dict[t.Compound | None, str] = {}  # the label after each compound, and after them all
        self._ends_of_turns: dict[t.Compound | None, str] = {}

    def write(self) -> None:
        if self._writer.dealer:
            self._writer.dealer.resume()
        self._f.switch(self._writer.storage.field("resume")[0], self._entries)
        self._f.place(self._entries[0])
        with self._writer.turns.inside(()), self._f.block() as self._ends[None]:
            self._blocks(self._writer.rules.blocks, ())

    def _blocks(self, blocks: Sequence[t.Block], around: _Open) -> None:
        for block in blocks:
            self._writer.variables.clear()
            if isinstance(block, t.Compound):
                with self._f.block() as self._ends[block]:
                    self._compound(block, (*around, block))
            elif isinstance(block, t.Choice):
                self._choice(block, around)
            elif isinstance(block, t.Leave):
                self._leave(block, around)
            else:
                if self._writer.dealer:
                    self._writer.dealer.rest_before(block)
                self._writer.perform(block)
                self._writer.announce(lambda listener: listener.finish())

    def _choice(self, choice: t.Choice, around: _Open) -> None:
        writer, waiting = self._writer, resume_point(self._writer.layout, choice)
        with self._f.block() as revealed:
            if choice.is_secret:
                with self._f.when(secrets.has_picked(writer, choice)):
                    secrets.reveal(writer, choice)
                    writer.announce(lambda listener: listener.finish())
                    self._f.goto(revealed)
            spent = writer.storage.field("decisions")[0] >= writer.rules.limits.decisions
            writer.exits.stop_if(spent, Cause.DECISIONS, t.innermost_stage(around) or choice)
            self._f.place(self._entries[waiting])
            self._decide(choice)
            self._f.place(self._entries[waiting + 1])
            writer.steps.set(writer.rules.limits.steps)

    def _leave(self, leave: t.Leave, around: _Open) -> None:
        stage = None if leave.what == "game" else t.innermost_stage(around)
        for compound in around[around.index(stage) if stage else 0 :]:
            if isinstance(compound, t.Together):
                secrets.dismiss(self._writer, compound)
        self._f.goto((self._ends_of_turns if leave.what == "turn" else self._ends)[stage])

    def _compound(self, compound: t.Compound, around: _Open) -> None:
        writer, f, ended = self._writer, self._f, self._ends[compound]
        match compound:
            case t.Stage():
                self._stage(compound, around)
            case t.Aside():
                player = writer.value(compound.player)
                with writer.turns.inside(around):
                    writer.turns.begin("player", player)
                    self._blocks(compound.blocks, around)
            case t.Together():
                secrets.invite(writer, compound)
                with writer.turns.inside(around), f.forever():
                    f.goto_if((picker := secrets.next_picker(writer, compound)) < 0, ended)
                    writer.turns.begin("player", picker)
                    self._blocks(compound.blocks, around)
            case t.When():
                with f.forever() if compound.repeats else nullcontext():
                    f.goto_if(~writer.value(compound.test), ended)
                    writer.loops.pay(compound, lambda: f.constant(1))
                    self._blocks(compound.blocks, around)
            case _:
                raise t.UnknownNode(compound, "what the flow is")

    def _stage(self, stage: t.Stage, around: _Open) -> None:
        writer, first = self._writer, self._writer.turns.current(stage.over)

        def end_or_pay() -> None:
            with writer.f.block() as goes_on:
                if end := self._test_of_every_seat(stage):  # the seat that is next to play mostly settles it
                    writer.variables[end.binding] = writer.turns.next("player")
                    writer.f.goto_if(~writer.value(end.body), goes_on)
                writer.f.goto_if(writer.value(stage.end), self._ends[stage])
            writer.loops.pay(stage, lambda: writer.f.constant(1))

        with writer.turns.inside(around):
            writer.turns.begin(stage.over, first)
            end_or_pay()
            with writer.f.forever():
                with writer.f.block() as self._ends_of_turns[stage]:
                    self._blocks(stage.blocks, around)
                end_or_pay()
                writer.turns.begin(stage.over, writer.turns.next(stage.over))

    def _test_of_every_seat(self, stage: t.Stage) -> t.Quantifier | None:
        end = stage.end
        if not (isinstance(end, t.Quantifier) and end.operator == "all" and is_every_seat(end.collection)):
            return None
        return end if self._writer.rules.seats > 2 and self._writer.hazards.is_total(end) else None


def _score(writer: Writer) -> None:
    last, seats = writer.turns.current("player"), writer.rules.seats
    with writer.f.loop(seats) as seat:
        writer.turns.set_current(seat)
        writer.frame[seat + CallFrame.STREAMS + seats] = writer.value(writer.rules.scoring)
    break_ties(writer)
    writer.turns.set_current(last)
    writer.storage.field("resume")[0] = 0


def resume_point(layout: Layout, choice: t.Choice) -> int:
    """What `resume` holds while a game waits at this choice. Once an option is taken, it is one more."""
    return 2 * layout.decision_numbers[choice] + 1


def choice_number(layout: Layout, choice: t.Choice) -> int:
    """As `World.choice` gives it."""
    return resume_point(layout, choice) * (-1 if choice.is_secret else 1)
