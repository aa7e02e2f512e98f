"""What the rules alone say of turns and rounds: where each choice stands among the stages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.analysis import analyse
from cardsim.language import tree as t

MOVER = -1  # in place of a frame's depth: the turn is that of whoever decides
_ROUND = "ROUND"

Around = tuple[t.Compound, ...]  # outermost first


def blocks_in(blocks: Sequence[t.Block], around: Around = ()) -> Iterator[tuple[t.Block, Around]]:
    """Every block in written order, with the compounds that hold it."""
    for block in blocks:
        yield block, around
        if isinstance(block, t.Compound):
            yield from blocks_in(block.blocks, (*around, block))


def name_of(stage: t.Stage) -> str:
    """That of `(each NAME)`, if it has one."""
    return next((one.name for one in stage.blocks if isinstance(one, t.Track) and one.is_pass), "")


class TurnOrder(NamedTuple):
    """The arrays have a row for each choice, in the order of `choice_number`."""

    frames: NDArray[np.intp]  # the depth of the player's frame that says whose pass it is, or MOVER
    is_personal: NDArray[np.bool_]  # it is part of a `together`, so that it occupies whoever makes it
    moves_cards: NDArray[np.bool_]  # by choice and statement
    # A number for each stage or loop around it, and whether going round that again begins a turn.
    enclosing: list[tuple[tuple[int, bool], ...]]
    stages: tuple[str, ...]  # the names of the named stages
    round_name: str  # of the one whose passes are the game's rounds, if any
    turn_name: str  # and of the one whose passes are all its turns

    def begins_turn(self, before: NDArray[np.int64], after: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Whether a seat that makes these choices one after the other has begun another pass between them.

        Named stages count their own passes, so this says nothing of them.
        """
        count = len(self.frames)
        pairs, inverse = np.unique(before * count + after, return_inverse=True)
        return np.array([self._begins_turn(*divmod(pair, count)) for pair in pairs.tolist()], bool)[inverse]

    def _begins_turn(self, before: int, after: int) -> bool:
        pairs = zip(self.enclosing[before], self.enclosing[after], strict=False)
        shared = [is_turn for (ours, is_turn), (theirs, _) in pairs if ours == theirs]
        if not shared:
            return bool(self.enclosing[before] or self.enclosing[after])
        return after <= before and shared[-1]


@t.once_per_game
def turn_order(rules: t.Rules) -> TurnOrder:
    facts, blocks = analyse(rules), list(blocks_in(rules.blocks))
    choices = [(block, around) for block, around in blocks if isinstance(block, t.Choice)]
    numbers = {block: number for number, (block, _) in enumerate(blocks)}
    # A stage whose every decision is put to some player by name has no turn of its own to speak of.
    with_turns = {_turn_holder(around) for _, around in choices}
    keeping = {
        _turn_holder(around)
        for block, around in blocks
        if not isinstance(block, t.Compound) and any(map(_keeps_turn, t.walk(block)))
    }

    def frame(around: Around) -> int:
        stage = t.innermost_stage(around)
        if not stage or stage not in with_turns or stage is _turn_holder(around):
            return MOVER
        return t.frames(around[: around.index(stage) + 1], "player")

    def enclosing(around: Around) -> Iterator[tuple[int, bool]]:
        is_nested = False
        for one in around:
            if isinstance(one, t.Stage):
                # An inner stage that hands the turn back to its player is a loop within that player's turn.
                yield numbers[one], not (name_of(one) or (is_nested and one in keeping))
                is_nested = True
            elif isinstance(one, t.When) and one.repeats:
                yield numbers[one], False

    moves_cards = np.zeros((len(choices), max((len(one.statements) for one, _ in choices), default=0)), bool)
    for row, (choice, _) in zip(moves_cards, choices, strict=True):
        row[: len(choice.statements)] = [
            not facts.effects.writes(option).isdisjoint(facts.piles.families) for option in choice.statements
        ]
    innermost = {name_of(stage) for _, around in choices if (stage := t.innermost_stage(around))}
    return TurnOrder(
        np.array([frame(around) for _, around in choices], np.intp),
        np.array([any(isinstance(one, t.Together) for one in around) for _, around in choices], bool),
        moves_cards,
        [tuple(enclosing(around)) for _, around in choices],
        tuple(dict.fromkeys(_names(block for block, _ in blocks))),
        _round_name([around for _, around in choices]),
        innermost.pop() if len(innermost) == 1 else "",
    )


def _names(blocks: Iterable[t.Block]) -> Iterator[str]:
    return filter(None, (name_of(one) for one in blocks if isinstance(one, t.Stage)))


def _turn_holder(around: Around) -> t.Compound | None:
    return next((one for one in reversed(around) if one.turn == "player"), None)


def _keeps_turn(node: t.Node) -> bool:
    match node:
        case t.Cycle(which="next", player=t.Turn(which="current")):
            return True
    return False


def _round_name(places: Sequence[Around]) -> str:
    """The stage named ROUND, or else the outermost named one whose decisions lie in a further stage."""
    if any(_ROUND in _names(around) for around in places):
        return _ROUND
    outer = ([one for one in around if isinstance(one, t.Stage)][:-1] for around in places)
    return next((name for stages in outer for name in _names(stages)), "")
