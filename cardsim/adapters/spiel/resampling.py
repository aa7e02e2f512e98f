"""Another state that one seat cannot tell from this one.

The hidden cards are dealt again, as for `View.sample`. The game's history is then played again with those
cards in the places of the real ones, which gives every seat a true information state. Where that does not
lead back to what the seat has seen, the new deal stands without a history.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from hashlib import blake2b
from itertools import pairwise

from cardsim.adapters.spiel.chance import Moment
from cardsim.adapters.spiel.tree import Node
from cardsim.analysis import analyse
from cardsim.core.streams import Stream
from cardsim.engine.native.snapshot import NativeSnapshot
from cardsim.engine.prompt import Prompt
from cardsim.engine.snapshot import Snapshot
from cardsim.errors import CardsimError
from cardsim.interpreter.control import current_choice
from cardsim.jit.typed import each, single
from cardsim.language import tree as t


class Resampling:
    def __init__(self, node: Node, seat: int, key: int) -> None:
        """The node must be a decision."""
        self._tree, self._node, self._seat, self._stream = (tree := node.tree), node, seat, Stream(key)
        self._world = node.prompt.snapshot.sample(seat, tree.memory, self._stream.next())[0]
        self._becomes = _exchanges(tree.rules, node.prompt.snapshot, self._world)

    def replay(self, play: Callable[[int], Node]) -> bool:
        """Make each move of the new history, from the root. False if it does not look the same in the end."""
        target, seat, node = self._node, self._seat, self._tree.root
        line = target.line()
        # Each is the last node of a decision, with the first of the next.
        finished = [pair for pair in pairwise(line) if not pair[1].prompt.depth]
        first_open = len(finished) - self._open_picks([last for last, _ in finished])
        try:
            node = self._deal(node, line[0], play)
            for number, (last, following) in enumerate(finished):
                if node.player != last.player:
                    return False
                is_free = number >= first_open and node.player != seat
                node = self._decide(node, [] if is_free else self._spelling(last, following.action), play)
                node = self._deal(node, following, play)
            while node.player == seat and node.prompt.depth < target.prompt.depth:
                node = play(target.prompt.begun()[node.prompt.depth])
        except (CardsimError, IndexError, ValueError):  # the move is not there with these cards
            return False
        return node.player == target.player and node.moment.keys[seat] == target.moment.keys[seat]

    def grafted(self) -> Node:
        """The seat remembers all that it did. The others remember only what everyone has seen."""
        tree, node, seat, world = self._tree, self._node, self._seat, self._world
        while world.option_count and world.seat != node.player:  # secret picks are made again
            world = world.take(self._stream.draw(world.option_count))
        assert isinstance(world, NativeSnapshot)
        seats = range(tree.rules.seats)
        keys = tuple(
            node.moment.keys[seat] if one == seat else _key(Prompt(world, tree.spaces), one) for one in seats
        )
        sights = tuple(node.moment.sights[seat] * (one == seat) for one in seats)
        beliefs = tuple(world.belief(one, tree.memory) for one in range(len(node.moment.beliefs)))
        unsettled = sum(single(self._becomes.get(card, card)) for card in each(node.moment.unsettled))
        if seat != node.player or world.keys != node.prompt.snapshot.keys:
            node = node.opening()  # the actions of an unfinished option are the mover's secret
        graft = tree.node_at(Moment(world.packet, unsettled, keys, sights, beliefs), node.before, node.action)
        graft.only_past_of, graft.prompt = seat, node.prompt._replace(snapshot=graft.prompt.snapshot)
        return graft

    def _decide(self, node: Node, spelling: Sequence[int], play: Callable[[int], Node]) -> Node:
        """Without a spelling, at random. Which of its actions are asked for depends on the other options."""
        while True:
            depth, legal = node.prompt.depth, node.actions
            node = play(spelling[depth] if spelling else legal[self._stream.draw(len(legal))])
            if node.draw or not node.prompt.depth:
                return node

    def _deal(self, node: Node, real: Node, play: Callable[[int], Node]) -> Node:
        for _, outcome in real.drawn:
            node = play((node.draw.outcomes if node.draw else []).index(self._becomes.get(outcome, outcome)))
        return node

    def _spelling(self, last: Node, action: int) -> list[int]:
        option, becomes = last.prompt.after(action), {} if last.player == self._seat else self._becomes
        assert isinstance(option, int)
        return [self._tree.spaces.actions.with_cards(one, becomes) for one in last.prompt.spelling(option)]

    def _open_picks(self, decisions: list[Node]) -> int:
        """How many of the latest decisions are secret picks that have yet to run."""
        choice, later, count = self._choice(self._node), self._node.player, 0
        for node in reversed(decisions) if choice.is_secret else ():
            if node.player >= later or self._choice(node) is not choice:
                break
            later, count = node.player, count + 1
        return count

    def _choice(self, node: Node) -> t.Choice:
        return current_choice(self._tree.rules, node.prompt.snapshot.game_state())


def _exchanges(rules: t.Rules, real: Snapshot, world: Snapshot) -> dict[int, int]:
    """For each card that the new deal has moved, the one in its place."""
    facts, dealt = analyse(rules), world.game_state().piles
    becomes: dict[int, int] = {}
    for pile, cards in real.game_state().piles.items():
        others = dealt.get(pile, ())
        if pile >= facts.piles.real_count or cards == others:
            continue
        if facts.is_ordered(pile):
            becomes.update(zip(cards, others, strict=False))
            continue
        new = defaultdict(list)
        for card in sorted({*others} - {*cards}):
            new[rules.cards[card].back].append(card)
        gone = (card for card in cards if card not in others and new[rules.cards[card].back])
        becomes.update((card, new[rules.cards[card].back].pop()) for card in gone)
    return becomes


def _key(prompt: Prompt, seat: int) -> int:
    seen = b"".join(array.tobytes() for array in prompt.observe(seat))
    return int.from_bytes(blake2b(seen, digest_size=8).digest())
