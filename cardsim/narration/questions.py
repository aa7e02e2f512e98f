"""Words for options that lead to further decisions, and for the questions that follow."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from cardsim.analysis import analyse
from cardsim.analysis.writing import rule_names
from cardsim.core.state import GameState
from cardsim.interpreter import control, slots
from cardsim.language import tree as t
from cardsim.narration.pieces import cards_of, seen_pile
from cardsim.narration.taking import asked, awaited, in_sight, visible

SECRET_PICK = "pick in secret"
_MOST_CAUSES = 3


def pause_words(rules: t.Rules, pause: t.Pause, mover: int, seat: int | None) -> str:
    """`seat` is the one that is asked, if that is known."""
    if pause.purpose != "decision":
        return pause.purpose.replace(" ", " the ")
    if asked(block := awaited(rules, pause)):
        return "ask a player" if seat is None else "choose" if seat == mover else f"ask seat {seat}"
    if isinstance(block, t.Together):
        return "call for secret picks"
    return "choose" if isinstance(block, t.Choice) else "begin a stage"


def leading_to(done: str, then: str, picks: Iterable[str], pause: t.Pause, choice: t.Choice) -> str:
    """An option without a label, up to its pause. If it does nothing before that, its rule names it."""
    names = rule_names(pause.position)
    own = names[: len(names) - len(rule_names(choice.position))] if pause.purpose == "decision" else []
    text = ", then ".join(filter(None, [done, then])) if done or not own else f"{own[-1]}: {then}"
    return text + (f" ({', '.join(untold)})" if (untold := unmentioned(picks, text)) else "")


def unmentioned(things: Iterable[str], text: str) -> list[str]:
    def is_in(thing: str) -> bool:
        return bool(re.search(rf"(?<!\w){'(?<!seat )' * thing.isdigit()}{re.escape(thing)}(?!\w)", text))

    return [thing for thing in dict.fromkeys(things) if thing and not is_in(thing)]


def unfinished_choices(rules: t.Rules, state: GameState) -> Iterator[t.Choice]:
    """Those whose options wait for the decision that the game stands at, outermost first."""
    holders: list[t.Rules | t.Compound] = [rules, *control.open_compounds(rules, state)]
    for holder, index in zip(holders, state.block, strict=True):
        if isinstance(holder.blocks[index], t.When):
            start = next((one for one in holder.blocks[index::-1] if not isinstance(one, t.When)), None)
            yield from [start] if isinstance(start, t.Choice) else []


def question(rules: t.Rules, state: GameState, causes: Sequence[tuple[int, str]]) -> str:
    """What the decision is about, for its mover. `causes` are the unfinished moves, each with its seat."""
    choice, compounds = control.current_choice(rules, state), control.open_compounds(rules, state)
    if not (compounds and (choice.is_secret or asked(compounds[-1]) or isinstance(compounds[-1], t.When))):
        return ""
    moves = [f"seat {seat}'s move “{text}”" for seat, text in causes[-_MOST_CAUSES:]]
    parts = [f"after {' and '.join(moves)}"] * bool(moves)
    if about := unmentioned(_kept(rules, state, compounds[-1]), " ".join([*moves, f"seat {state.seat}"])):
        parts.append(f"about {', '.join(about)}")
    parts += ["nobody sees a pick until all are made"] * choice.is_secret
    text = ": ".join(filter(None, [*rule_names(choice.position)[:1], "; ".join(parts)]))
    return text[:1].upper() + text[1:]


def _kept(rules: t.Rules, state: GameState, block: t.Compound) -> Iterator[str]:
    """The cards and players that the options speak of, and that were settled before."""
    for slot in _slots_around(block):
        if slot.type in (t.Type.CARD, t.Type.PLAYER, t.Type.STR):
            yield visible(rules, state, slot.type, slots.kept(analyse(rules), state, slot), state.seat)


def seen_variables(rules: t.Rules, state: GameState, seat: int) -> dict[str, Any]:
    """By name, the variables from before this decision that its options read."""
    compounds = control.open_compounds(rules, state)[-1:]

    def seen(kind: t.Type, value: Any) -> Any:
        if kind is t.Type.CARD:
            return (
                cards_of(rules)[value]
                if value is not None and in_sight(rules, state, (value,), seat)
                else None
            )
        if kind is t.Type.CARDS:
            cards = [cards_of(rules)[card] for card in in_sight(rules, state, value, seat)]
            return cards + [None] * (len(value) - len(cards))
        if kind is t.Type.PILE:
            return seen_pile(rules, state, value, seat)
        return [seen(t.MEMBER_TYPE[kind], member) for member in value] if kind in t.MEMBER_TYPE else value

    named = (slot for one in compounds for slot in _slots_around(one) if slot.name)
    return {slot.name: seen(slot.type, slots.kept(analyse(rules), state, slot)) for slot in named}


def _slots_around(block: t.Compound) -> list[t.Slot]:
    """Those that it reads, and that were filled before it."""
    nodes = list(t.walk(block))
    later = {node.binding for node in nodes if isinstance(node, t.Keep)}
    read = dict.fromkeys(node.binding for node in nodes if isinstance(node, t.Kept))
    return [slot for slot in read if slot not in later]
