"""A game as a tree, with a node for each action and each random draw."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cardsim.adapters.spiel.chance import NO_OPTION, Draw, Moment, Runner
from cardsim.analysis.remembering import has_memory
from cardsim.core.world import Status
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

    __slots__ = (
        "_actions",
        "action",
        "answers",
        "before",
        "children",
        "draw",
        "moment",
        "only_past_of",
        "option",
        "player",
        "prompt",
    )

    def __init__(self, moment: Moment, prompt: Prompt, before: Node | None, action: int) -> None:
        self.moment, self.prompt = moment, prompt
        self.before, self.action = (
            before,
            action,
        )  # the last decision on the way here, and what was done there
        self.player = prompt.snapshot.seat if prompt.snapshot.option_count else TERMINAL
        self.draw: Draw | None = None
        self.option = NO_OPTION  # at a draw, the one that is being carried out
        self.answers: tuple[int, ...] = ()  # and the outcomes so far
        self.children: dict[int, Node] | None = None  # they are kept only in a small tree
        self.only_past_of: int | None = None  # after a resampling, the one seat for which `before` holds
        self._actions: Sequence[int] | None = None

    @property
    def actions(self) -> Sequence[int]:
        if self._actions is None:
            is_decision = self.player >= 0
            self._actions = self.draw.outcomes if self.draw else self.prompt.legal() if is_decision else []
        return self._actions

    def past(self, seat: int) -> Node | None:
        return self.before if self.only_past_of in (None, seat) else None

    def __deepcopy__(self, memo: Any) -> Node:
        return self


class Tree:
    def __init__(self, rules: t.Rules) -> None:
        for note in rules.warnings:
            if COMING_DRAW in note.message:
                raise _no_tree(rules, note.at)
        self.rules, self.memory = rules, Memory.INFER if has_memory(rules) else Memory.NONE
        self.spaces = Spaces(literal_actions(rules), literal_blueprint(rules, remembers=False))
        self._code = compiled(rules)
        self._runner = Runner(self._code)
        self.root = self._run(self.node_at(self._runner.first), None, 0, NO_OPTION, ())

    def after(self, node: Node, action: int) -> Node:
        if node.children is None:
            return self._child(node, action)
        return node.children.get(action) or node.children.setdefault(action, self._child(node, action))

    def node_at(self, moment: Moment, before: Node | None = None, action: int = 0) -> Node:
        snapshot = NativeSnapshot.of(self._code, moment.packet)
        if moment.beliefs:
            snapshot.assume(self.memory, dict(enumerate(moment.beliefs)))
        return Node(moment, Prompt(snapshot, self.spaces), before, action)

    def _child(self, node: Node, action: int) -> Node:
        if node.draw:
            if action not in node.draw.outcomes:
                raise UsageError(f"{action!r} is not an outcome here; there are {len(node.draw.outcomes)}")
            forced = (0,) * (node.draw.place - len(node.answers))
            return self._run(node, node.before, node.action, node.option, (*node.answers, *forced, action))
        result = node.prompt.after(action)
        if isinstance(result, Prompt):
            return Node(node.moment, result, node, action)
        return self._run(node, node, action, result, ())

    def _run(
        self, node: Node, before: Node | None, action: int, option: int, answers: tuple[int, ...]
    ) -> Node:
        """From the last decision, with the draws made since, to the next draw, decision or end."""
        result = self._runner.run(node.moment, option, answers)
        if isinstance(result, Draw):
            child = Node(node.moment, node.prompt, before, action)
            child.player, child.draw, child.option, child.answers = CHANCE, result, option, answers
            return child
        child = self.node_at(result, before, action)
        if child.player == TERMINAL:
            if self._code.format.status(result.packet) == Status.NO_SUCH_OPTION:
                raise _no_tree(
                    self.rules, current_choice(self.rules, node.prompt.snapshot.game_state()).position
                )
            if (halt := child.prompt.snapshot.halt) and not halt.cause.is_limit:
                raise halt.error(self.rules)
        return child


def _no_tree(rules: t.Rules, at: Position) -> UsageError:
    line = rules.bundle.line_of(at)
    return UsageError(f"{rules.name} has no game tree: its options at {line} depend on a draw still to come")
