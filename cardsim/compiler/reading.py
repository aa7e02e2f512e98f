"""The functions of the step interface that only environments need. `core/world.py` describes them."""

from __future__ import annotations

from functools import partial

from cardsim.analysis.forks import Key
from cardsim.analysis.numbers import pending_turns
from cardsim.analysis.slots import is_listed
from cardsim.compiler.layout import Layout
from cardsim.compiler.lower import sequences
from cardsim.compiler.lower.choices import forks
from cardsim.compiler.lower.writer import Writer
from cardsim.compiler.storage import Pile, Storage
from cardsim.jit import bits
from cardsim.jit.ir import Module
from cardsim.language import tree as t


def write_read_memory(module: Module, layout: Layout) -> None:
    f = module.function("read_memory", "*state", "memory", "*cards")
    if "memories" in layout.fields:
        pile = Pile(f.number("memory") + layout.facts.piles.real_count, None)
        references, size = Storage(f, layout, f.array("state")).memory(pile)
        with f.loop(size[0]) as place:
            f.array("cards")[place] = references[place]
        f.give(size[0])
    f.give(0)


def write_read_turns(module: Module, layout: Layout) -> None:
    f = module.function("read_turns", "*state", "*owners")
    storage, owners = Storage(f, layout, f.array("state")), f.array("owners")
    for index, (over, depth) in enumerate(pending_turns(layout.rules)):
        depths = [*(t.frames(decision.around, over) for decision in layout.decisions), 0]
        frame, owners[index] = f.table(depths)[storage.field("resume")[0] >> 1] - depth, 0
        for one in range(over == "team", max(depths) - depth + 1):
            with f.when(frame.eq(one)):
                held = storage.field(f"team {one}" if over == "team" else f"queued {one}")[0]
                owners[index] = held + int(over == "team")
    f.give(0)


def write_read_slot(module: Module, layout: Layout) -> None:
    f, slots = module.function("read_slot", "*state", "slot", "*members"), layout.facts.slots.all
    if any(map(is_listed, slots)):
        starts = f.table([layout.fields[layout.slot_field(slot)].offset // 4 for slot in slots])
        held = f.array("state").viewed(32, signed=True).at(starts[f.number("slot")])
        with f.loop(held[0]) as place:
            f.array("members")[place] = held[place + 1]
        f.give(held[0])
    f.give(0)


def write_read_picks(module: Module, layout: Layout) -> None:
    """It runs the option on a copy of the state, as far as its last pick."""
    _write_trace(module, layout)
    f = module.function("read_picks", "*state", "*frame", "*scratch", "*row", "*picks")
    copy = module.scratch(f.array("scratch"), layout.size, 8).viewed(8)
    copy.copy_from(f.array("state"), layout.size)
    f.give(f.call("trace", copy, *map(f.array, ("frame", "scratch", "row", "picks"))))


def _write_trace(module: Module, layout: Layout) -> None:
    f = module.function("trace", "*state", "*frame", "*scratch", "*row", "*picks", attributes="noinline")
    writer, row, picks, facts = Writer(f, layout), f.array("row"), f.array("picks"), layout.facts
    depth, words, done = f.variable(0), f.variable(0), f.label()
    numbers = {fork: number for number, fork in enumerate(facts.places.every(t.Fork))}

    def pick(fork: t.Fork) -> None:
        members = writer.rounds(fork)
        with f.when(members.count().ne(0)):
            key, first = row[depth.get() + 2], words.get()
            member = forks.with_key(writer, fork, members, key, partial(f.goto_if, label=done))
            picks[first], picks[first + 2] = numbers[fork], key
            words.add(2)
            if facts.forks.keys[fork.binding] is Key.CONTENT:
                with bits.each(sequences.support(writer, member)) as card:
                    picks[words.get()] = card
                    words.add(1)
            else:
                words.add(1)
            picks[first + 1] = words.get() - first - 2
            depth.add(1)
            f.goto_if(depth.get() >= row[1], done)
            writer.variables.bind(fork, member)
            writer.perform(fork.body)

    writer.pick_member = pick
    f.goto_if(row[1].eq(0), done)
    with writer.exits.caught(done):
        for number, (choice, around, _) in enumerate(layout.decisions):
            is_open = (writer.storage.field("resume")[0] >> 1).eq(number)
            for place, statement in enumerate(choice.statements):
                if statement in facts.forks.forking:
                    with f.when(is_open & row[0].eq(place)), writer.turns.inside(around):
                        writer.perform(statement)
                        f.goto(done)
    f.place(done)
    f.give(words.get())
