"""A list of rules of thumb as a player, and its short name: `habits:pass:highest=POWER@10:lowest=POWER`."""

from __future__ import annotations

import inspect
from collections.abc import Hashable, Iterable, Sequence
from importlib import import_module
from traceback import walk_tb

from cardsim.analysis.habits import require_meaning
from cardsim.encoding.proposer import Proposer
from cardsim.engine import Random, View
from cardsim.engine.snapshot import Decision
from cardsim.engine.turn import Policy, Turn
from cardsim.errors import UsageError
from cardsim.knowledge.belief import Memory
from cardsim.language.habits import WORDS, Habit, is_habit, parse_habit, parse_threshold
from cardsim.language.suggestions import did_you_mean, listed
from cardsim.language.tree import Rules
from cardsim.players.built_in_player import BuiltInPlayer
from cardsim.players.guard import own_frames
from cardsim.players.habits.compiled import Compiled, memory_for
from cardsim.players.habits.general import GENERAL
from cardsim.players.habits.rule import RuleOfThumb, proposed
from cardsim.players.own_modules import search_current_folder

HEAD = "habits"


class HabitPlayer(BuiltInPlayer):
    """A player that follows a list of rules of thumb, each a `RuleOfThumb` or text such as "lowest=RANK".

    It takes at random one of the options of the first rule that proposes any, or else any option.
    """

    def __init__(self, rules: Iterable[str | RuleOfThumb]) -> None:
        self.rules = parse_rules(rules)
        self.name = ":".join([HEAD, *map(str, self.rules)])
        self._habits = tuple(rule.habit for rule in self.rules if isinstance(rule, Compiled))
        self._is_guarded, self.memory = len(self._habits) < len(self.rules), memory_for(self._habits)

    @classmethod
    def of(cls, habits: Iterable[Habit]) -> HabitPlayer:
        return cls(map(Compiled, habits))

    @property
    def settings(self) -> Hashable:
        return self._habits

    def habits_in(self, rules: Rules) -> Sequence[Habit]:
        """Those of its rules that are compiled."""
        return self._habits

    def _check(self, rules: Rules) -> None:
        for habit in self._habits:
            require_meaning(rules, habit)

    def policy(self, turn: Turn) -> Policy:
        return _Following(turn, self.habits_in(turn.rules))

    def _think(self, view: View, rng: Random) -> Decision:
        if not self._is_guarded:
            return super()._think(view, rng)
        for rule in self.rules:
            if options := proposed(rule, view, rng):
                return Decision(options[rng.stream.draw(len(options))])
        return Decision(rng.stream.draw(len(view.options)))

    def __repr__(self) -> str:
        return f"<HabitPlayer {self.name}>"


class StatedPlayer(HabitPlayer):
    """It follows the list that a game's rules state under its name."""

    def __init__(self, strategy: str, built_in: Iterable[str]) -> None:
        super().__init__([])
        self._built_in = tuple(built_in)
        self.name, self._strategy, self.memory = strategy, strategy, Memory.SEEN

    @property
    def settings(self) -> Hashable:
        return self._strategy

    def habits_in(self, rules: Rules) -> Sequence[Habit]:
        if found := rules.strategies.get(self._strategy):
            return found.habits
        known = f"; it states {listed(rules.strategies) or 'none'}"
        raise UsageError(
            f"there is no player {self.name!r:.60}, as {rules.name} states no such strategy"
            + (did_you_mean(self._strategy, [*rules.strategies, *self._built_in]) or known)
        )

    def _check(self, rules: Rules) -> None:
        self.habits_in(rules)


class _Following:
    """In typed Python (see `jit/typed.py`)."""

    _turn: Turn
    _proposer: Proposer

    def __init__(self, turn: Turn, habits: Sequence[Habit]) -> None:
        self._turn, self._proposer = turn, Proposer(turn.rules, habits, turn.offers, turn.most_options)

    def choose(self) -> int:
        turn = self._turn
        count = self._proposer.answer() if turn.options > 1 else 0
        return self._proposer.listed[turn.stream.draw(count)] if count else turn.stream.draw(turn.options)


def is_general(spec: str) -> bool:
    """Whether reading this rule imports nothing."""
    return is_habit(spec) or spec.partition("@")[0].partition("=")[0].strip() in GENERAL


def parse_rules(rules: Iterable[str | RuleOfThumb]) -> tuple[RuleOfThumb, ...]:
    several = [rules] if isinstance(rules, str) or not isinstance(rules, Iterable) else rules
    return tuple(map(parse_rule, several))


def parse_rule(spec: object) -> RuleOfThumb:
    """From `WORD[=SUBJECT][@THRESHOLD]`, a chain of such steps, or `module.Class[@THRESHOLD]`."""
    if isinstance(spec, RuleOfThumb):
        return spec.at(spec.thresholds[0]) if spec.threshold is None and len(spec.thresholds) else spec
    if not isinstance(spec, str):
        raise UsageError(
            f"a rule is a name such as 'pass' or an instance of cardsim.RuleOfThumb, not {spec!r}"
        )
    if is_habit(spec):
        return Compiled(parse_habit(spec))
    name, has_threshold, threshold = (part.strip() for part in spec.partition("@"))
    word, _, subject = (part.strip() for part in name.partition("="))
    rule = GENERAL[word](subject) if word in GENERAL else _own_rule(name)
    return rule.at(parse_threshold(threshold, spec)) if has_threshold else parse_rule(rule)


def _own_rule(name: str) -> RuleOfThumb:
    module, _, attribute = name.replace(":", ".").rpartition(".")
    if not module:
        known = ", ".join([*WORDS, *GENERAL])
        raise UsageError(f"there is no rule of thumb {name!r}; use {known}, a LABEL or module.Class")
    search_current_folder()
    try:
        kind = getattr(import_module(module), attribute)
        if isinstance(kind, type) and issubclass(kind, RuleOfThumb) and not inspect.isabstract(kind):
            return kind()
    except (Exception, SystemExit) as error:  # a user's module can fail in any way
        frames = own_frames(walk_tb(error.__traceback__))
        raise UsageError(f"cannot load the rule {name}: {type(error).__name__}: {error}{frames}") from error
    raise UsageError(f"{name} must be a subclass of cardsim.RuleOfThumb that defines propose")
