"""Strategies: priority lists that a rules file states. Their names are checked with the lints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cardsim.language import habits
from cardsim.language.checker.constants import constant, constant_number
from cardsim.language.checker.core import Checker
from cardsim.language.findings import Mistake
from cardsim.language.habits import Habit, Part, Step, Strategy
from cardsim.language.suggestions import did_you_mean, listed
from cardsim.language.syntax import Form, Item, head_of, is_atom, quoted, sketch

# The least and the greatest gap from the number that a comparison allows.
_GAPS = {"<": (None, -1), "<=": (None, 0), "==": (0, 0), ">=": (0, None), ">": (1, None)}
_MIRRORED = str.maketrans("<>", "><")
_A_RULE = "a rule of a strategy is a list such as (BUY GOLD), or ((<= (left PROVINCE) 4) (BUY DUCHY))"


def stated_strategies(checker: Checker, forms: Sequence[Form]) -> dict[str, Strategy]:
    found: dict[str, Strategy] = {}
    for form in forms:
        with checker.recovering():
            name, rules = form.word(1), form.items[2:]
            if not (rules and is_atom(form.items[1], "NAME") and isinstance(rules[0], Form)):
                raise Mistake(
                    form.position, "write (strategy NAME (RULE) ...), with a name such as BIG_MONEY"
                )
            if name in found:
                line = checker.findings.bundle.line_of(found[name].position)
                raise Mistake(form.position, f"the strategy {name} is already stated on {line}; rename one")
            if len(rules) > habits.MOST_HABITS:
                raise Mistake(form.position, f"a strategy can have at most {habits.MOST_HABITS:,} rules")
            read: dict[Item, Habit] = {}
            for rule in rules:
                with checker.recovering():
                    read[rule] = _habit(checker, rule)
            found[name] = Strategy(form.position, tuple(read.values()), tuple(one.position for one in read))
    return found


def _habit(checker: Checker, rule: Item) -> Habit:
    tests: list[Step] = []
    pick = rule
    while isinstance(pick, Form) and len(pick.items) == 2 and isinstance(pick.items[0], Form):
        tests += _tests(checker, pick.items[0])
        pick = pick.items[1]
    habit = (*_picks(checker, pick), *tests)
    if fault := habits.fault_of(habit):
        raise Mistake(rule.position, fault)
    return habit


def _picks(checker: Checker, form: Item) -> Iterator[Step]:
    word, words = head_of(form), [word for word in habits.WORDS if word not in habits.TESTS]
    if not (isinstance(form, Form) and word) or word in (*habits.TESTS, *_GAPS, "and"):
        raise Mistake(form.position, _A_RULE)
    if word not in words and not habits.is_name(word):
        remedy = did_you_mean(word, words) or f"; a rule begins with a label, or with {listed(words, 'or')}"
        raise Mistake(form.position, f"a strategy knows no {sketch(form.items[0])}{remedy}")
    operands, threshold = list(form.items[1:]), None
    then = operands.pop() if operands and head_of(operands[-1]) and not _is_match(operands[-1]) else None
    if word in habits.GRADED and operands and (operands[1:] or is_atom(operands[0], "NUMBER")):
        threshold = constant_number(checker, operands.pop(), word)
    yield Step(word, tuple(_part(checker, one) for one in operands)).at(threshold)
    if then:
        yield from _picks(checker, then)


def _tests(checker: Checker, form: Item) -> Iterator[Step]:
    sign = head_of(form)
    if isinstance(form, Form) and sign == "and":
        for part in form.items[1:]:
            yield from _tests(checker, part)
        return
    if isinstance(form, Form) and sign in _GAPS and len(form.items) == 3:
        _, gauge, number = form.items
        if head_of(number) in habits.TESTS:
            gauge, number, sign = number, gauge, sign.translate(_MIRRORED)
        if isinstance(gauge, Form) and gauge.head in habits.TESTS and head_of(number) not in habits.TESTS:
            bound = constant_number(checker, number, "a strategy's test")
            low, high = (None if gap is None else bound + gap for gap in _GAPS[sign])
            yield Step(gauge.head, tuple(_part(checker, one) for one in gauge.items[1:]), low, high)
            return
    raise Mistake(
        form.position,
        f"a strategy's test compares a number with {listed(habits.TESTS, 'or')}, by {listed(_GAPS, 'or')}, "
        "as in (<= (left PROVINCE) 4); join tests with and, and write two rules for an or",
    )


def _part(checker: Checker, item: Item) -> Part:
    if isinstance(item, Form) and _is_match(item):
        return Part(_part(checker, item.items[2]).value, item.head)
    if is_atom(item, "TEXT"):
        return Part(quoted(item, "a strategy"))
    if is_atom(item, "NAME", "NUMBER", "VARIABLE"):
        value = constant(checker.expression(item), "a strategy")
        if isinstance(value, int | str):
            return Part(str(value))
    raise Mistake(
        item.position, f"a strategy names a card, a pile or a cell by a word in capitals, not {sketch(item)}"
    )


def _is_match(item: Item) -> bool:
    return isinstance(item, Form) and len(item.items) == 3 and item.word(1) == ":"
