"""Secret picks that may come out as another card than the one that was meant."""

from __future__ import annotations

from collections.abc import Iterator

from cardsim.analysis import Analysis
from cardsim.analysis.picks import openings
from cardsim.language import tree as t
from cardsim.language.building import is_current_player
from cardsim.lints.lint import Lint


def drifting_picks(rules: t.Rules, analysis: Analysis) -> Iterator[Lint]:
    """Only a single card that an option picks at its start is noted as that card, and not by its place."""
    settled = {fork for opening in openings(analysis) for fork in opening.blind}
    for together in analysis.slots.rounds:
        written = analysis.effects.writes(together.blocks[0])
        for fork in (node for node in t.walk(together.blocks[0]) if isinstance(node, t.Fork)):
            if fork.binding in analysis.forks.blind and fork not in settled:
                origins = analysis.provenance.origins(fork.collection)
                is_shared = not all(is_current_player(pile.owner) for pile in origins)
                if is_shared and not written.isdisjoint(analysis.provenance.origin_places(fork.collection)):
                    yield Lint(
                        fork,
                        "this picks face-down cards by their place, which an earlier seat's pick can change; "
                        "pick one card, with this any round the whole option",
                    )
