"""Running a compiled game with chance settled from outside, one draw at a time.

The module that branches (see `compiler/branching.py`) asks its questions, and a step is run again with one
more answer until none is left open. `Answers` and `_Run` are in typed Python (see `jit/typed.py`).
"""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import NamedTuple

from cardsim.analysis import analyse
from cardsim.analysis.remembering import has_memory
from cardsim.analysis.stocks import stocks_of
from cardsim.compiler.branching import ANY_CARD, Question, Rest
from cardsim.compiler.knowledge.hooks import Hooks
from cardsim.compiler.layout import stop_code
from cardsim.compiler.packets import Packer
from cardsim.core.world import Status
from cardsim.encoding.deck import numbers
from cardsim.encoding.recall import Recall
from cardsim.engine.native.code import Code
from cardsim.engine.native.workspace import Workspace
from cardsim.errors import Cause
from cardsim.jit.heap import raise_if_failed
from cardsim.jit.typed import Mask, buffer, count, each, has, lowest, single
from cardsim.knowledge.belief import Action, Memory
from cardsim.knowledge.capacities import Capacities
from cardsim.knowledge.seating import back_numbers
from cardsim.language.tree import Rules

MOST_DRAWS = 1 << 16  # between two decisions
NO_OPTION = -1


class Moment(NamedTuple):
    """A game before its first block, at a decision or at its end, with all that the seats know."""

    packet: bytes
    unsettled: int  # the cards that may still lie in any of their stock's unsettled places
    keys: tuple[int, ...]  # of each seat's information state
    sights: tuple[int, ...]  # see `Recall`
    beliefs: tuple[bytes, ...]  # none, if there is nothing to remember


class Draw(NamedTuple):
    """A question that is still open. Outcome k is card k, and the numbers follow the cards."""

    place: int  # among the questions of its step
    outcomes: Sequence[int]


class Answers:
    given: memoryview  # by place
    known: int  # how many of them hold
    open: int  # the first place that lacks an answer and has several, or -1
    cards: Mask  # that could answer it
    numbers: int  # or else how many numbers could
    unsettled: Mask
    _supposed: Mask  # the same, while an option is only tried
    _on_trial: memoryview
    _action: Action
    _same_back: list[Mask]  # by card
    _is_stock: memoryview

    def __init__(self, rules: Rules, action: Action, on_trial: memoryview) -> None:
        backs, room = back_numbers(rules), Capacities.of(rules).cards
        self.given, self._on_trial, self._action = buffer(MOST_DRAWS), on_trial, action
        self.known = self.open = self.cards = self.numbers = self.unsettled = self._supposed = 0
        with_back = {
            back: sum(single(n) for n, one in enumerate(backs) if one == back) for back in set(backs)
        }
        self._same_back = [with_back[back] for back in backs] + [0] * (room - len(backs))
        self._is_stock = numbers(name.place in stocks_of(rules) for name in analyse(rules).piles.names)

    def begin(self) -> None:
        self.open, self._supposed = -1, self.unsettled

    def answer(self, question: int, place: int, given: int) -> int:
        """An open question gets any sound answer, since the step is then thrown away."""
        held, left = self._action.allowed, self._supposed if self._on_trial[0] else self.unsettled
        if question == Question.SHUFFLE:
            self._leave(left | held)
            shows_backs = held != 0 and held & ~self._same_back[lowest(held)] != 0
            return int(shows_backs or self._is_stock[given] == 0)
        if question == Question.NUMBER:
            self._note(place, given, 0)
            return self.given[place] if place < self.known and given > 1 else 0
        if given != ANY_CARD and not has(left, given):
            return -1
        self._note(place, count(held & left), held & left)
        card = self.given[place] if place < self.known and count(held & left) > 1 else lowest(held & left)
        self._leave(left & ~single(card))
        return card

    def _note(self, place: int, ways: int, cards: Mask) -> None:
        if place >= self.known and ways > 1 and self.open < 0:
            self.open, self.numbers, self.cards = place, ways, cards

    def _leave(self, unsettled: Mask) -> None:
        if self._on_trial[0]:
            self._supposed = unsettled
        else:
            self.unsettled = unsettled


class _Run:
    _packer: Packer
    _answers: Answers
    _most_rests: int
    _endless: int  # the status of a game that never comes to a decision

    def __init__(self, rules: Rules, packer: Packer, answers: Answers) -> None:
        self._packer, self._answers, self._most_rests = packer, answers, min(rules.limits.steps, MOST_DRAWS)
        self._endless = stop_code(Cause.STEPS, rules.position)

    def run(self) -> int:
        packer, answers, world = self._packer, self._answers, self._packer.world
        packer.unpack()
        answers.begin()
        world.chance, option, rests = 0, packer.asked[0], 0
        status = Status.APPLIED if option == NO_OPTION else world.apply(world, option)
        while (status == Status.APPLIED or status >= Rest.MIDWAY) and answers.open < 0:
            status, rests = world.advance() if rests < self._most_rests else self._endless, rests + 1
        if answers.open >= MOST_DRAWS:
            status, answers.open = self._endless, -1
        return packer.packed(status)


class Runner:
    """It serves one thread at a time."""

    def __init__(self, code: Code) -> None:
        rules, space = code.program.rules, Workspace(code.program)
        observers, remembers = space.observers, has_memory(rules)
        self._space, self._lock, self._deck, self._packer = (
            space,
            threading.Lock(),
            len(rules.cards),
            space.real.packer,
        )
        hooks = space.heap.place(Hooks(observers) if remembers else Hooks(observers).without_beliefs())
        answers = Answers(rules, observers.action, hooks.words("on_trial").data)
        recall = Recall(rules, space.real.world, observers.action, range(self._deck))
        hooks["deal"], hooks["recall"], hooks["recalls"] = answers.answer, recall.hear, 1
        space.real.link_branching(hooks)
        self._beliefs = space.beliefs if remembers else []
        if remembers:
            space.link_inference(hooks, Memory.INFER)
            space.set_memories(dict.fromkeys(range(observers.size), Memory.INFER))
        self._given, self._answers, self._recall = (
            answers.given,
            space.heap.place(answers),
            space.heap.place(recall),
        )
        self._keys, self._sights = (self._recall.words(name, "uint64") for name in ("keys", "sights"))
        action = space.heap.place(observers.action)
        self._pending = [self._recall.span("_loose", "_openly"), action.span("size", "size")]
        self._pending.append(action.span("in_hand", "in_hand"))  # a fault may have cut an action short
        self._unsettled = self._answers.span("unsettled", "unsettled")
        self._known, self._open, self._error = (
            placed.words(name).data
            for placed, name in ((self._answers, "known"), (self._answers, "open"), (hooks, "error"))
        )
        self._run = space.heap.place(_Run(rules, self._packer, answers)).method("run", self._packer.size)
        space.real.load(code.empty_state, 0)
        nothing = (0,) * rules.seats
        self.first = Moment(space.real.packet(Status.APPLIED), 0, nothing, nothing, self._saved_beliefs())

    def run(self, moment: Moment, option: int, drawn: Sequence[tuple[int, int]]) -> Moment | Draw:
        """Take an option, or NO_OPTION at the start, and run on with an outcome for each of these places."""
        with self._lock:
            self._load(moment)
            self._packer.asked[0], self._known[0] = option, drawn[-1][0] + 1 if drawn else 0
            for place, outcome in drawn:
                self._given[place] = outcome - self._deck * (outcome >= self._deck)
            raise_if_failed(self._run() or self._error[0])
            if (place := self._open[0]) >= 0:
                cards, numbers = self._answers["cards"], self._answers["numbers"]
                return Draw(place, list(each(cards)) or range(self._deck, self._deck + numbers))
            packet = self._packer.room[: self._packer.size[0]].tobytes()
            keys, sights = tuple(self._keys.tolist()), tuple(self._sights.tolist())
            return Moment(
                packet, int.from_bytes(self._unsettled, "little"), keys, sights, self._saved_beliefs()
            )

    def _load(self, moment: Moment) -> None:
        self._packer.room[: len(moment.packet)] = moment.packet
        self._unsettled[:] = moment.unsettled.to_bytes(len(self._unsettled), "little")
        self._keys[:], self._sights[:] = moment.keys, moment.sights
        for part in self._pending:
            part[:] = bytes(len(part))
        for placed, belief in zip(self._beliefs, moment.beliefs, strict=True):
            placed.bytes[:] = belief

    def _saved_beliefs(self) -> tuple[bytes, ...]:
        return tuple([placed.bytes.tobytes() for placed in self._beliefs])
