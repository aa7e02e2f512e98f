"""Replaying recorded games in the interpreter, and counting what their rules did.

Nodes compare by identity, which does not survive the way to a worker, so counts name a node by its
number in `tree.walk`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cardsim.analysis import analyse
from cardsim.core.keys import OptionKey
from cardsim.core.naming import Naming
from cardsim.core.state import GameState
from cardsim.core.streams import Chance, deal_key, split
from cardsim.engine import Game
from cardsim.engine.snapshot import Estimate
from cardsim.engine.worth import cost, is_won
from cardsim.errors import CardsimError
from cardsim.interpreter import control
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.ending import final_result
from cardsim.interpreter.events import Began, Event, Selected, Tested
from cardsim.interpreter.options import list_options
from cardsim.interpreter.stop import Stop
from cardsim.language import tree as t
from cardsim.language.table_names import is_statement
from cardsim.measures.finished import kept_decisions
from cardsim.measures.holdings import NOBODY, Holdings
from cardsim.measures.intervals import Floats, Mean, Unknown
from cardsim.measures.sides import side_ranks
from cardsim.measures.sums import Sums
from cardsim.records.batch import Batch
from cardsim.runs.rollouts import failures
from cardsim.studies.coverage.copies import copies, rule_copies

CHANCE_UNIT = 2**20  # chances are counted in whole multiples of 1 over this, to add up in any order
_ANYBODY = 0  # holds a card whose fate a game did not reach

Pick = int | str | None  # the number or name that an option's first `any` took; None for the whole rule
Counts = Counter[tuple[int, Pick, str]]  # by node, pick and event


class Move(NamedTuple):
    options: int
    choice: int
    # How bad each option looked to the mover, had its unfinished rollouts all ended well, and all badly.
    hopes: Sequence[float]
    fears: Sequence[float]


@dataclass(frozen=True)
class Watched(Sums):
    """What the rules did in some games."""

    counts: Counts
    forced: Mean  # the share of decisions with one option
    dealt: Holdings  # at the first decision
    kept: Holdings  # at the end
    unfinished: int  # of the games watched

    @classmethod
    def of(cls, batch: Batch, game: Game, player: str, seed: int, watch: int) -> Watched:
        """Replay the games numbered below `watch`, and only deal the others."""
        games, rules = batch.games, game.rules
        onlooker = Onlooker(rules)
        dealt, kept = np.full((2, len(games.game), len(rules.cards)), NOBODY, np.int16)
        lengths = kept_decisions(batch)
        moves = _moves(batch, game, player)
        for row, number in enumerate(games.game.tolist()):
            chance, _ = split(deal_key(seed, int(games.deal[row])), rules.seats)
            state = GameState()
            try:
                control.advance(Interpreter(rules, state, chance.copy()))
                _note_holders(rules, state, dealt[row])
            except Stop:
                dealt[row] = _ANYBODY
            played = [next(moves) for _ in range(lengths[row])]
            if number < watch:
                state, scores = onlooker.replay(chance, played)
                if scores != (None if games.cause[row] else tuple(games.scores[row].tolist())):
                    raise CardsimError(f"game {number} of {game.name} does not replay as it was recorded")
                _note_holders(rules, state, kept[row])
                if scores is None:
                    kept[row] = _ANYBODY
                    for block in rules.blocks[state.block[0] :][:1]:
                        onlooker.note(block, "stopped")

        rows = np.repeat(np.arange(len(lengths)), lengths)
        forced = np.bincount(rows[batch.decisions.options == 1], minlength=len(lengths))
        wins, kinds, is_watched = _wins(batch, game), card_kinds(rules), games.game < watch
        unfinished = games.deal[is_watched & (games.cause != 0)]
        return cls(
            onlooker.counts,
            Mean.of(games.deal, forced, lengths).lacking(
                Unknown.of(unfinished, int(is_watched.sum())).by_decision, 0, 1
            ),
            Holdings.of(games.deal, wins, dealt, kinds),
            Holdings.of(games.deal, wins, kept, kinds),
            len(unfinished),
        )


class Onlooker:
    """Counts, over the games that it replays, the outcomes of tests and loops and the fate of options."""

    def __init__(self, rules: t.Rules) -> None:
        self.rules = rules
        self.counts: Counts = Counter()
        self.numbers = {node: number for number, node in enumerate(t.walk(rules))}
        self.conditions = conditions(rules)
        self._picks: dict[t.Stmt, t.Type] = {}
        self._options: dict[t.Node, int] = {}  # the copies of an option all count for the first
        self._followed = {node for nodes in rule_copies(rules).values() for node in nodes}
        for spot, nodes in copies(rules).items():
            if spot.kind == "option":
                self._options |= dict.fromkeys(nodes, self.numbers[nodes[0]])
            elif spot.kind == "end":
                self._followed.update(nodes)
        self._tried = self._followed & {*self.conditions, *self._options}
        self._names = {number: name for name, number in analyse(rules).places.name_numbers.items()}
        for node in self.numbers:
            if isinstance(node, t.Choice):
                self._picks |= {rule: kind for rule in node.statements if (kind := _first_pick(rule))}

    def replay(self, chance: Chance, moves: Sequence[Move]) -> tuple[GameState, tuple[int, ...] | None]:
        """The last table and the scores; no scores if the game stopped early or strayed from its record."""
        state, left = GameState(), iter(moves)
        interpreter = Interpreter(self.rules, state, chance, self._hear_play)
        with suppress(Stop):
            while choice := control.advance(interpreter):
                keys, move = list_options(interpreter, choice, self._hear_trial), next(left, None)
                if move is None or move.options != len(keys):
                    return state, None
                self._note_decision(choice, keys, move)
                control.decide(interpreter, keys[move.choice])
            return state, final_result(interpreter).scores
        return state, None

    def note(self, node: t.Node, event: str) -> None:
        self.counts[self.numbers[node], None, event] += 1

    def _hear_play(self, event: Event) -> None:
        if isinstance(event, Tested) and event.node not in self.conditions:
            self.note(event.node, "yes" if event.outcome else "no")
        elif isinstance(event, Began) and event.statement in self._followed:
            self.note(event.statement, "ran")
        elif isinstance(event, Selected):
            self._note_values(event)

    def _hear_trial(self, event: Event) -> None:
        """An option's conditions do their work when the options are listed. All else counts when played."""
        if isinstance(event, Tested) and event.node in self.conditions:
            self.note(event.node, "yes" if event.outcome else "no")
        elif isinstance(event, Tested) and not (event.outcome or event.acted):
            self.note(event.node, "barred")  # it may be why a move was not on offer
        elif isinstance(event, Began) and event.statement in self._tried:
            self.note(event.statement, "tried")
        elif isinstance(event, Selected):
            self._note_values(event)

    def _note_values(self, event: Selected) -> None:
        """A value may decide what is offered, so trials count too."""
        for value in event.node.values:
            self.note(value, "yes" if value is event.value else "no")

    def _note_decision(self, choice: t.Choice, keys: Sequence[OptionKey], move: Move) -> None:
        self.note(choice, "yes" if len(keys) > 1 else "no")
        offers: dict[tuple[int, Pick], set[int]] = {}
        for option, key in enumerate(keys):
            rule = choice.statements[key[0]]
            if (number := self._options.get(rule)) is None:
                continue
            offers.setdefault((number, None), set()).add(option)
            if rule in self._picks and key[1:]:
                pick = self._names[key[1]] if self._picks[rule] is t.Type.STR else key[1]
                offers.setdefault((number, pick), set()).add(option)
        by_hope, by_fear = (
            sorted(range(len(keys)), key=costs.__getitem__) for costs in (move.hopes, move.fears)
        )
        for offer, options in offers.items():
            self.counts[*offer, "offered"] += 1
            self.counts[*offer, "chosen"] += move.choice in options
            if len(options) == len(keys):
                continue
            hope, rival_hope = _least(move.hopes, by_hope, options)
            fear, rival_fear = _least(move.fears, by_fear, options)
            # Nothing is learnt from a tie, as in a game already decided, or where unfinished rollouts decide.
            if fear < rival_hope or rival_fear < hope:
                self.counts[*offer, "weighed"] += 1
                self.counts[*offer, "best"] += fear < rival_hope
                self.counts[*offer, "chance"] += CHANCE_UNIT * len(options) // len(keys)
            elif hope < fear or rival_hope < rival_fear:
                self.counts[*offer, "undecided"] += 1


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
    words = Naming(rules)
    named: dict[str, list[int]] = {}
    sharing: dict[str, list[int]] = {}
    for number, card in enumerate(rules.cards):
        named.setdefault(words.card(number), []).append(number)
        for key, value in card.face.items():
            if not is_statement(value):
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


def _least(costs: Sequence[float], rising: Sequence[int], options: set[int]) -> tuple[float, float]:
    """The least cost among the options, and among their rivals."""
    return min(costs[at] for at in options), next(costs[at] for at in rising if at not in options)


def _moves(batch: Batch, game: Game, player: str) -> Iterator[Move]:
    decisions, estimates, start = batch.decisions, batch.estimates, 0
    columns = decisions.mover, decisions.options, decisions.choice, decisions.estimated
    for mover, options, choice, estimated in zip(*(column.tolist() for column in columns), strict=True):
        hopes = fears = [float(option != choice) for option in range(options)]
        if estimated:
            rows = slice(start, start := start + options)
            parts = estimates.rollouts[rows], estimates.rank_sums[rows], estimates.score_sum[rows]
            found = list(map(Estimate, *(part.tolist() for part in parts)))
            pairs = list(zip(found, failures(player, found).counts, strict=True))
            hopes = fears = [
                cost(game, one, mover, failed) if one.rollouts + failed else np.inf for one, failed in pairs
            ]
            if any(failed for _, failed in pairs):
                hopes = [
                    cost(game, one, mover, failed, hopeful=True) if failed else fear
                    for (one, failed), fear in zip(pairs, fears, strict=True)
                ]
        yield Move(options, choice, hopes, fears)


def _wins(batch: Batch, game: Game) -> Floats:
    """For each game and seat, its side's share of the win; NaN if the game did not finish."""
    games = batch.games
    if any(game.sides):
        first = side_ranks(games.ranks, game.sides) == 1
        shares = first / np.maximum(first.sum(axis=1, keepdims=True), 1)
    else:
        shares = np.array([[bool(is_won(game, score))] for score in games.scores[:, 0].tolist()], float)
    return np.where(games.cause[:, None] == 0, shares[:, game.sides], np.nan)


def _note_holders(rules: t.Rules, state: GameState, holders: np.ndarray[Any, Any]) -> None:
    names = analyse(rules).piles.names
    for pile, cards in state.piles.items():
        place, owner, _ = names[pile]
        if place.owner == "player" and place.kind != "mem":
            holders[list(cards)] = owner
