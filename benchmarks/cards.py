"""How often `cardsim cards` is right: games with a broken card, a useless one or neither, over many seeds.

Each seed has other deals and other runs of training.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cardsim.engine import load
from cardsim.measures.experiments import RUNS
from cardsim.players import Player
from cardsim.studies.card_worth.appraising import Appraiser, Sizes
from cardsim.studies.card_worth.result import DEAD, TOO_STRONG, Appraisal
from cardsim.studies.duels import Stages
from cardsim.studies.experts import Experts
from cardsim.studies.runner import Runner

_HERE = Path(__file__).parent


class Case(NamedTuple):
    game: Path
    settings: Mapping[str, int]
    card: str = ""  # that is planted
    verdict: str | None = None


def _cases(
    game: Path, fair: Mapping[str, int], card: str, broken: Mapping[str, int], useless: Mapping[str, int]
) -> dict[str, Case]:
    def planted(cells: Mapping[str, int]) -> dict[str, int]:
        return {**fair, **{f"{card}.{column}": value for column, value in cells.items()}}

    return {
        "nothing": Case(game, fair),
        "broken": Case(game, planted(broken), card, TOO_STRONG),
        "useless": Case(game, planted(useless), card, DEAD),
    }


_FAIR_BAZAAR = {"CAMEL.COST": 3, "CAMEL.POINTS": 0, "CAMEL.INCOME": 1, "CARPET.POINTS": 6}
CASES = {
    "market": _cases(
        _HERE.parent / "docs/examples/bazaar.rcy", _FAIR_BAZAAR, "SPICE", {"POINTS": 12}, {"POINTS": 0}
    ),
    "draft": _cases(_HERE / "planted/picnic.rcy", {}, "HAM", {"POINTS": 9}, {"POINTS": 0}),
    "dealt": _cases(_HERE / "planted/relay.rcy", {}, "BOAR", {"POINTS": 6}, {"POINTS": 0, "SPEED": 0}),
}


@dataclass(frozen=True)
class _OtherRuns(Experts):
    first: int

    def player(self, run: int) -> Player:
        return self.network(run)

    def network(self, run: int, *settings: str) -> Player:
        return super().network(self.first + run, *settings)


def appraised(case: Case, seed: int, training: int, games: int, workers: int | None = None) -> Appraisal:
    """As `cardsim cards` does it, but with networks of the seed's own, and without their trial."""
    runner, each = Runner("cards", seed, workers, progress=lambda status: None), games // RUNS
    experts = _OtherRuns(training, False, True, 1, RUNS * seed)
    game = load(case.game, settings=case.settings)
    return Appraiser(Stages(runner), game, experts, seed, Sizes(4 * each, each, is_whole=True)).appraisal()


def rows(seeds: int, training: int, games: int, workers: int | None) -> Iterator[str]:
    yield "| Game | Planted | Found | Runs with another verdict on a card |"
    yield "|---|---|--:|--:|"
    for family, cases in CASES.items():
        for planted, case in cases.items():
            right, wrong, others = 0, 0, Counter[str]()
            for seed in range(seeds):
                verdicts = {
                    one.name: one.verdict for one in appraised(case, seed, training, games, workers).cards
                }
                right += verdicts.pop(case.card, None) == case.verdict
                wrong += any(verdicts.values())
                others.update(f"{name} {verdict}" for name, verdict in verdicts.items() if verdict)
            named = f" ({', '.join(f'{words} in {count}' for words, count in others.items())})" * bool(others)
            found = f"{right} of {seeds}" * bool(case.card)
            yield f"| {family} | {planted} | {found} | {wrong} of {seeds}{named} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cards", description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--training", type=int, default=200_000, help="decisions in each run")
    parser.add_argument("--games", type=int, default=1500, help="pairs of games for each card")
    parser.add_argument("--workers", type=int)
    for row in rows(**vars(parser.parse_args())):
        print(row, flush=True)
