"""Making a choice at random on the spot, as a playout does."""

from __future__ import annotations

from collections.abc import Hashable

from cardsim.compiler.layout import CallFrame
from cardsim.compiler.legality import conjuncts, leading_guards
from cardsim.compiler.lower.choices import offers, options, secrets
from cardsim.compiler.lower.draws import draw_from
from cardsim.compiler.lower.writer import Writer
from cardsim.errors import Cause
from cardsim.jit.ir import Value
from cardsim.language import tree as t

_MOST_DOUBLED_WEIGHT = 1500


def choose_at_random(writer: Writer, choice: t.Choice) -> Value:
    """Carry out an option drawn from the mover's stream, and give how many there were."""
    if choice.is_secret:
        return _draw_and_note(writer, choice)
    if not (test := _dividing_test(writer, choice)):
        return _draw_and_carry_out(writer, choice)
    # On each side of this branch LLVM drops the statements that the test rules out.
    total = writer.f.variable(0)

    def side() -> None:
        total.set(_draw_and_carry_out(writer, choice))

    writer.f.either(writer.value(test), side, side)
    return total.get()


def _dividing_test(writer: Writer, choice: t.Choice) -> t.Expr | None:
    """A comparison with a constant on which most statements turn, such as "has a card been led?"."""
    if len(choice.statements) < 3 or writer.hazards.weight(choice) > _MOST_DOUBLED_WEIGHT:
        return None
    users: dict[Hashable, list[t.Compare]] = {}
    for statement in choice.statements:
        tests = [part for test in leading_guards(statement)[0] for part in conjuncts(test)]
        compared = [test for test in tests if isinstance(test, t.Compare)]
        constant = [test for test in compared if isinstance(test.right, t.Number | t.Name)]
        for subject, test in {t.outline(test.left): test for test in constant}.items():
            has_filter = any(isinstance(part, t.Filter) for part in t.walk(test))
            if writer.hazards.is_cheap(test) and not has_filter:
                users.setdefault(subject, []).append(test)
    most = max(users.values(), key=len, default=[])
    return most[0] if 2 * len(most) > len(choice.statements) else None


def _draw(writer: Writer, total: Value) -> Value:
    """Make the decision."""
    streams = writer.frame.viewed(64, tag="streams")
    place = draw_from(streams, writer.turns.current("player") + CallFrame.STREAMS, total)
    writer.storage.field("decisions")[0] += 1
    writer.steps.set(writer.rules.limits.steps)
    return place


def _draw_and_note(writer: Writer, choice: t.Choice) -> Value:
    width = writer.layout.key_width
    rows = writer.buffer((min(writer.layout.paths(choice), writer.rules.limits.options) + 2) * width)
    total = options.list_options(writer, choice, rows)
    secrets.note(writer, choice, rows.at(_draw(writer, total) * width))
    return total


def _draw_and_carry_out(writer: Writer, choice: t.Choice) -> Value:
    f, found = writer.f, offers.of_choice(writer, choice)
    total = sum((offer.count for offer in found), f.constant(0))
    writer.exits.stop_if(total.eq(0), Cause.NO_OPTION, choice)
    place = _draw(writer, total)

    # Which offer was drawn is hard to predict, so those of one kind are told apart without a branch.
    kinds: dict[Hashable, tuple[offers.Offer, Value, Value, Value]] = {}
    for offer in found:
        drawn = place.is_index_into(offer.count)
        first, any_drawn, handle, within = kinds.get(offer.kind, (offer, drawn, offer.handle, place))
        any_drawn |= drawn
        handle, within = drawn.choose(offer.handle, handle), drawn.choose(place, within)
        kinds[offer.kind] = first, any_drawn, handle, within
        place -= offer.count
    with f.block() as done:
        for number, (offer, drawn, handle, within) in enumerate(kinds.values(), start=1):
            with f.when(drawn | (number == len(kinds))):
                offer.carry_out(handle, within)
                f.goto(done)
    return total
