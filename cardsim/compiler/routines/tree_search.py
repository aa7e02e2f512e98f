"""Information-set Monte Carlo tree search; the native twin of `engine/tree_search.py`.

The tree is a hash table: a node is found by a 64-bit digest of the moves that lead to it.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum, auto

from cardsim.compiler.layout import CallFrame, Layout, Status
from cardsim.compiler.lower.draws import draw
from cardsim.compiler.routines.monte_carlo import Rollouts, each_rank, failure_cost
from cardsim.compiler.storage import Storage
from cardsim.core.strategy import LOG_OF_TWO
from cardsim.core.streams import INCREMENT
from cardsim.interpreter.sides import Goal
from cardsim.jit import bits
from cardsim.jit.ir import Array, Function, Module, Value
from cardsim.jit.reals import Real, bits_of


class _Node(IntEnum):
    DIGEST = 0  # 0 in an empty slot
    VISITS = auto()
    OFFERS = auto()
    GAIN = auto()


def write_search(module: Module, layout: Layout) -> None:
    """`search` fills the estimates of the listed options, and gives the option to take.

    It needs `TREE_WORDS` words at Run.TREE for each iteration.
    """
    parameters = "*state", "*run", "*scratch", "*rows", "*estimates", "seat", "iterations", "exploration"
    f = module.function("search", *parameters)
    count, rollouts = f.array("run")[CallFrame.OPTION_COUNT], Rollouts(f, layout)
    tree = _Tree(f, layout, rollouts)
    with f.loop(f.number("iterations")):
        rollouts.leave_if_interrupted()
        tree.depth.set(0)
        option = tree.pick(count, _first_move, f.number("seat"))
        with f.block() as learnt:
            with f.block() as failed:
                rollouts.open(option, failed)
                tree.descend(failed)
                rollouts.tally(option)
                tree.learn()
                f.goto(learnt)
            tree.learn_failure()
    rollouts.finish()
    f.give(tree.most_visited(count))


def _mixed(digest: Value, word: Value) -> Value:
    product = (digest ^ word) * INCREMENT
    return product ^ product >> 29


def _first_move(option: Value) -> Value:
    return _mixed(option + 1, option.f.constant(0)) | 1


class _Tree:
    def __init__(self, f: Function, layout: Layout, rollouts: Rollouts) -> None:
        self._f, self._layout, self._rollouts = f, layout, rollouts
        self._goal = Goal.of(layout.rules)
        self._shift = 62 - bits.highest(f.number("iterations"))  # from two to four slots for each node
        self._slots = f.constant(1) << 64 - self._shift
        memory = f.array_at(f.array("run")[CallFrame.TREE])
        self._nodes = memory.viewed(64, tag="nodes")
        self._path = memory.at(self._slots * len(_Node)).viewed(64, tag="path")  # slots and their movers
        with f.loop(self._slots * len(_Node)) as word:
            self._nodes[word] = 0
        self._found, self._untried = (self._room(layout.most_options + 1) for _ in range(2))
        self._rows = self._room((layout.most_options + 2) * layout.key_width).viewed(64)
        self._gains = self._room(layout.rules.seats)
        self._exploration = Real.of(f.number("exploration")) / 1000.0
        self._low, self._high, self.depth = f.variable(2**40), f.variable(-(2**40)), f.variable(0)

    def pick(self, count: Value, digest_of: Callable[[Value], Value], mover: Value) -> Value:
        """Choose among the moves on offer, and add the chosen one to the path."""
        f = self._f
        untried, chosen = f.variable(0), f.variable(0)
        with f.loop(count) as place:
            self._found[place] = slot = self._slot(digest_of(place))
            is_known = self._node(slot)[_Node.DIGEST].ne(0).resized()
            self._node(slot)[_Node.OFFERS] += is_known
            self._untried[untried.get()] = place
            untried.add(1 - is_known)

        def expand() -> None:
            chosen.set(self._untried[draw(self._rollouts.stream, untried.get())])
            node = self._node(self._found[chosen.get()])
            node[_Node.DIGEST], node[_Node.OFFERS] = digest_of(chosen.get()), 1

        def select() -> None:
            scale = self._exploration * Real.of((self._high.get() - self._low.get()).at_least(1))
            highest = f.variable(-(2**63))
            with f.when(count > 1), f.loop(count) as place:
                node = self._node(self._found[place])
                visits = Real.of(node[_Node.VISITS])
                bonus = scale * (_log(node[_Node.OFFERS]) / visits).root()
                bound = (Real.of(node[_Node.GAIN]) / visits + bonus).sortable()
                chosen.set((bound > highest.get()).choose(place, chosen.get()))
                highest.set(bound.at_least(highest.get()))

        f.either(untried.get().ne(0), expand, select)
        step = self._path.at(self.depth.get() * 2)
        step[0], step[1] = self._found[chosen.get()], mover
        self.depth.add(1)
        return chosen.get()

    def descend(self, failed: str) -> None:
        f, world, run = self._f, self._rollouts.world, self._rollouts.world_run
        width, scratch = self._layout.key_width, f.array("scratch")
        with f.block() as finished:
            with f.forever() as new_node:
                parent = self._node(self._path[self.depth.get() * 2 - 2])
                f.goto_if(parent[_Node.VISITS].eq(0), new_node)
                outcome = f.call("advance", world, run, scratch, self._rows)
                f.goto_if(outcome.eq(Status.FINISHED), finished)
                f.goto_if(outcome < 0, failed)
                choice = Storage(f, self._layout, world).field("resume")[0]
                here = _mixed(parent[_Node.DIGEST], choice << 8 | run[CallFrame.SEAT])
                option = self.pick(
                    run[CallFrame.OPTION_COUNT], lambda place: self._digest(here, place), run[CallFrame.SEAT]
                )
                f.call("apply", world, run, scratch, self._rows.at(option * width))
            self._rollouts.play_out(failed)

    def learn(self) -> None:
        def note(seat: Value, score: Value, rank: Value) -> None:
            gain = 0 - self._goal.cost(rank, score)
            self._gains[seat] = gain
            self._low.set(gain.at_most(self._low.get()))
            self._high.set(gain.at_least(self._high.get()))

        each_rank(self._layout, self._rollouts.world_run, note)
        self._credit(self._gains.__getitem__)

    def learn_failure(self) -> None:
        worst = failure_cost(self._goal, 0 - self._high.get(), 0 - self._low.get())
        self._credit(lambda _: 0 - worst)

    def most_visited(self, count: Value) -> Value:
        f = self._f
        best, visits, gain = f.variable(0), f.variable(-1), f.variable(0)
        with f.loop(count) as option:
            node = self._node(self._slot(_first_move(option)))
            own_visits, own_gain = node[_Node.VISITS], node[_Node.GAIN]
            with f.when(
                (own_visits > visits.get()) | (own_visits.eq(visits.get()) & (own_gain > gain.get()))
            ):
                best.set(option)
                visits.set(own_visits)
                gain.set(own_gain)
        return best.get()

    def _room(self, count: int) -> Array:
        return self._f.module.scratch(self._f.array("scratch"), count)

    def _node(self, slot: Value) -> Array:
        return self._nodes.at(slot * len(_Node))

    def _slot(self, digest: Value) -> Value:
        """Where the node with this digest is, or would go."""
        slot = self._f.variable(digest >> self._shift)
        with self._f.forever() as found:
            held = self._node(slot.get())[_Node.DIGEST]
            self._f.goto_if(held.eq(digest) | held.eq(0), found)
            slot.set((slot.get() + 1) & self._slots - 1)
        return slot.get()

    def _digest(self, here: Value, option: Value) -> Value:
        row = self._rows.at(option * self._layout.key_width)
        digest = _mixed(here, row[0] << 16 | row[1])
        if self._layout.most_picks <= 3:
            for pick in range(self._layout.most_picks):
                digest = _mixed(digest, (row[1] > pick).choose(row[2 + pick], 0))
            return digest | 1
        mixed = self._f.variable(digest)
        with self._f.loop(row[1]) as place:
            mixed.set(_mixed(mixed.get(), row[place + 2]))
        return mixed.get() | 1

    def _credit(self, gain_of: Callable[[Value], Value]) -> None:
        with self._f.loop(self.depth.get()) as step:
            node = self._node(self._path[step * 2])
            node[_Node.VISITS] += 1
            node[_Node.GAIN] += gain_of(self._path[step * 2 + 1])


def _log(count: Value) -> Real:
    """The bits of a double are its logarithm, straight between powers of two."""
    return Real.of(Real.of(count).raw - bits_of(1.0)) / 2.0**52 * LOG_OF_TWO
