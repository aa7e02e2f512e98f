"""The places in the rules that coverage speaks of, each with its counts and what is remarkable in them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from cardsim.errors import Position
from cardsim.language import tree as t
from cardsim.measures.intervals import share_interval
from cardsim.studies.coverage.switches import Switches
from cardsim.studies.coverage.watching import CHANCE_UNIT, Counts, Pick, conditions

Kind = Literal["choice", "option", "guard", "loop", "stage"]

NEARLY_ALWAYS = 0.9
ENOUGH_OFFERS = 30  # an option offered less often may go unchosen by luck

# After these remarks, nothing inside the place has run.
IDLE = ("never reached", "never offered", "never true", "never runs", "never entered", "switched off")
BY_CONTESTS = ("never chosen", "nearly always best", "hardly ever best")
BY_SETTINGS = ("switched off", "switched on", "forced by the settings")


@dataclass(frozen=True)
class Site:
    kind: Kind
    position: Position
    counts: Mapping[str, int]
    remark: str | None = None
    pick: Pick = None
    is_condition: bool = False  # counted when options were listed, and not when one was played
    is_open: bool = False  # an unfinished game or rollout could have proved the remark wrong

    @property
    def is_finding(self) -> bool:
        return self.remark is not None and self.remark not in BY_SETTINGS and not self.is_open

    def to_json(self) -> dict[str, Any]:
        line, column = self.position[:2]
        place = {"kind": self.kind, "line": line, "column": column, "pick": self.pick}
        return {
            **place,
            "condition": self.is_condition,
            "remark": self.remark,
            "finding": self.is_finding,
            **self.counts,
        }


def sites(rules: t.Rules, random: Counts, skilled: Counts) -> list[Site]:
    """In the order of the file.

    What lies inside an idle place is left out, as is a loop that runs.
    """
    both = random + skilled
    nodes, switches, gates = list(t.walk(rules)), Switches(rules), conditions(rules)
    option_rules = {rule for node in nodes if isinstance(node, t.Choice) for rule in node.statements}
    picks: dict[int, set[Any]] = {}
    for number, pick, _ in both:
        if pick is not None:
            picks.setdefault(number, set()).add(pick)
    offers = len(option_rules) + sum(map(len, picks.values()))
    stops = {number: count for (number, _, event), count in skilled.items() if event == "stopped"}

    def found(number: int, node: t.Node) -> Iterator[Site]:
        if node in option_rules:
            for pick in None, *sorted(picks.get(number, ())):
                counts = {
                    event: skilled[number, pick, event]
                    for event in ("chosen", "weighed", "best", "undecided")
                }
                counts["best_by_chance"] = round(skilled[number, pick, "chance"] / CHANCE_UNIT)
                counts["offered"] = skilled[number, pick, "offered"]
                counts["offered_at_random"] = random[number, pick, "offered"]
                remark = _option_remark(switches, node, counts, offers)
                # The rest of an unfinished game could hold any number of contests.
                is_cut, unknown = any(n for block, n in stops.items() if block <= number), counts["undecided"]
                is_open = remark in BY_CONTESTS and (
                    is_cut
                    or any(_contest_remark(counts, offers, unknown, won) != remark for won in (0, unknown))
                )
                yield Site("option", node.position, counts, remark, pick, is_open=is_open)
        yes, no, barred = (both[number, None, event] for event in ("yes", "no", "barred"))
        kind: Kind
        match node:
            case t.Choice():
                kind, counts = "choice", {"decisions": yes + no, "forced": no}
                is_set = any(
                    _is_off(switches, rule)
                    or not switches.single.isdisjoint(gates.intersection(t.walk(rule)))
                    for rule in node.statements
                )
                remark = None if yes else "forced by the settings" if is_set else "always forced"
            case t.Stage():
                kind, counts = "stage", {"passes": no, "ends": yes}
                remark = None if no else "never entered"
            case t.Guard():
                kind, counts = "guard", {"true": yes, "false": no}
                counts["true_at_random"] = random[number, None, "yes"]
                counts["false_at_random"] = random[number, None, "no"]
                remark = "never true" if not yes else None if no or barred else "always true"
            case t.ForEach() | t.Fork() | t.Repeat() if not yes:
                kind, counts, remark = "loop", {"reached": no}, "never runs"
            case t.Plain() | t.Rules() | t.Do() | t.Let() | t.ForEach() | t.Fork() | t.Repeat():
                return
            case _:
                raise t.UnknownNode(node, "what the flow is")
        if node in switches.off:
            remark = "switched off"
        elif not yes + no:
            remark = "never reached"
        elif node in switches.on:
            remark = "switched on"
        yield Site(kind, node.position, counts, remark, is_condition=node in gates)

    stopped = min((number for number, _, event in both if event == "stopped"), default=len(nodes))
    listed, idle = [], set[t.Node]()
    for number, node in enumerate(nodes):
        for site in () if node in idle else found(number, node):
            is_absolute = (site.remark or "").startswith(("never", "always"))
            listed.append(replace(site, is_open=True) if is_absolute and number >= stopped else site)
            if site.remark in IDLE:
                idle.update(t.walk(node))
                break
    return sorted(listed, key=lambda site: site.position.packed)


def _is_off(switches: Switches, rule: t.Node) -> bool:
    """Whether the constants leave an option nothing to do."""
    return switches.acting.isdisjoint(t.walk(rule)) and not switches.off.isdisjoint(t.walk(rule))


def _option_remark(switches: Switches, node: t.Node, counts: Mapping[str, int], offers: int) -> str | None:
    if not counts["offered"] + counts["offered_at_random"]:
        return "switched off" if _is_off(switches, node) else "never offered"
    return _contest_remark(counts, offers) if counts["weighed"] >= ENOUGH_OFFERS else None


def _contest_remark(counts: Mapping[str, int], offers: int, more: int = 0, won: int = 0) -> str | None:
    """Had there been `more` contests, of which it `won` some."""
    weighed, best = counts["weighed"] + more, counts["best"] + won
    by_chance = counts["best_by_chance"] * weighed / counts["weighed"]
    # A rule that gives most of the options is mostly best by their number alone.
    low, high = share_interval(best, best, weighed, offers)
    if not counts["chosen"] and high * weighed < by_chance:
        return "never chosen"
    if best >= NEARLY_ALWAYS * weighed and 2 * (1 - low) * weighed < weighed - by_chance:
        return "nearly always best"
    if best <= (1 - NEARLY_ALWAYS) * weighed and 2 * high * weighed < by_chance:
        return "hardly ever best"
    return None
