"""The interpreter behind the step interface."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, reduce
from typing import Any, Self

from cardsim.analysis import analyse
from cardsim.analysis.forks import Key
from cardsim.analysis.numbers import numbers_of, pending_turns
from cardsim.analysis.picks import names_no_secret
from cardsim.analysis.slots import is_listed
from cardsim.core.keys import OptionKey
from cardsim.core.state import WAITING, GameState
from cardsim.core.streams import Stream
from cardsim.core.world import Status, World, mixed
from cardsim.interpreter import control
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.ending import final_result
from cardsim.interpreter.options import carry_out, list_options
from cardsim.interpreter.stop import Stop
from cardsim.jit.typed import WORD, Mask, Word, single
from cardsim.language.tree import Choice, Fork, Rules, Type


class InterpretedWorld(World):
    """It takes over the state that it is given. After a negative status, `stop` says what happened."""

    def __init__(self, rules: Rules, state: GameState, chance: int = 0) -> None:
        super().__init__(rules, rules.limits.options)
        self.rules, self.state, self.chance = rules, state, chance
        self.keys: list[OptionKey] = []
        self.stop: Stop | None = None

    def offer(self, seat: int, keys: list[OptionKey]) -> None:
        self.seat, self.keys, self.option_count = seat, keys, len(keys)

    def start(self, key: Word) -> None:
        self.seed(key)
        self.state = GameState()

    def advance(self) -> int:
        interpreter = self._interpreter(chance := Stream(self.chance))
        try:
            if not (choice := control.advance(interpreter)):
                self.scores[:], self.ranks[:] = final_result(interpreter)
                return Status.FINISHED
            self.offer(self.state.seat, list_options(interpreter, choice))
            self.note(choice)
            return Status.DECIDING
        except Stop as stop:
            return self._stopped(stop)
        finally:
            self.chance = chance.state

    def apply(self, lister: Self, option: int) -> int:
        return self.take(lister.keys[option])

    def take(self, key: OptionKey) -> int:
        interpreter = self._interpreter(chance := Stream(self.chance))
        self.note(control.current_choice(self.rules, self.state))
        try:
            return Status.APPLIED if control.decide(interpreter, key) else Status.NO_SUCH_OPTION
        except Stop as stop:
            return self._stopped(stop)
        finally:
            self.chance = chance.state

    def play_out(self) -> int:
        self.option_sum = 0
        while (status := self.advance()) == Status.DECIDING:
            stream = Stream(self.streams[self.seat])
            option = stream.draw(self.option_count)
            self.streams[self.seat], self.option_sum = stream.state, self.option_sum + self.option_count
            self.apply(self, option)
        self.decisions = self.state.decisions
        return status

    def digest_options(self, parent: Word, digests: memoryview) -> None:
        for option, key in enumerate(self.keys):
            digests[option] = reduce(mixed, (part & WORD for part in key), parent)

    def copy_from(self, other: Self) -> None:
        self.state = other.state.copy()

    def read_pile(self, pile: int, cards: list[int]) -> int:
        held = self.state.piles.get(pile, ())
        cards[: len(held)] = held
        return len(held)

    def read_table(self, masks: list[Mask], numbers: memoryview) -> None:
        facts, state, listed = analyse(self.rules), self.state, numbers_of(self.rules)
        for pile in range(len(facts.piles.names)):
            masks[pile] = sum(map(single, set(state.piles.get(pile, ()))))
        cells: list[Any] = [state.cells.get(cell, 0) for cell in listed.cells]
        found = [facts.places.name_numbers[one] if isinstance(one, str) else one for one in cells]
        for number in listed.slots:
            slot, held = facts.slots.all[number], state.slots.get(number, ())
            is_card = slot.type is Type.CARD
            found.append(held[0] + is_card if held and (is_card or not is_listed(slot)) else len(held))
        around = [frame.seat for frame in state.frames[:-1]]
        for index, number in enumerate(found + around + [-1] * (listed.turns - len(around))):
            numbers[index] = number

    def read_points(self, point_map: int, points: memoryview) -> None:
        scores = self.state.cells.get(numbers_of(self.rules).maps[point_map])
        for card in range(len(self.rules.cards)):
            points[card] = scores[card] if isinstance(scores, tuple) else 0

    def read_memory(self, memory: int, cards: memoryview) -> int:
        return _listed(self.state.piles.get(analyse(self.rules).piles.real_count + memory, ()), cards)

    def read_turns(self, owners: memoryview) -> None:
        state = self.state
        held = {"player": [frame.queued for frame in state.frames], "team": [None, *state.team_frames[1:]]}
        for index, (over, depth) in enumerate(pending_turns(self.rules)):
            owner = held[over][-1 - depth] if depth < len(held[over]) else None
            owners[index] = 0 if owner is None else owner + 1

    def read_slot(self, slot: int, members: memoryview) -> int:
        return _listed(self.state.slots.get(slot, ()), members)

    def read_picks(self, option: int, picks: memoryview) -> int:
        facts, key, words = analyse(self.rules), self.keys[option], []
        trial = Interpreter(self.rules, self.state.copy(), Stream(self.chance))
        taken = carry_out(trial, control.current_choice(self.rules, self.state), key) or []
        for (fork, member), number in zip(taken, key[1:], strict=True):
            numbers = sorted(member) if facts.forks.keys[fork.binding] is Key.CONTENT else [number]
            words += [facts.places.every(Fork).index(fork), len(numbers), *numbers]
        return _listed(words, picks)

    def key_part(self, option: int, place: int) -> int:
        return self.keys[option][place]

    def read_key(self, option: int, key: list[int]) -> int:
        parts = self.keys[option][: len(key)]
        key[: len(parts)] = parts
        return len(parts)

    def read_tracked(self, totals: memoryview) -> None:
        for index, name in enumerate(self.rules.tracked):
            totals[index] = self.state.tracked.get(name, 0)

    def redeal(self, other: Self, count: int, piles: list[int], ends: list[int], cards: list[int]) -> None:
        facts, self.state = analyse(self.rules), other.state.copy()
        self.state.tracked.clear()
        for place, pile in enumerate(piles[:count]):
            dealt = cards[ends[place] : ends[place + 1]]
            is_ordered = facts.is_ordered(pile)
            self.state.piles[pile] = tuple(dealt if is_ordered else sorted(dealt))

    def list_kept(self, cards: list[int], slots: list[int]) -> int:
        first: dict[int, int] = {}
        for index, slot in enumerate(analyse(self.rules).slots.card_numbers):
            first |= {card: index for card in self.state.slots.get(slot, ()) if card not in first}
        cards[: len(first)], slots[: len(first)] = first, first.values()
        return len(first)

    def replace_kept(self, becomes: list[int]) -> None:
        for slot in analyse(self.rules).slots.card_numbers:
            if slot in self.state.slots:
                self.state.slots[slot] = tuple(becomes[card] for card in self.state.slots[slot])

    def forget_picks(self, seat: int) -> None:
        picks = self.state.picks
        unfinished = {number for (number, _), key in picks.items() if key == WAITING}
        for number, picker in picks:
            if picker != seat and (number in unfinished or not self._is_open[number]):
                picks[number, picker] = WAITING

    @cached_property
    def _choices(self) -> dict[Choice, int]:
        return {one: 2 * number + 1 for number, one in enumerate(analyse(self.rules).places.every(Choice))}

    @cached_property
    def _is_open(self) -> list[bool]:
        return names_no_secret(analyse(self.rules))

    def _interpreter(self, chance: Stream) -> Interpreter:
        return Interpreter(self.rules, self.state, chance)

    def note(self, choice: Choice) -> None:
        self.choice = self._choices[choice] * (-1 if choice.is_secret else 1)

    def _stopped(self, stop: Stop) -> int:
        self.stop = stop
        return -stop.cause


def _listed(numbers: Sequence[int], room: memoryview) -> int:
    for place, number in enumerate(numbers):
        room[place] = number
    return len(numbers)
