"""The options of a choice as a playout needs them: counted, and listed only where nothing quicker will do."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import and_

from cardsim.analysis.places import Place
from cardsim.compiler import exclusion, headroom
from cardsim.compiler.legality import as_checks, flattened, has_fork, leading_guards, surely_acts
from cardsim.compiler.lower.choices import forks, options, picks, products, small
from cardsim.compiler.lower.writer import Writer
from cardsim.jit import bits
from cardsim.jit.ir import Value
from cardsim.language import tree as t


@dataclass
class Offer:
    """The options of one statement. `handle` is their mask of cards, or their first row of keys."""

    count: Value
    handle: Value
    kind: Hashable  # offers of one kind share their code; any stop in it has come in their trials already
    carry_out: Callable[[Value, Value], None]  # given the handle and the option's place in the offer
    # For a mask: what each statement that has a share in it demands before it gives an option.
    shares: list[list[exclusion.Demand]] = field(default_factory=list)


def of_choice(writer: Writer, choice: t.Choice) -> list[Offer]:
    """In the order of their options."""
    finder = _Finder(writer, choice)
    offers: list[Offer] = []
    for statement in (part for whole in choice.statements for part in _alternatives(writer, whole)):
        offer = finder.offer(statement)
        offers[-1:] = _joined(offers[-1], offer) if offers else [offer]
    return offers


class _Finder:
    def __init__(self, writer: Writer, choice: t.Choice) -> None:
        self._writer, self._choice, layout = writer, choice, writer.layout
        self._width = min(max(map(layout.picks, choice.statements), default=0), layout.most_picks)
        self._rows = writer.buffer((min(layout.paths(choice), writer.rules.limits.options) + 2) * self._width)
        self._listed, self._unlisted = writer.f.variable(0), writer.f.constant(0)
        self._arithmetic = _arithmetic(writer, choice)
        self._has_headroom = small.are_small(writer, set().union(*self._arithmetic.values()))

    def offer(self, statement: t.Stmt) -> Offer:
        room = options.Room(self._writer, self._choice, self._unlisted + self._listed.get())
        tests, body = leading_guards(statement)
        if any(map(self._writer.facts.effects.draws, tests)):
            return self._list(statement)
        if not has_fork(body):
            offer = self._one(statement)
        elif isinstance(body, t.Fork) and (pick := picks.find(self._writer, body)):
            offer = self._pick(tests, pick)
        elif product := products.find(self._writer, statement):
            count, no_handle = product.count(room), self._writer.f.constant(0)
            offer = Offer(count, no_handle, statement, lambda _, place: product.carry_out(place))
        else:
            return self._list(statement)
        room.check(offer.count)
        self._unlisted += offer.count
        return offer

    def _one(self, statement: t.Stmt) -> Offer:
        writer, f, (tests, body) = self._writer, self._writer.f, leading_guards(statement)
        count = f.variable(0)
        with f.block() as counted:
            if statement in self._arithmetic and self._has_headroom is not None:
                with f.block() as doubtful:
                    f.goto_if(~self._has_headroom, doubtful, rarely=True)
                    count.set(reduce(and_, map(writer.value, tests), f.constant(1, 1)).resized())
                    f.goto(counted)
            options.each(writer, statement, lambda _, is_option: count.add(is_option.resized()))
        return Offer(count.get(), f.constant(0), t.outline(body), lambda *_: writer.perform(body))

    def _pick(self, tests: list[t.Expr], pick: picks.CardPick) -> Offer:
        writer, fork = self._writer, pick.fork
        mask = picks.guarded_mask(writer, tests, pick)

        def carry_out(cards: Value, place: Value) -> None:
            writer.variables.bind(fork, forks.named_by(writer, fork, bits.nth(cards, place)))
            writer.perform(pick.actions)

        kind = t.outline(t.unfiltered(fork.collection)), t.outline(pick.actions, fork.binding)
        # What a test demands of the picked card concerns no other statement, as each has its own variable.
        demands = [exclusion.has_members(fork.collection)]
        for test in (*tests, *filter(None, [pick.test])):
            demands += exclusion.demands(writer.facts, test)
        return Offer(bits.count(mask), mask, kind, carry_out, [demands])

    def _list(self, statement: t.Stmt) -> Offer:
        writer, rows, width, first = self._writer, self._rows, self._width, self._listed.get()
        room = options.Room(writer, self._choice, self._unlisted)
        options.append_rows(writer, room, statement, rows, width, self._listed, None)

        def carry_out(start: Value, place: Value) -> None:
            forks.follow(writer, statement, rows.at((start + place) * width), None)

        return Offer(self._listed.get() - first, first, statement, carry_out)


def _alternatives(writer: Writer, statement: t.Stmt) -> Iterator[t.Stmt]:
    """The branches of an `if` or a `case` with forks, as statements of their own. This binds its variable."""
    match flattened([statement]):
        case [t.Let(value=value, body=t.Do(is_exclusive=True, body=branches)) as let] if (
            value.type in (t.Type.BOOL, t.Type.INT, t.Type.STR)
            and has_fork(let)
            and not writer.facts.effects.draws(value)
            and all(isinstance(one, t.Guard) and writer.hazards.is_total(one.test) for one in branches)
        ):
            writer.bind_let(let)
            yield from branches
        case _:
            yield statement


def _joined(first: Offer, second: Offer) -> list[Offer]:
    """Two masks of one kind make one offer, if one of them is always empty."""
    pairs = [(one, other) for one in first.shares for other in second.shares]
    if first.kind != second.kind or not pairs or not all(exclusion.contradict(*pair) for pair in pairs):
        return [first, second]
    mask = first.handle | second.handle
    return [replace(first, count=bits.count(mask), handle=mask, shares=first.shares + second.shares)]


def _arithmetic(writer: Writer, choice: t.Choice) -> dict[t.Stmt, set[Place]]:
    """The statements whose trial could only show an overflow, each with the cells to watch."""
    found: dict[t.Stmt, set[Place]] = {}
    for statement in choice.statements:
        tests, body = leading_guards(statement)
        is_plain = not has_fork(body) and surely_acts(body) and all(map(writer.hazards.is_cheap, tests))
        if is_plain and as_checks([body], writer.facts, writer.hazards, acted=False) is None:
            cells = headroom.cells_to_watch(body, writer.facts)
            if cells is not None and not headroom.can_still_stop(body, writer.facts, writer.hazards):
                found[statement] = cells
    return found
