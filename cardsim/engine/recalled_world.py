"""The interpreter behind the step interface, keeping the key of each seat's information state."""

from __future__ import annotations

from cardsim.core.keys import OptionKey
from cardsim.core.state import GameState
from cardsim.core.streams import Stream
from cardsim.core.world import Status
from cardsim.encoding.recall import Heard, Recall
from cardsim.encoding.recalling import RecallWatcher, notes_digest
from cardsim.engine.history import traced_back
from cardsim.engine.interpreted_world import InterpretedWorld
from cardsim.engine.snapshot import Snapshot
from cardsim.interpreter.actions import Interpreter
from cardsim.knowledge.belief import Action
from cardsim.knowledge.capacities import Capacities
from cardsim.language.tree import Rules


class RecalledWorld(InterpretedWorld):
    """The seats remember nothing from before the state that it is given."""

    def __init__(self, rules: Rules, state: GameState, chance: int) -> None:
        super().__init__(rules, state, chance)
        self.recall = Recall(rules, self, Action(Capacities.of(rules)))
        self.recall.hear(Heard.START, 0, 0, 0)

    def advance(self) -> int:
        if (status := super().advance()) == Status.DECIDING:
            self.recall.hear(Heard.DECISION, notes_digest(self.rules, self.state), 0, 0)
        return status

    def take(self, key: OptionKey) -> int:
        self.offer(self.seat, [key])
        self.recall.hear(Heard.PICK, 0, 0, 0)
        return super().take(key)

    def _interpreter(self, chance: Stream) -> Interpreter:
        watcher = RecallWatcher(self.rules, self.state, self.recall)
        return Interpreter(self.rules, self.state, chance, watcher.hear)


def recalled(snapshot: Snapshot) -> RecalledWorld:
    """The world that has come the way of one of the interpreter's snapshots."""
    start = snapshot.history.start
    world = RecalledWorld(snapshot.rules, start.state.copy(), start.chance)
    world.advance()
    for key in traced_back(snapshot.trail)[0]:
        world.take(key)
        world.advance()
    return world
