"""Replaying recorded games in the interpreter, and counting what their rules did.

Nodes compare by identity, which does not survive the way to a worker, so counts name a node by its
number in `tree.walk`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cardsim.interpreter import control
from cardsim.interpreter.actions import Actor
from cardsim.interpreter.options import OptionKey, list_options
from cardsim.interpreter.stop import Stop
from cardsim.interpreter.streams import Chance, deal_key, split
from cardsim.interpreter.table import Table
from cardsim.interpreter.words import Words
from cardsim.language import tree as t
from cardsim.language.analysis import analyse
from cardsim.language.errors import CardsimError
from cardsim.measures.finished import kept_decisions
from cardsim.measures.holdings import NOBODY, Holdings
from cardsim.measures.intervals import Mean
from cardsim.records.batch import Batch

if TYPE_CHECKING:
    from cardsim.engine import Game

CHANCE_UNIT = 2**20  # chances are counted in whole multiples of 1 over this, to add up in any order

Pick = int | str | None  # the number or name that an option's first `any` took; None for the whole rule
Counts = Counter[tuple[int, Pick, str]]  # by node, pick and event


class Move(NamedTuple):
    options: int
    choice: int
    costs: Sequence[float]  # how bad each option looked to the mover


@dataclass(frozen=True)
class Watched:
    """What the rules did in some games."""

    counts: Counts
    forced: Mean  # the share of decisions with one option
    dealt: Holdings  # at the first decision
    kept: Holdings  # at the end

    @classmethod
    def of(cls, batch: Batch, game: Game, seed: int, watch: int) -> Watched:
        """Replay the games numbered below `watch`, and only deal the others."""
        games, rules = batch.games, game.rules
        onlooker = Onlooker(rules)
        dealt, kept = np.full((2, len(games.game), len(rules.cards)), NOBODY, np.int16)
        lengths = kept_decisions(batch)
        moves = _moves(batch, rules)
        for row, number in enumerate(games.game.tolist()):
            chance, _ = split(deal_key(seed, int(games.deal[row])), rules.seats)
            table = Table()
            with suppress(Stop):
                control.advance(Actor(rules, table, chance.copy()))
            _note_holders(rules, table, dealt[row])
            played = [next(moves) for _ in range(lengths[row])]
            if number < watch:
                table, scores = onlooker.replay(chance, played)
                if scores != (None if games.cause[row] else tuple(games.scores[row].tolist())):
                    raise CardsimError(f"game {number} of {game.name} does not replay as it was recorded")
                _note_holders(rules, table, kept[row])

        rows = np.repeat(np.arange(len(lengths)), lengths)
        forced = np.bincount(rows[batch.decisions.options == 1], minlength=len(lengths))
        scored, kinds = games.cause == 0, card_kinds(rules)
        return cls(
            onlooker.counts,
            Mean.of(games.deal, forced, lengths),
            *(
                Holdings.of(games.deal[scored], games.ranks[scored], at[scored], kinds)
                for at in (dealt, kept)
            ),
        )

    def __add__(self, other: Watched) -> Watched:
        return Watched(
            self.counts + other.counts,
            self.forced + other.forced,
            self.dealt + other.dealt,
            self.kept + other.kept,
        )


class Onlooker:
    """Counts, over the games that it replays, the outcomes of tests and loops and the fate of options."""

    def __init__(self, rules: t.Rules) -> None:
        self.rules = rules
        self.counts: Counts = Counter()
        self.numbers = {node: number for number, node in enumerate(t.walk(rules))}
        self.tests: dict[t.Expr, t.Node] = {}
        self.conditions = conditions(rules)
        self._picks: dict[t.Stmt, t.Type] = {}
        self._names = {number: name for name, number in analyse(rules).places.name_numbers.items()}
        for node in self.numbers:
            if isinstance(node, t.Guard | t.Stage):
                self.tests[node.test if isinstance(node, t.Guard) else node.end] = node
            elif isinstance(node, t.Choice):
                self._picks |= {rule: kind for rule in node.statements if (kind := _first_pick(rule))}

    def replay(self, chance: Chance, moves: Sequence[Move]) -> tuple[Table, tuple[int, ...] | None]:
        """The last table and the scores; no scores if the game stopped early or strayed from its record."""
        table, left = Table(), iter(moves)
        watcher = Watcher(self, table, chance)
        with suppress(Stop):
            while choice := control.advance(watcher):
                watcher.is_trying = True
                keys, move = list_options(watcher, choice), next(left, None)
                if move is None or move.options != len(keys):
                    return table, None
                self._note_decision(choice, keys, move)
                watcher = Watcher(self, table, chance)
                control.decide(watcher, keys[move.choice])
            return table, control.final_scores(watcher)
        return table, None

    def note(self, node: t.Node, event: str) -> None:
        self.counts[self.numbers[node], None, event] += 1

    def _note_decision(self, choice: t.Choice, keys: Sequence[OptionKey], move: Move) -> None:
        self.note(choice, "yes" if len(keys) > 1 else "no")
        offers: dict[tuple[int, Pick], set[int]] = {}
        for option, key in enumerate(keys):
            rule = choice.statements[key[0]]
            offers.setdefault((self.numbers[rule], None), set()).add(option)
            if rule in self._picks and key[1:]:
                pick = self._names[key[1]] if self._picks[rule] is t.Type.STR else key[1]
                offers.setdefault((self.numbers[rule], pick), set()).add(option)
        least = min(move.costs)
        best = {option for option, cost in enumerate(move.costs) if cost == least}
        for offer, options in offers.items():
            self.counts[*offer, "offered"] += 1
            self.counts[*offer, "chosen"] += move.choice in options
            # Where it ties with a rival, often because the game is already decided, nothing is learnt.
            if len(options) < len(keys) and (best <= options or best.isdisjoint(options)):
                self.counts[*offer, "weighed"] += 1
                self.counts[*offer, "best"] += best <= options
                self.counts[*offer, "chance"] += CHANCE_UNIT * len(options) // len(keys)


class Watcher(Actor):
    """Plays as any actor does. Its copies, which try out options, tell the same onlooker.

    An option's conditions do their work when the options are listed. All else counts only when it is played.
    """

    is_trying = False

    def __init__(self, onlooker: Onlooker, table: Table, chance: Chance) -> None:
        super().__init__(onlooker.rules, table, chance)
        self._onlooker = onlooker

    def value(self, expr: t.Expr) -> Any:
        # Not by way of super(), whose frames would deepen the stack for deeply nested rules.
        value = getattr(self, type(expr).__name__)(expr)
        if expr in self._onlooker.tests:
            self._note(self._onlooker.tests[expr], value)
        return value

    def rounds(self, loop: t.Loop) -> Sequence[Any]:
        members = super().rounds(loop)
        if isinstance(loop, t.Stmt):
            self._note(loop, len(members))
        return members

    def repeats(self, node: t.Repeat) -> int:
        count = super().repeats(node)
        self._note(node, count)
        return count

    def _note(self, node: t.Node, outcome: object) -> None:
        if self.is_trying == (node in self._onlooker.conditions):
            self._onlooker.note(node, "yes" if outcome else "no")
        elif self.is_trying and not (outcome or self.acted):
            self._onlooker.note(node, "barred")  # it may be why a move was not on offer


def conditions(rules: t.Rules) -> set[t.Stmt]:
    """The tests and picks that hold the whole of an option, and so decide whether it is offered."""
    found: set[t.Stmt] = set()
    waiting = [rule for node in t.walk(rules) if isinstance(node, t.Choice) for rule in node.statements]
    while waiting:
        match node := waiting.pop():
            case t.Guard(body=body) | t.Fork(body=body) | t.Let(body=body) | t.Do(body=(body,)):
                found.add(node)
                waiting.append(body)
    return found


def card_kinds(rules: t.Rules) -> dict[str, list[int]]:
    """The cards of each name, and of each value of an attribute. No set of cards comes twice."""
    words = Words(rules)
    named: dict[str, list[int]] = {}
    sharing: dict[str, list[int]] = {}
    for number, card in enumerate(rules.cards):
        named.setdefault(words.card(number), []).append(number)
        for key, value in card.attributes.items():
            sharing.setdefault(f"any {key} {value}", []).append(number)
    names: dict[tuple[int, ...], str] = {}
    for name, cards in (named | sharing).items():
        if len(cards) < len(rules.cards):
            names.setdefault(tuple(cards), name)
    return {name: list(cards) for cards, name in names.items()}


def _first_pick(rule: t.Stmt) -> t.Type | None:
    """Whether all of a rule's options begin by taking a number, or a name, at the same `any`."""
    forks = [node for node in t.walk(rule) if isinstance(node, t.Fork)]
    if forks and forks[0].binding.type in (t.Type.INT, t.Type.STR) and set(forks) <= set(t.walk(forks[0])):
        return forks[0].binding.type
    return None


def _moves(batch: Batch, rules: t.Rules) -> Iterator[Move]:
    decisions, estimates, start = batch.decisions, batch.estimates, 0
    columns = decisions.mover, decisions.options, decisions.choice, decisions.estimated
    for mover, options, choice, estimated in zip(*(column.tolist() for column in columns), strict=True):
        costs = [float(option != choice) for option in range(options)]
        if estimated:
            rows = slice(start, start := start + options)
            alone = estimates.score_sum[rows] * (-1 if rules.higher_wins else 1)
            sums = estimates.rank_sums[rows, mover] if rules.seats > 1 else alone
            pairs = zip(sums.tolist(), estimates.rollouts[rows].tolist(), strict=True)
            costs = [total / rollouts if rollouts else np.inf for total, rollouts in pairs]
        yield Move(options, choice, costs)


def _note_holders(rules: t.Rules, table: Table, holders: np.ndarray[Any, Any]) -> None:
    names = analyse(rules).piles.names
    for pile, cards in table.piles.items():
        place, owner, _ = names[pile]
        if place.owner == "player" and place.kind != "mem":
            holders[list(cards)] = owner
