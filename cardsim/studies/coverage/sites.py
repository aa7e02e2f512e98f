"""The places in the rules that coverage speaks of, each with its counts and what is remarkable in them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cardsim.analysis.writing import trail
from cardsim.errors import Position
from cardsim.language import tree as t
from cardsim.language.bundle import SourceBundle
from cardsim.measures.intervals import share_interval
from cardsim.studies.coverage.copies import Kind, Spot, copies, lies_in, rule_copies
from cardsim.studies.coverage.switches import Switches
from cardsim.studies.coverage.watching import CHANCE_UNIT, Counts, Pick, conditions

NEARLY_ALWAYS = 0.9
ENOUGH_OFFERS = 30  # an option offered less often may go unchosen by luck

# After these remarks, nothing inside the place has run.
IDLE = (
    "never reached",
    "never offered",
    "never true",
    "never taken",
    "never runs",
    "never entered",
    "switched off",
)
BY_CONTESTS = ("never chosen", "nearly always best", "hardly ever best")
BY_SETTINGS = ("switched off", "switched on", "forced by the settings")
_COUNTED = t.Stmt | t.Stage | t.Choice  # the nodes of which it is known whether they were reached


@dataclass(frozen=True)
class Site:
    kind: Kind
    position: Position
    counts: Mapping[str, int]
    remark: str | None = None
    pick: Pick = None
    is_condition: bool = False  # counted when options were listed, and not when one was played
    is_open: bool = False  # an unfinished game or rollout could have proved the remark wrong
    name: str = ""  # of a named rule

    @property
    def is_finding(self) -> bool:
        return self.remark is not None and self.remark not in BY_SETTINGS and not self.is_open

    def to_json(self) -> dict[str, Any]:
        line, column = self.position[:2]
        place = {"kind": self.kind, "line": line, "column": column, "pick": self.pick}
        return {
            **place,
            **({"name": self.name} if self.name else {}),
            "condition": self.is_condition,
            "remark": self.remark,
            "finding": self.is_finding,
            **self.counts,
        }


def sites(rules: t.Rules, random: Counts, skilled: Counts) -> list[Site]:
    """In the order of the files. All the copies of a written place count as one.

    What lies inside an idle place is left out, as are a loop that runs, and a value or a rule that is used.
    """
    judge, bundle = _Judge(rules, random, skilled), rules.bundle
    found: list[tuple[Site, list[t.Node]]] = []
    idle = set[t.Node]()
    for spot, nodes in copies(rules).items():
        for site in () if idle.issuperset(nodes) else judge.sites(spot, nodes):
            found.append((site, nodes))
            if site.remark in IDLE:
                idle.update(*map(t.walk, nodes))
                break
    # Staging moves a decision, and what follows it, out of the statements that it was written in.
    idlers = [site for site, _ in found if site.remark in IDLE]

    def is_covered(site: Site, nodes: Sequence[t.Node]) -> bool:
        others = [other for other in idlers if other is not site]
        return all(
            any(_holds(bundle, other, place) for place in trail(bundle, node.position) for other in others)
            for node in nodes
        )

    listed = [
        site
        for site, nodes in found
        if site.remark not in IDLE or any(site.counts.values()) or not is_covered(site, nodes)
    ]
    listed += [site for spot, nodes in rule_copies(rules).items() for site in judge.sites(spot, nodes)]
    return sorted(listed, key=lambda site: site.position.packed)


def _holds(bundle: SourceBundle, site: Site, place: Position) -> bool:
    is_whole = place == site.position and site.kind in ("option", "branch")
    return is_whole or lies_in(bundle, place, site.position)


class _Judge:
    def __init__(self, rules: t.Rules, random: Counts, skilled: Counts) -> None:
        self._random, self._skilled, self._both = (
            random,
            skilled,
            random + skilled,
        )
        self._numbers = {node: number for number, node in enumerate(t.walk(rules))}
        self._switches, self._gates = Switches(rules), conditions(rules)
        self._off = {inner for node in self._switches.off for inner in t.walk(node)}
        self._picks: dict[int, set[Any]] = {}
        for number, pick, _ in self._both:
            if pick is not None:
                self._picks.setdefault(number, set()).add(pick)
        options = sum(spot.kind == "option" for spot in copies(rules))
        self._offers = options + sum(map(len, self._picks.values()))
        self._stopped, self._skilled_stopped = (
            min((number for number, _, event in counts if event == "stopped"), default=len(self._numbers))
            for counts in (self._both, skilled)
        )

    def sites(self, spot: Spot, nodes: Sequence[t.Node]) -> Iterator[Site]:
        is_unfinished = self._numbers[nodes[-1]] >= self._stopped
        for site in (self._options if spot.kind == "option" else self._others)(spot, nodes):
            is_absolute = (site.remark or "").startswith(("never", "always"))
            yield replace(site, is_open=site.is_open or (is_absolute and is_unfinished))

    def _sum(self, counts: Counts, nodes: Sequence[t.Node], event: str, pick: Pick = None) -> int:
        return sum(counts[self._numbers[node], pick, event] for node in nodes)

    def _options(self, spot: Spot, nodes: Sequence[t.Node]) -> Iterator[Site]:
        picks, offers = self._picks.get(self._numbers[nodes[0]], set()), self._offers
        for pick in None, *sorted(picks, key=lambda pick: (isinstance(pick, str), pick)):
            counts = {
                event: self._sum(self._skilled, nodes, event, pick)
                for event in ("chosen", "weighed", "best", "undecided")
            }
            counts["best_by_chance"] = round(self._sum(self._skilled, nodes, "chance", pick) / CHANCE_UNIT)
            counts["offered"] = self._sum(self._skilled, nodes, "offered", pick)
            counts["offered_at_random"] = self._sum(self._random, nodes, "offered", pick)
            is_off = all(node in self._off or _is_off(self._switches, node) for node in nodes)
            remark = _option_remark(counts, offers, is_off=is_off)
            # The rest of an unfinished game could hold any number of contests.
            is_cut, unknown = self._skilled_stopped <= self._numbers[nodes[-1]], counts["undecided"]
            is_open = remark in BY_CONTESTS and (
                is_cut or any(_contest_remark(counts, offers, unknown, won) != remark for won in (0, unknown))
            )
            yield Site("option", spot.position, counts, remark, pick, is_open=is_open)

    def _others(self, spot: Spot, nodes: Sequence[t.Node]) -> Iterator[Site]:
        yes, no, barred, ran = (
            self._sum(self._both, nodes, event) for event in ("yes", "no", "barred", "ran")
        )
        tried = self._sum(self._both, nodes, "tried")
        live = [node for node in nodes if node not in self._off]
        remark: str | None = None
        match spot.kind:
            case "choice":
                counts = {"decisions": yes + no, "forced": no}
                is_set = all(map(self._is_forced_by_settings, live))
                remark = None if yes else "forced by the settings" if is_set else "always forced"
            case "stage":
                counts, remark = {"passes": no, "ends": yes}, None if no else "never entered"
            case "guard" | "branch":
                counts = {"true": yes, "false": no}
                counts["true_at_random"] = self._sum(self._random, nodes, "yes")
                counts["false_at_random"] = self._sum(self._random, nodes, "no")
                if spot.kind == "branch":  # if one is always taken, the remark is on the others
                    remark = None if yes else "never taken"
                else:
                    remark = "never true" if not yes else None if no or barred else "always true"
            case "value" if no and not yes:
                counts, remark = {"reached": no}, "never taken"
            case "while" if yes:
                counts = {"rounds": yes}
            case "loop" | "while" if not yes:
                counts, remark = {"reached": no}, "never runs"
            case "end":
                counts, yes = {"reached": ran}, ran
            case "rule" if not yes + no + ran + tried and all(isinstance(one, _COUNTED) for one in nodes):
                counts = {}
            case _:
                return
        if not live:
            remark = "switched off"
        elif not yes + no:
            remark = "never reached"
        elif self._switches.on.issuperset(nodes):
            remark = "switched on"
        is_condition = spot.kind != "rule" and self._gates.issuperset(nodes)
        yield Site(spot.kind, spot.position, counts, remark, is_condition=is_condition, name=spot.name)

    def _is_forced_by_settings(self, choice: t.Node) -> bool:
        switches = self._switches
        return any(
            _is_off(switches, rule) or not switches.single.isdisjoint(self._gates.intersection(t.walk(rule)))
            for rule in t.children(choice)
        )


def _is_off(switches: Switches, rule: t.Node) -> bool:
    """Whether the constants leave an option nothing to do."""
    return switches.acting.isdisjoint(t.walk(rule)) and not switches.off.isdisjoint(t.walk(rule))


def _option_remark(counts: Mapping[str, int], offers: int, *, is_off: bool) -> str | None:
    if not counts["offered"] + counts["offered_at_random"]:
        return "switched off" if is_off else "never offered"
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
