"""The options of a decision as actions. The methods are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from cardsim.core.world import World, choice_number
from cardsim.encoding.deck import numbers
from cardsim.jit.typed import buffer, clear
from cardsim.language.tree import Rules
from cardsim.spaces.actions import NONE, Actions, ForkRow, PathRow, StatementRow
from cardsim.spaces.members import DIGITS, SIGNS, Spelt

ILLEGAL, UNFINISHED = -1, -2  # in place of an option
LATER = 255  # the mark of an action whose option only `take` can tell

_BEGIN, _FIRST_PATH, _LAST_PATH, _IS_TRACED = range(_STATEMENT := len(StatementRow._fields))
_PICKS, _FIRST_ACTION, _FIRST_FORK = range(_PATH := len(PathRow._fields))
_BREADTH, _LOW, _FIRST_CODE, _CODES_EACH, _SPELT, _PLACES, _FIRST_PART = range(_FORK := len(ForkRow._fields))
_SIGNS = len(SIGNS)


class Menu:
    """The actions that have been taken toward an option are the first `depth` of those of `example`."""

    example: int
    depth: int
    spelling: memoryview  # of the option that was last spelt
    _begun: memoryview
    _world: World
    _key: list[int]
    _picks: memoryview
    _first_statements: memoryview
    _statements: memoryview
    _paths: memoryview
    _path_forks: memoryview
    _forks: memoryview
    _codes: memoryview
    _shortcuts: (
        memoryview  # by statement, if it has one path and at most one fork: its first action, and that
    )

    def __init__(self, rules: Rules, actions: Actions, world: World) -> None:
        self._world, self._key = world, [0] * (1 + rules.limits.picks)
        self.example = self.depth = 0
        self.spelling, self._begun = buffer(actions.longest), buffer(actions.longest)
        self._picks = buffer(rules.limits.picks * (3 + len(rules.cards)))
        self._first_statements, self._codes = numbers(actions.first_statements), numbers(actions.codes)
        self._path_forks = numbers(actions.path_forks)
        self._statements, self._paths, self._forks = (
            numbers(word for row in rows for word in row)
            for rows in (actions.statements, actions.paths, actions.forks)
        )
        self._shortcuts = numbers(word for row in actions.statements for word in _shortcut(actions, row))

    def mark(self, mask: memoryview, marks: memoryview) -> None:
        """The actions that are legal next. The mark of one is its option plus 1, or else LATER."""
        clear(mask)
        clear(marks)
        self._recall()
        option = self._world.option_count
        while option:  # backward, since the first of the options that make one move stands for them
            option -= 1
            action, mark = self._by_shortcut(option), min(option + 1, LATER)
            if action == NONE or self.depth:
                length = self.spell(option)
                if not self._goes_on(length):
                    continue
                action, mark = self.spelling[self.depth], mark if length == 1 else LATER
            mask[action], marks[action] = 1, mark

    def take(self, action: int) -> int:
        """Give the option, once only one is left. Till then, skip the actions without an alternative."""
        self._recall()
        depth, first, shared, is_alone = self.depth, ILLEGAL, 0, True
        for option in range(self._world.option_count):
            length = self.spell(option)
            if not (self._goes_on(length) and self.spelling[depth] == action):
                continue
            if length == 1:  # any other option with this action is the same move
                return option
            if first == ILLEGAL:
                first, shared = option, length
                self._begun[:length] = self.spelling[:length]
            else:
                shared, is_alone = self._shared(min(shared, length)), False
        if first != ILLEGAL:
            self.example, self.depth = first, 0 if is_alone else shared
        return first if is_alone else UNFINISHED

    def spell(self, option: int) -> int:
        """Put the option's actions in `spelling`, and give their count."""
        picks = self._world.read_key(option, self._key) - 1
        number = self._first_statements[choice_number(self._world)] + self._key[0]
        statement, words = self._statements[number * _STATEMENT :], 0
        if statement[_IS_TRACED]:
            words = self._world.read_picks(option, self._picks)
        path = statement[_FIRST_PATH]
        while path < statement[_LAST_PATH] and not self._is_path(path, picks, words):
            path += 1
        if statement[_BEGIN] != NONE:
            return self._spell_out(statement[_BEGIN], words if words else self._list_picks(path, picks))
        action, first_fork = 0, self._paths[path * _PATH + _FIRST_FORK]
        for pick in range(picks):
            fork = self._forks[self._path_forks[first_fork + pick] * _FORK :]
            action = action * fork[_BREADTH] + self._code(fork, self._key[pick + 1])
        self.spelling[0] = self._paths[path * _PATH + _FIRST_ACTION] + action
        return 1

    def _by_shortcut(self, option: int) -> int:
        world = self._world
        at = 2 * (self._first_statements[choice_number(world)] + world.key_part(option, 0))
        action, fork = self._shortcuts[at], self._shortcuts[at + 1]
        return (
            action
            if fork == NONE
            else action + self._code(self._forks[fork * _FORK :], world.key_part(option, 1))
        )

    def _recall(self) -> None:
        if self.depth:
            self.spell(self.example)
            self._begun[: self.depth] = self.spelling[: self.depth]

    def _goes_on(self, length: int) -> bool:
        """Whether the option that was last spelt begins with the actions taken."""
        return self.depth == 0 or (length > self.depth and self._shared(self.depth) == self.depth)

    def _shared(self, most: int) -> int:
        length = 0
        while length < most and self.spelling[length] == self._begun[length]:
            length += 1
        return length

    def _is_path(self, path: int, picks: int, words: int) -> bool:
        if self._paths[path * _PATH + _PICKS] != picks:
            return False
        word, fork = 0, self._paths[path * _PATH + _FIRST_FORK]
        while word < words and self._picks[word] == self._path_forks[fork]:
            word, fork = word + 2 + self._picks[word + 1], fork + 1
        return word == words

    def _list_picks(self, path: int, picks: int) -> int:
        """As `World.read_picks` would, but from the key."""
        words = 0
        for pick in range(picks):
            fork = self._path_forks[self._paths[path * _PATH + _FIRST_FORK] + pick]
            key, size = self._key[pick + 1], 0
            if self._forks[fork * _FORK + _SPELT] == Spelt.BY_CARDS:
                for card in range(self._forks[fork * _FORK + _BREADTH]):
                    self._picks[words + 2 + size] = card
                    size += key >> card & 1
            else:
                self._picks[words + 2], size = key, 1
            self._picks[words], self._picks[words + 1] = fork, size
            words += 2 + size
        return words

    def _spell_out(self, begin: int, words: int) -> int:
        self.spelling[0], length, word = begin, 1, 0
        while word < words:
            fork, size = self._forks[self._picks[word] * _FORK :], self._picks[word + 1]
            if fork[_SPELT] == Spelt.BY_DIGITS:
                length += self._spell_number(fork, self._picks[word + 2], self.spelling[length:])
            else:
                for member in self._picks[word + 2 : word + 2 + size]:
                    self.spelling[length] = fork[_FIRST_PART] + self._code(fork, member)
                    length += 1
            if fork[_SPELT] == Spelt.BY_CARDS:
                self.spelling[length] = fork[_FIRST_PART] + fork[_BREADTH]
                length += 1
            word += 2 + size
        self.spelling[length] = begin + 1
        return length + 1

    def _spell_number(self, fork: memoryview, number: int, actions: memoryview) -> int:
        """Its sign, and then its digits from the highest."""
        actions[0], rest = fork[_FIRST_PART] + (number >= 0), abs(number)
        for place in range(fork[_PLACES]):
            actions[fork[_PLACES] - place] = fork[_FIRST_PART] + _SIGNS + place * DIGITS + rest % DIGITS
            rest //= DIGITS
        return 1 + fork[_PLACES]

    def _code(self, fork: memoryview, key: int) -> int:
        if fork[_FIRST_CODE] == NONE:
            return key - fork[_LOW]
        return self._codes[fork[_FIRST_CODE] + self._world.seat * fork[_CODES_EACH] + key]


def _shortcut(actions: Actions, statement: StatementRow) -> tuple[int, int]:
    paths = actions.paths[statement.first_path : statement.last_path]
    if statement.begin != NONE or len(paths) != 1 or paths[0].picks > 1:
        return NONE, NONE
    return paths[0].first_action, actions.path_forks[paths[0].first_fork] if paths[0].picks else NONE
