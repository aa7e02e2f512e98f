"""The experiments that show what each card is worth. docs/explanation/cards.md describes them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

import numpy as np

from cardsim.analysis.options import PASS, statements_of
from cardsim.engine import Game
from cardsim.language.habits import Habit, Step, habit_text
from cardsim.measures.experiments import RUNS
from cardsim.measures.intervals import Floats, Value
from cardsim.measures.paired import Reading
from cardsim.players import Player
from cardsim.players.trained.trainer import VARIANT_SHARE
from cardsim.runs.plan import Plan
from cardsim.studies.card_worth.census import Census
from cardsim.studies.card_worth.counting import labels_of
from cardsim.studies.card_worth.kinds import kinds_of
from cardsim.studies.card_worth.result import DEALT, DENIED, GIVEN, TOO_STRONG, Appraisal, Effect, Judged
from cardsim.studies.card_worth.verdicts import is_shunned, with_verdict
from cardsim.studies.duels import Results, Stages, readings_of, seed_of, value_of
from cardsim.studies.experts import Experts

_NO_EFFECT = Effect(Value(), Value())
_WORTH_ADAPTING = 0.25  # of the bar. Adapting lowers a worth, so it would tell little of a smaller one

Runs = Sequence[Results]


class Sizes(NamedTuple):
    """Games in each run of training."""

    counted: int
    paired: int  # no more than are counted
    is_whole: bool  # or else options are only counted, and a seat adapts only where a verdict turns on it


@dataclass
class Appraiser:
    """Kinds of card and labels are numbered together, the labels last."""

    stages: Stages
    game: Game
    experts: Experts
    seed: int
    sizes: Sizes
    by: str | None = None

    def __post_init__(self) -> None:
        self._kinds, self._labels = kinds_of(self.game.rules, self.by), labels_of(self.game.rules)
        self._census = census = self._free_play("counted", self.experts.player, self.sizes.counted)
        count = len(self._kinds)
        # The row of the census by which each can be denied.
        self._rows = {at: row for at, row in enumerate(census.choices) if row is not None}
        for at in range(count, count + len(self._labels) * self.sizes.is_whole):
            if census.usage(count + at).offered:
                self._rows[at] = count + at
        self._dealt = [at for at in range(count) if census.is_dealt[at] and at not in self._rows]
        self._among = max(len(self._rows) + len(self._dealt), 1)

    def appraisal(self) -> Appraisal:
        census, count = self._census, len(self._kinds)
        bar = (census.spread or 1) / 2 if census.stakes.by_points else census.stakes.even / 2
        games = census.counts.games, census.finished, RUNS * self.sizes.paired
        found = Appraisal(self.experts, self.by, census.stakes.by_points, bar, *games, self._among, (), ())
        items = [self._counted(at) for at in range(count + len(self._labels))]
        self._weigh_deals(items)
        self._deny(found, items)
        self._adapt(found, items)
        judged = [self._judged(found, at, items) for at in range(len(items))]

        def weakness(one: Judged) -> tuple[float, float]:
            """Of cards that nobody misses, the one that costs most to take comes last."""
            worth, given = (found.judged(effect or _NO_EFFECT).value for effect in (one.worth, one.given))
            return inf if worth is None else -worth, -(given or 0)

        cards, options = (tuple(sorted(part, key=weakness)) for part in (judged[:count], judged[count:]))
        return replace(found, cards=cards, options=options)

    def _counted(self, at: int) -> Judged:
        census, count = self._census, len(self._kinds)
        method = DENIED if at in self._rows else DEALT if at in self._dealt else None
        rule = habit_text(self._habit(at)) if at in self._rows else None
        if at >= count:
            name = self._labels[at - count]
            return Judged(name, name, census.usage(count + at), None, 0.0, method, rule, _NO_EFFECT)
        kind, uses = self._kinds[at], (census.usage(at), census.usage(count + at), census.copies_dealt(at))
        return Judged(kind.name, kind.title, *uses, method, rule, _NO_EFFECT, role=census.role(at))

    def _weigh_deals(self, items: list[Judged]) -> None:
        census, is_trained = self._census, not self.experts.is_solved
        (wins, reach), (points, _) = (census.slopes(self._dealt, points=each) for each in (False, True))
        in_wins = readings_of(wins, (-reach, reach), is_trained=is_trained)
        in_points = readings_of(points, (-inf, inf), is_trained=is_trained)
        for at, *readings in zip(self._dealt, in_wins, in_points, strict=True):
            items[at] = replace(items[at], worth=self._effect(readings, census.counts.games))

    def _deny(self, found: Appraisal, items: list[Judged]) -> None:
        if not self._rows:
            return
        free, count, games = self._census, len(self._kinds), np.arange(self.sizes.paired)
        if self.experts.is_solved:  # a solution knows no second-best move where it never errs
            free = self._free_play("free", self.experts.network, self.sizes.paired)
        # Where the seat never chose it, the denied games would be the very same ones.
        used = np.concatenate([run.used[games, games % self.game.seats] for run in free.runs]).sum(axis=0)
        missed = [at for at, row in self._rows.items() if used[row]]
        shunned = [
            at
            for at, row in self._rows.items()
            if at == row < count and is_shunned(items[at], items[:count], found.games)
        ]
        denied = self._restrained({at: (f"without={items[at].rule}",) for at in missed})
        given = self._restrained({at: (f"prefer={habit_text(self._gift(at))}",) for at in shunned})
        usual = [run.results for run in free.runs]
        for at in self._rows:
            items[at] = replace(items[at], worth=self._gain(denied.get(at, usual), usual))
        for at, results in given.items():
            items[at] = replace(items[at], given=(gain := self._gain(usual, results)))
            if (found.judged(gain).low or 0) > 0:  # the players have overlooked it
                items[at] = replace(items[at], worth=gain, method=GIVEN)

    def _adapt(self, found: Appraisal, items: list[Judged]) -> None:
        """A free seat trains as long, so that the training itself is not taken for adapting."""
        is_whole, further = self.sizes.is_whole, f"adapt={-(-self.experts.training // VARIANT_SHARE)}"
        settings = {
            at: (f"without={one.rule}", further)
            for at, one in enumerate(items)
            if one.method == DENIED
            and (found.judged(one.worth).value or 0) > found.bar * (_WORTH_ADAPTING if is_whole else 1)
            and (is_whole or not one.role)
        }
        adapted = self._restrained({-1: (further,), **settings} if settings else {})
        worths = self._gains([(adapted[at], adapted[-1]) for at in settings])
        for at, worth in zip(settings, worths, strict=True):
            items[at] = replace(items[at], worth=worth, unadapted=items[at].worth)

    def _judged(self, found: Appraisal, at: int, items: Sequence[Judged]) -> Judged:
        census, one, count = self._census, items[at], len(self._kinds)
        if at < count:
            among, is_out, is_spare = items[:count], census.is_out_of_reach(at), census.comes_anyway(at)
        else:  # an option is held against the others of its choices
            statements = statements_of(self.game.rules)
            choices = {each.choice for each in statements if one.name in each.names}
            names = {name for each in statements if each.choice in choices for name in each.names}
            among, is_out = [other for other in items[count:] if other.name in names], not one.taken.is_met
            is_spare = one.name == PASS
        one = with_verdict(found, one, among, may_be_shunned=is_spare, is_out_of_reach=is_out)
        row = self._rows.get(at, None if at < count else count + at)
        return (
            replace(one, example=census.example(at, row, is_strong=one.verdict == TOO_STRONG))
            if one.verdict
            else one
        )

    def _free_play(self, name: str, player: Callable[[int], Player], games: int) -> Census:
        plans = [self._plan(name, run, one := player(run), one) for run in range(RUNS)]
        return Census(
            self.stages, [replace(plan, games=games, keep_decisions=games) for plan in plans], self._kinds
        )

    def _restrained(self, settings: dict[int, tuple[str, ...]]) -> dict[int, list[Results]]:
        """For each run, the games of one network with these settings among free ones."""
        network, fields = self.experts.network, list(map(self.experts.network, range(RUNS)))
        plans = [
            self._plan(" ".join(own).replace("/", " "), run, network(run, *own), fields[run])
            for own in settings.values()
            for run in range(RUNS)
        ]
        played = iter(self.stages.play(plans, [self._census.stakes.results] * len(plans)))
        return {at: [Results.joined(next(played)) for _ in range(RUNS)] for at in settings}

    def _plan(self, name: str, run: int, lone: Player, field: Player) -> Plan:
        players, title = (lone, *[field] * (self.game.seats - 1)), f"{self.game.name}/{name} {run + 1}"
        return Plan(title, self.game, players, self.sizes.paired, seed_of(self.seed, run), rotate=True)

    def _habit(self, at: int) -> Habit:
        if at >= len(self._kinds):
            return (Step(self._labels[at - len(self._kinds)]),)
        return (Step("take" if self._rows[at] == at else "play", self._kinds[at].subject),)

    def _gift(self, kind: int) -> Habit:
        """The seat takes the card whenever it has no more of them than every seat begins with."""
        most = int(self._census.dealt[:, :, kind].min())
        return (*self._habit(kind), Step("owned", self._kinds[kind].subject, high=most))

    def _gain(self, before: Runs, after: Runs) -> Effect:
        return self._gains([(before, after)])[0]

    def _gains(self, pairs: Sequence[tuple[Runs, Runs]]) -> list[Effect]:
        """They share one estimate of the luck of training, which three runs alone show poorly."""
        games = self.sizes.paired

        def gaps(before: Runs, after: Runs, points: bool) -> list[Floats]:
            return [
                second.of_first_player(points=points)[:games] - first.of_first_player(points=points)[:games]
                for first, second in zip(before, after, strict=True)
            ]

        in_wins, in_points = (
            readings_of([gaps(*pair, points) for pair in pairs], ends, is_trained=True)
            for points, ends in ((False, (-1, 1)), (True, (-inf, inf)))
        )
        return [self._effect(readings, RUNS * games) for readings in zip(in_wins, in_points, strict=True)]

    def _effect(self, readings: Sequence[Reading | None], games: int) -> Effect:
        (wins, points), census = readings, self._census
        in_wins = value_of(wins if census.stakes.has_wins else None, self._among, games, 1)
        return Effect(in_wins.within(-1, 1), value_of(points, self._among, games, 2 * census.spread))
