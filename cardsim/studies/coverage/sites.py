"""The places in the rules that coverage speaks of, each with its counts and what is remarkable in them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from cardsim.interpreter.expressions import Evaluator
from cardsim.interpreter.stop import Stop
from cardsim.interpreter.streams import Stream
from cardsim.interpreter.table import Table
from cardsim.language import tree as t
from cardsim.language.errors import Position
from cardsim.measures.intervals import share_interval
from cardsim.studies.coverage.watching import CHANCE_UNIT, Counts, Pick

Kind = Literal["choice", "option", "guard", "loop", "stage"]

NEARLY_ALWAYS = 0.9
ENOUGH_OFFERS = 30  # an option offered less often may go unchosen by luck

# After these remarks, nothing inside the place has run.
IDLE = ("never reached", "never offered", "never true", "never runs", "never entered", "switched off")
BY_SETTINGS = ("switched off", "switched on")

_CONSTANT = (t.Number, t.Name, t.Arithmetic, t.Compare, t.Logic, t.Not)


@dataclass(frozen=True)
class Site:
    kind: Kind
    position: Position
    counts: Mapping[str, int]
    remark: str | None = None
    pick: Pick = None

    @property
    def is_finding(self) -> bool:
        return self.remark is not None and self.remark not in BY_SETTINGS

    def to_json(self) -> dict[str, Any]:
        line, column = self.position
        place = {"kind": self.kind, "line": line, "column": column, "pick": self.pick}
        return {**place, "remark": self.remark, **self.counts}


def sites(rules: t.Rules, random: Counts, skilled: Counts) -> list[Site]:
    """In the order of the file. What lies inside an idle place is left out, as is a loop that runs."""
    both = random + skilled
    nodes = list(t.walk(rules))
    option_rules = {rule for node in nodes if isinstance(node, t.Choice) for rule in node.statements}
    picks: dict[int, set[Any]] = {}
    for number, pick, _ in both:
        if pick is not None:
            picks.setdefault(number, set()).add(pick)
    offers = len(option_rules) + sum(map(len, picks.values()))

    def found(number: int, node: t.Node) -> Iterator[Site]:
        if node in option_rules:
            for pick in None, *sorted(picks.get(number, ())):
                counts = {event: skilled[number, pick, event] for event in ("chosen", "weighed", "best")}
                counts["best_by_chance"] = round(skilled[number, pick, "chance"] / CHANCE_UNIT)
                counts["offered"] = skilled[number, pick, "offered"]
                counts["offered_at_random"] = random[number, pick, "offered"]
                yield Site("option", node.position, counts, _option_remark(rules, node, counts, offers), pick)
        if site := _tested(rules, node, both[number, None, "yes"], both[number, None, "no"]):
            yield site

    listed, idle = [], set[t.Node]()
    for number, node in enumerate(nodes):
        for site in () if node in idle else found(number, node):
            listed.append(site)
            if site.remark in IDLE:
                idle.update(t.walk(node))
                break
    return sorted(listed, key=lambda site: site.position)


def _tested(rules: t.Rules, node: t.Node, yes: int, no: int) -> Site | None:
    kind: Kind
    match node:
        case t.Choice():
            kind, counts = "choice", {"decisions": yes + no, "forced": no}
            remark = None if yes else "always forced"
        case t.Stage():
            kind, counts = "stage", {"passes": no, "ends": yes}
            remark = None if no else "switched off" if _settled(rules, node.end) else "never entered"
        case t.Guard():
            kind, counts = "guard", {"true": yes, "false": no}
            remark = None if yes and no else "always true" if yes else "never true"
            if _settled(rules, node.test) is not None:
                remark = "switched on" if yes else "switched off"
        case t.ForEach() | t.Fork() | t.Repeat() if not yes:
            kind, counts = "loop", {"reached": no}
            fixed = isinstance(node, t.Repeat) and _settled(rules, node.count) is not None
            remark = "switched off" if fixed else "never runs"
        case _:
            return None
    return Site(kind, node.position, counts, remark if yes + no else "never reached")


def _option_remark(rules: t.Rules, node: t.Node, counts: Mapping[str, int], offers: int) -> str | None:
    if not counts["offered"] + counts["offered_at_random"]:
        switched = isinstance(node, t.Guard) and _settled(rules, node.test) is False
        return "switched off" if switched else "never offered"
    weighed, best, by_chance = counts["weighed"], counts["best"], counts["best_by_chance"]
    if weighed < ENOUGH_OFFERS:
        return None
    # A rule that gives most of the options is mostly best by their number alone.
    low, high = share_interval(best, best, weighed, offers)
    if not counts["chosen"] and high * weighed < by_chance:
        return "never chosen"
    if best >= NEARLY_ALWAYS * weighed and 2 * (1 - low) * weighed < weighed - by_chance:
        return "nearly always best"
    if best <= (1 - NEARLY_ALWAYS) * weighed and 2 * high * weighed < by_chance:
        return "hardly ever best"
    return None


def _settled(rules: t.Rules, expr: t.Expr) -> bool | None:
    """The truth of an expression that the declared constants decide before play."""
    if isinstance(expr, t.Logic):
        parts, deciding = [_settled(rules, operand) for operand in expr.operands], expr.operator == "or"
        return deciding if deciding in parts else None if None in parts else not deciding
    if not all(isinstance(node, _CONSTANT) for node in t.walk(expr)):
        return None
    try:
        return bool(Evaluator(rules, Table(), Stream(0)).value(expr))
    except Stop:
        return None
