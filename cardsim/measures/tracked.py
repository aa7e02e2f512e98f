"""The measures that a game brings with it: its tracked numbers, and the passes of its named stages."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from cardsim.language import tree as t
from cardsim.measures.counts import Numbers
from cardsim.measures.experiments import RANDOM, SKILLED
from cardsim.measures.games import Games
from cardsim.measures.measure import Formula, Measure
from cardsim.records.rows import tracked_column

AT_RANDOM = "random_"  # begins the name of a measure of random play


@dataclass(frozen=True)
class _Totals:
    """A summary. Those of one name are equal, so that sums are found again in another process or variant."""

    name: str

    def __call__(self, games: Games) -> Numbers:
        return Numbers.of(games, games.finished.tracked[:, games.terms.tracked.index(self.name)])


@t.once_per_game
def tracked_measures(rules: t.Rules) -> tuple[Measure, ...]:
    return tuple(_measures(rules))


def is_of_skilled_play(measure: Measure) -> bool:
    return not measure.name.startswith(AT_RANDOM)


def _measures(rules: t.Rules) -> Iterator[Measure]:
    stages = {node.name for node in t.walk(rules) if isinstance(node, t.Track) and node.is_pass}
    for name in rules.tracked:
        what = (
            f"The passes of the stage {name} in a game"
            if name in stages
            else f"The total of {name} in a game"
        )
        title = f"{name} count" if name in stages else name
        for experiment, prefix, suffix, players in (
            (SKILLED, "", "", "thinking"),
            (RANDOM, AT_RANDOM, " in random play", "random"),
        ):
            formula = Formula(Numbers.mean, [(experiment, _Totals(name))], tracks=name)
            meaning = f"{what} of {players} players."
            yield Measure(prefix + tracked_column(name), title + suffix, meaning, formula, form="amount")
