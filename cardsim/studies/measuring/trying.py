"""The trial: the players are trained, and play each other to show which of them a verdict may rest on.

It has deals of its own, whatever the study's seed. So it is a fact about the players, and is cached too.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from statistics import fmean

from cardsim.cache import cached
from cardsim.engine import Game
from cardsim.measures.experiments import RANDOM, RUNS
from cardsim.measures.footing import EXPERT, FULL_SEARCH, ISMCTS, LEARNED, MC, SOLUTION, Solved
from cardsim.measures.games import Terms
from cardsim.measures.sides import members
from cardsim.measures.sums import added
from cardsim.players import Player, parse_player
from cardsim.players.builtin.expert import ExpertPlayer
from cardsim.players.trained.levelling import levelling
from cardsim.players.trained.player import TrainedPlayer
from cardsim.records.batch import Batch
from cardsim.runs.plan import Plan
from cardsim.runs.writer import settings_of
from cardsim.solvers import Solution
from cardsim.studies.experts import Experts, trained_player
from cardsim.studies.measuring import sizes
from cardsim.studies.measuring.matches import Pairing
from cardsim.studies.measuring.trial import AHEAD, BEHIND, FAR_BEHIND, LEVEL, Match, Trial
from cardsim.studies.runner import Runner

_PROBES = 24  # games of each run, which show how long a game is
_TELLING = 240  # games, which nearly always show a gap of a quarter of one game's standard deviation

Outcomes = Callable[[str, str], str]  # how a player did against a rival


def trial_of(runner: Runner, game: Game, terms: Terms, training: int, *, whole: bool) -> Trial:
    """Unless it is `whole`, it plays only the matches that the choice of players needs."""
    rules, runner = game.rules, replace(runner, folder=None)
    asked = terms.footing.level, training, whole, runner.among_variants
    description = repr(("trial", rules.bundle.contents, game.seats, settings_of(game), rules.limits, *asked))

    def played() -> bytes:
        return json.dumps(_Trying(runner, game, terms, training, whole).trial().to_json()).encode()

    return Trial.from_json(json.loads(cached(description, played)), terms.side_count)


def experts_after(trial: Trial, training: int) -> Experts:
    matches = (trial.match(LEARNED, rival) for rival in (RANDOM, MC))
    is_beaten = any(match and match.outcome in (BEHIND, FAR_BEHIND) for match in matches)
    return Experts(training, trial.solved is not None, not is_beaten, trial.length)


def strongest(outcome: Outcomes, *, must_search: bool = False) -> str:
    """The players to rest a verdict on. No cheaper player beats them.

    The networks stand in for the expert, which is them with a search, since they can afford hundreds of
    times as many games. They may not if `ismcts` is far ahead of them.
    """

    def loses(player: str, *rivals: str) -> bool:
        return any(outcome(player, rival) in (BEHIND, FAR_BEHIND) for rival in rivals)

    is_sound = not loses(LEARNED, RANDOM, MC)
    if is_sound and not must_search and outcome(LEARNED, ISMCTS) != FAR_BEHIND:
        return LEARNED
    for search, rivals in (EXPERT, (ISMCTS, MC)), (ISMCTS, (MC,)):
        if loses(search, *rivals) or (loses(MC, RANDOM) and loses(search, RANDOM)):
            continue
        # A search plays few games. So where mc beats the networks, it is worth them only if it beats mc.
        if is_sound or must_search or outcome(search, MC) == AHEAD:
            return search
    if is_sound and outcome(LEARNED, MC) == AHEAD:
        return LEARNED
    return RANDOM if loses(MC, RANDOM) else MC


class _Trying:
    def __init__(self, runner: Runner, game: Game, terms: Terms, training: int, whole: bool) -> None:
        self._runner, self._game, self._terms, self._is_whole = runner, game, terms, whole
        self._scale = sizes.scale_of(training)
        self._matches: dict[tuple[str, str], Match] = {}
        self._lengths = sizes.Lengths(1, 1)

        @cache
        def named(kind: str, run: int) -> Player:
            return trained_player(kind, training, run) if kind in (LEARNED, EXPERT) else parse_player(kind)

        self._named = named

    def trial(self) -> Trial:
        rules = self._game.rules
        expert, _ = self._probe(EXPERT, 0, games=1)
        assert isinstance(expert, ExpertPlayer)
        solution = expert.solution_for(rules)
        solved = _by_side(solution, self._terms) if solution else None
        self._terms = self._terms._replace(footing=self._terms.footing._replace(solved=solved))
        probes = [self._probe(EXPERT if solved else LEARNED, run) for run in range(RUNS)]
        self._lengths = sizes.Lengths(max(length for _, length in probes), self._probe(RANDOM, 0)[1])

        must_search = self._terms.footing.level == FULL_SEARCH
        basis = SOLUTION if solved else strongest(self._outcome, must_search=must_search)
        if self._is_whole:
            for player, rival in (
                (MC, RANDOM),
                (LEARNED, MC),
                (LEARNED, ISMCTS),
                (EXPERT, MC),
                (EXPERT, ISMCTS),
            ):
                if not (solved and player == LEARNED):
                    self._outcome(player, rival)
        trained = [player for player, _ in probes if isinstance(player, TrainedPlayer) and not solved]
        levelled = tuple(levelling(player.trained_for(rules).curve).is_level for player in trained)
        return Trial(basis, tuple(self._matches.values()), *self._lengths, levelled, solved)

    def _probe(self, kind: str, run: int, games: int = _PROBES) -> tuple[Player, int]:
        """The player as it was made ready, and the decisions in its games."""
        plan = Plan("trial", self._game, (self._named(kind, run),) * self._game.seats, games, run)
        (outcome,) = self._runner.play([plan], _decisions)
        return outcome.plan.players[0], max(sum(outcome.digests) // games, 1)

    def _outcome(self, player: str, rival: str) -> str:
        if (player, rival) not in self._matches:
            pairing = Pairing(player, rival, self._game, self._terms)
            if (
                (player, rival) == (LEARNED, ISMCTS)
                and not self._is_whole
                and pairing.is_too_dear(self._lengths)
            ):
                return LEVEL
            is_dear = ISMCTS in (player, rival) or (player == EXPERT and not self._terms.footing.solved)
            work = self._scale * (sizes.MATCH_WORK if is_dear else sizes.CHEAP_MATCH_WORK)
            match = self._played(pairing, work)
            # A few games that show nothing must not pass the networks as sound.
            while (player, rival) == (LEARNED, MC) and match.outcome == LEVEL and match.games < _TELLING:
                match = self._played(pairing, work, min(4 * match.games, _TELLING))
            self._matches[player, rival] = match
        return self._matches[player, rival].outcome

    def _played(self, pairing: Pairing, work: float, least: int = 0) -> Match:
        plans = pairing.plans(self._named, self._lengths, work, least)
        outcomes = self._runner.play(plans, list(map(pairing.digest, plans)), merge=added)
        return pairing.judged([outcome.digests[0] for outcome in outcomes], RUNS * plans[0].games)


def _decisions(batch: Batch) -> int:
    return int(batch.games.decisions.sum())


def _by_side(solution: Solution, terms: Terms) -> Solved:
    firsts = [seats[0] for seats in members(terms.sides)]
    leads = [solution.score[seat] for seat in firsts]
    if len(leads) > 1:
        leads = [(lead - fmean(leads)) * (1 if terms.higher_wins else -1) for lead in leads]
    shares = tuple(solution.win_share[seat] for seat in firsts)
    return Solved(tuple(leads), shares, solution.exploitability, solution.meaning != "equilibrium")
