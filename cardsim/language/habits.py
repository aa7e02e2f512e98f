"""Rules of thumb as data, with their two spellings: in a player's name, and in a rules file.

A habit is a chain of steps. Each step keeps some of the options that the one before it left, and a test
keeps all or none. `BUY=DUCHY/left=PROVINCE@..4` is written `((<= (left PROVINCE) 4) (BUY DUCHY))` in a file.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import ceil, floor, isfinite
from typing import NamedTuple
from urllib.parse import unquote

from cardsim.errors import Position, UsageError
from cardsim.language.limits import INT_MAX, INT_MIN

PLAIN = ("pass", "draw", "first", "last")
OF_CARDS = ("take", "play", "avoid")
AT_MOST, AT_LEAST = ("lowest", "shortest"), ("highest", "keep-longest", "longest")  # by what a threshold says
GRADED = (*AT_MOST, *AT_LEAST)
TESTS = ("owned", "left", "size", "total", "cell")
WORDS = (*GRADED, *PLAIN, *OF_CARDS, *TESTS)
MOST_HABITS, MOST_STEPS = 1000, 20  # in a strategy, and in a habit

_NAME = re.compile(r"[A-Z0-9_]+")
_BOUNDS = re.compile(r"(-?[0-9]{1,10})?\s*\.\.\s*(-?[0-9]{1,10})?")


class Part(NamedTuple):
    """Of a step's subject: a name, such as a pile's, or a card's value, perhaps with its attribute."""

    value: str
    attribute: str = ""

    def __str__(self) -> str:
        plain = re.sub(r"[^\w-]", lambda sign: "".join(map("%{:02X}".format, sign[0].encode())), self.value)
        return f"{self.attribute}.{plain}" if self.attribute else plain

    @property
    def written(self) -> str:
        value = self.value if re.fullmatch("[A-Z0-9_]+|-[0-9]+", self.value) else f'"{self.value}"'
        return f"({self.attribute} : {value})" if self.attribute else value


class Step(NamedTuple):
    word: str  # one of WORDS, or the name of some options
    subject: tuple[Part, ...] = ()
    low: int | None = None  # the bounds of a test, or the threshold of a graded step
    high: int | None = None

    def at(self, threshold: float | None) -> Step:
        """A graded step with this threshold."""
        if threshold is None:
            return self._replace(low=None, high=None)
        within = min(max(threshold, INT_MIN), INT_MAX)
        if self.word in AT_MOST:
            return self._replace(high=floor(within))
        return self._replace(low=ceil(within))

    @property
    def threshold(self) -> int | None:
        return self.high if self.low is None else self.low

    def __str__(self) -> str:
        name = self.word + "=" * bool(self.subject) + "+".join(map(str, self.subject))
        if self.threshold is None:
            return name
        if self.word in GRADED or self.low == self.high:
            return f"{name}@{self.threshold}"
        return f"{name}@" + "..".join("" if end is None else str(end) for end in (self.low, self.high))


Habit = tuple[Step, ...]


class Strategy(NamedTuple):
    """A list of habits that a rules file states."""

    position: Position
    habits: tuple[Habit, ...]
    positions: tuple[Position, ...]  # of each habit


def is_name(word: str) -> bool:
    return bool(_NAME.fullmatch(word))


def is_habit(text: str) -> bool:
    """Whether `parse_habit` is the one to read it."""
    word = re.split("[=@/]", text, maxsplit=1)[0].strip()
    return word in WORDS or is_name(word)


def habit_text(habit: Habit) -> str:
    return "/".join(map(str, habit))


def parse_habit(text: str) -> Habit:
    """From steps that are joined by `/`, each `WORD[=SUBJECT][@BOUNDS]`."""
    habit = tuple(_parse_step(part, text) for part in text.split("/"))
    if fault := fault_of(habit):
        raise UsageError(f"in the rule {text!r:.80}, {fault}")
    return habit


def fault_of(habit: Habit) -> str:
    """What is wrong with it in any game."""
    if len(habit) > MOST_STEPS:
        return f"there are more than {MOST_STEPS} steps"
    if all(step.word in TESTS for step in habit):
        return "there are only tests, so nothing says which options it proposes"
    for step in habit:
        word, parts, has_bounds = step.word, len(step.subject), step.threshold is not None
        if word not in WORDS and not is_name(word):
            return f"{word!r:.40} is neither an option's label nor one of {', '.join(WORDS)}"
        if word in PLAIN and (parts or has_bounds):
            return f"{word} takes neither a subject nor a threshold"
        if has_bounds and word not in (*GRADED, *TESTS):
            return f"{word} takes no threshold"
        if word in TESTS and not has_bounds:
            return f"{word} is a test, so it needs bounds, such as @..4 or @2.."
        if not parts and word in ("avoid", "size", "total", "cell"):
            return f"{word} needs a subject"
        if parts > {"cell": 1, "total": 2, **dict.fromkeys(GRADED, 1)}.get(word, parts):
            return f"{word} has too many subjects"
        if step.low is not None and step.high is not None and step.low > step.high:
            return f"no number lies from {step.low} to {step.high}"
    return ""


def parse_threshold(text: str, rule: str) -> float:
    for kind in (int, float):
        try:
            if isfinite(number := kind(text)):
                return number
        except (ValueError, OverflowError):
            continue
    raise UsageError(f"the threshold of the rule {rule!r:.80} must be a number")


def written_habit(habit: Habit) -> str:
    """As a rules file has it."""
    tests = [test for step in habit if step.word in TESTS for test in _written_tests(step)]
    pick = ""
    for step in reversed([step for step in habit if step.word not in TESTS]):
        pick = _listed(step, *[str(step.threshold)] * (step.threshold is not None), *[pick] * bool(pick))
    if not tests:
        return pick
    return f"({tests[0] if len(tests) == 1 else '(and ' + ' '.join(tests) + ')'} {pick})"


def written_strategy(name: str, habits: Sequence[Habit]) -> str:
    return "\n  ".join([f"(strategy {name}", *map(written_habit, habits)]) + ")"


def _written_tests(step: Step) -> list[str]:
    ends = [("==", step.low)] if step.low == step.high else [(">=", step.low), ("<=", step.high)]
    return [f"({sign} {_listed(step)} {end})" for sign, end in ends if end is not None]


def _listed(step: Step, *more: str) -> str:
    return f"({' '.join([step.word, *(part.written for part in step.subject), *more])})"


def _parse_step(text: str, rule: str) -> Step:
    name, has_bounds, bounds = (part.strip() for part in text.partition("@"))
    word, _, subject = (part.strip() for part in name.partition("="))
    parts = (part.strip().rpartition(".") for part in subject.split("+") if subject)
    step = Step(word, tuple(Part(unquote(value), attribute) for attribute, _, value in parts))
    if not has_bounds:
        return step
    if word in TESTS and (span := _BOUNDS.fullmatch(bounds)):
        low, high = (None if end is None else int(end) for end in span.groups())
        return step._replace(low=low, high=high)
    step = step.at(parse_threshold(bounds, rule))
    return step._replace(high=step.low) if word in TESTS else step
