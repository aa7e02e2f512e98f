"""A list of rules of thumb as a player, and its short name: `habits:pass:highest=POWER@10:lowest=POWER`."""

from __future__ import annotations

import inspect
from collections.abc import Iterable
from importlib import import_module
from math import isfinite
from traceback import walk_tb

from cardsim.engine import Random, View
from cardsim.errors import UsageError
from cardsim.players.guard import own_frames
from cardsim.players.habits.general import GENERAL, Plain
from cardsim.players.habits.rule import RuleOfThumb, proposed
from cardsim.players.own_modules import search_current_folder
from cardsim.players.player import Player

HEAD = "habits"


class HabitPlayer(Player):
    """A player that follows a list of rules of thumb, each a `RuleOfThumb` or text such as "lowest=RANK".

    It takes at random one of the options of the first rule that proposes any, or else any option.
    """

    _is_guarded = True  # a rule can be a user's, or name what the game lacks

    def __init__(self, rules: Iterable[str | RuleOfThumb]) -> None:
        self.rules = parse_rules(rules)
        self.name = ":".join([HEAD, *map(str, self.rules)])

    def choose(self, view: View, rng: Random) -> int:
        for rule in self.rules:
            if options := proposed(rule, view, rng):
                return options[rng.stream.draw(len(options))]
        return rng.stream.draw(len(view.options))

    def __repr__(self) -> str:
        return f"<HabitPlayer {self.name}>"


def is_general(spec: str) -> bool:
    """Whether reading this rule imports nothing."""
    return spec.partition("@")[0].partition("=")[0].strip() in GENERAL


def parse_rules(rules: Iterable[str | RuleOfThumb]) -> tuple[RuleOfThumb, ...]:
    several = [rules] if isinstance(rules, str) or not isinstance(rules, Iterable) else rules
    return tuple(map(parse_rule, several))


def parse_rule(spec: object) -> RuleOfThumb:
    """From `WORD[=SUBJECT][@THRESHOLD]` or `module.Class[@THRESHOLD]`."""
    if isinstance(spec, RuleOfThumb):
        return spec.at(spec.thresholds[0]) if spec.threshold is None and len(spec.thresholds) else spec
    if not isinstance(spec, str):
        raise UsageError(
            f"a rule is a name such as 'pass' or an instance of cardsim.RuleOfThumb, not {spec!r}"
        )
    name, has_threshold, threshold = (part.strip() for part in spec.partition("@"))
    word, _, subject = (part.strip() for part in name.partition("="))
    rule = GENERAL[word](subject) if is_general(spec) else _own_rule(name)
    if isinstance(rule, Plain) and (subject or has_threshold):
        raise UsageError(f"the rule {word} takes neither a subject nor a threshold, as {spec!r} gives it")
    return rule.at(_number(spec, threshold)) if has_threshold else parse_rule(rule)


def _number(spec: str, text: str) -> float:
    for kind in (int, float):
        try:
            if isfinite(number := kind(text)):
                return number
        except (ValueError, OverflowError):
            continue
    raise UsageError(f"the threshold of the rule {spec!r} must be a number")


def _own_rule(name: str) -> RuleOfThumb:
    module, _, attribute = name.replace(":", ".").rpartition(".")
    if not module:
        raise UsageError(f"there is no rule of thumb {name!r}; use {', '.join(GENERAL)} or module.Class")
    search_current_folder()
    try:
        kind = getattr(import_module(module), attribute)
        if isinstance(kind, type) and issubclass(kind, RuleOfThumb) and not inspect.isabstract(kind):
            return kind()
    except (Exception, SystemExit) as error:  # a user's module can fail in any way
        frames = own_frames(walk_tb(error.__traceback__))
        raise UsageError(f"cannot load the rule {name}: {type(error).__name__}: {error}{frames}") from error
    raise UsageError(f"{name} must be a subclass of cardsim.RuleOfThumb that defines propose")
