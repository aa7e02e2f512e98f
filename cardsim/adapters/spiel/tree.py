"""A game as a tree, with a node for each action and each random draw."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from cardsim.adapters.spiel.chance import NO_OPTION, Draw, Moment, Runner
from cardsim.analysis.remembering import has_memory
from cardsim.core.world import Status
from cardsim.engine import Game
from cardsim.engine.native.code import compiled
from cardsim.engine.native.snapshot import NativeSnapshot
from cardsim.engine.prompt import Prompt
from cardsim.errors import Position, UsageError
from cardsim.interpreter.control import current_choice
from cardsim.knowledge.belief import Memory
from cardsim.language import tree as t
from cardsim.lints.secrets import COMING_DRAW
from cardsim.spaces.actions import literal_actions
from cardsim.spaces.literal import literal_blueprint
from cardsim.spaces.presenter import Spaces

CHANCE, TERMINAL = -1, -4  # in place of a seat, as OpenSpiel has them


class Node:
    """A draw, a decision or an end. At a draw, `moment` and `prompt` are those of the last decision."""

    draw: Draw | None = None
    option = NO_OPTION  # at a draw, the one that is being carried out
    drawn: tuple[tuple[int, int], ...] = ()  # the place and the outcome of each draw since `before`
    children: dict[int, Node] | None = None  # they are kept only in a small tree
    only_past_of: int | None = None  # after a resampling, the one seat for which `before` holds
    _actions: Sequence[int] | None = None

    def __init__(self, tree: Tree, moment: Moment, prompt: Prompt, before: Node | None, action: int) -> None:
        self.tree, self.moment, self.prompt = tree, moment, prompt
        self.before, self.action = before, action  # the last decision on the way here, and what it did
        self.player = prompt.snapshot.seat if prompt.snapshot.option_count else TERMINAL

    @property
    def actions(self) -> Sequence[int]:
        """At a draw, action k gives the outcome with that place among those that are left."""
        if self._actions is None:
            outcomes = range(len(self.draw.outcomes) if self.draw else 0)
            self._actions = self.prompt.legal() if self.player >= 0 else outcomes
        return self._actions

    def after(self, action: int) -> Node:
        if self.children is None:
            return self.tree.child(self, action)
        return self.children.get(action) or self.children.setdefault(action, self.tree.child(self, action))

    def past(self, seat: int) -> Node | None:
        return self.before if self.only_past_of in (None, seat) else None

    def opening(self) -> Node:
        """The node of the same decision at which no action had been taken."""
        node = self
        while node.prompt.depth and node.before:
            node = node.before
        return node

    def line(self) -> list[Node]:
        """The decisions on the way here, and then this node."""
        nodes = [self]
        while before := nodes[-1].before:
            nodes.append(before)
        return nodes[::-1]

    @property
    def has_history(self) -> bool:
        return all(node.only_past_of is None for node in self.line())

    def require_history(self) -> None:
        if not self.has_history:
            raise UsageError("no history was found for this resampled state, so it cannot be written down")

    def __deepcopy__(self, memo: Any) -> Node:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        self.require_history()
        return _reached, (self.tree.game, [(node.action, node.drawn) for node in self.line()])


class Tree:
    def __init__(self, game: Game) -> None:
        self.game, self.rules = game, (rules := game.rules)
        for note in rules.warnings:
            if COMING_DRAW in note.message:
                raise _no_tree(rules, note.at)
        self.memory = Memory.INFER if has_memory(rules) else Memory.NONE
        self.spaces = Spaces(literal_actions(rules), literal_blueprint(rules, remembers=False))
        self._code = compiled(rules)
        self._runner = Runner(self._code)
        self.root = self._run(self.node_at(self._runner.first), None, 0, NO_OPTION, ())

    def node_at(self, moment: Moment, before: Node | None = None, action: int = 0) -> Node:
        snapshot = NativeSnapshot.of(self._code, moment.packet)
        if moment.beliefs:
            snapshot.assume(self.memory, dict(enumerate(moment.beliefs)))
        return Node(self, moment, Prompt(snapshot, self.spaces), before, action)

    def child(self, node: Node, action: int) -> Node:
        if node.draw:
            if action not in node.actions:
                raise UsageError(f"{action!r} is not an outcome here; there are {len(node.actions)}")
            drawn = *node.drawn, (node.draw.place, node.draw.outcomes[action])
            return self._run(node, node.before, node.action, node.option, drawn)
        result = node.prompt.after(action)
        if isinstance(result, Prompt):
            return Node(self, node.moment, result, node, action)
        return self._run(node, node, action, result, ())

    def _run(
        self, node: Node, before: Node | None, action: int, option: int, drawn: tuple[tuple[int, int], ...]
    ) -> Node:
        """From the last decision, with the draws made since, to the next draw, decision or end."""
        result = self._runner.run(node.moment, option, drawn)
        if isinstance(result, Draw):
            child = Node(self, node.moment, node.prompt, before, action)
            child.player, child.draw, child.option = CHANCE, result, option
        elif (child := self.node_at(result, before, action)).player == TERMINAL:
            if self._code.format.status(result.packet) == Status.NO_SUCH_OPTION:
                choice = current_choice(self.rules, node.prompt.snapshot.game_state())
                raise _no_tree(self.rules, choice.position)
            if (halt := child.prompt.snapshot.halt) and not halt.cause.is_limit:
                raise halt.error(self.rules)
        child.drawn = drawn
        return child


tree_of = lru_cache(maxsize=4)(Tree)


def _reached(game: Game, moves: Sequence[tuple[int, Sequence[tuple[int, int]]]]) -> Node:
    node = tree_of(game).root
    for number, (action, drawn) in enumerate(moves):
        node = node.after(action) if number else node
        for _, outcome in drawn:
            assert node.draw
            node = node.after(node.draw.outcomes.index(outcome))
    return node


def _no_tree(rules: t.Rules, at: Position) -> UsageError:
    line = rules.bundle.line_of(at)
    return UsageError(f"{rules.name} has no game tree: its options at {line} depend on a draw still to come")
