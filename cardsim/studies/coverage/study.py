"""Rule coverage: which parts of a game's rules come into play, and which cards go with winning."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.core.streams import STREAMS_VERSION
from cardsim.errors import StorageError
from cardsim.measures.holdings import CardEffect
from cardsim.measures.intervals import Value
from cardsim.players import Player, parse_player
from cardsim.records.manifest import MANIFEST, Manifest
from cardsim.runs.outcome import Outcome
from cardsim.runs.plan import MAX_GAMES, Plan, whole_number
from cardsim.runs.reader import require_whole, stored_outcome, stored_plans
from cardsim.studies.coverage.sites import Site, sites
from cardsim.studies.coverage.watching import Watched
from cardsim.studies.runner import Runner

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.engine import Game


@dataclass(frozen=True, repr=False)
class Coverage:
    """What a game's rules did in play by random players, and by thinking ones."""

    outcomes: Sequence[Outcome[Watched]]  # random play, then thinking play

    @property
    def game(self) -> Game:
        return self.plan.game

    @property
    def plan(self) -> Plan:
        """That of the thinking players."""
        return self.outcomes[1].plan

    @cached_property
    def sites(self) -> list[Site]:
        random, skilled = (outcome.digests[0].counts for outcome in self.outcomes)
        return sites(self.game.rules, random, skilled)

    @cached_property
    def forced(self) -> dict[str, Value]:
        """The share of decisions that have one option."""
        random, skilled = (
            outcome.digests[0].forced.estimate("the game has no decisions") for outcome in self.outcomes
        )
        return {"random": random, "skilled": skilled}

    @cached_property
    def holdings(self) -> dict[str, list[CardEffect]]:
        """For the cards that a seat has at the first decision, and at the end. Empty if nothing is a win."""
        watched = self.outcomes[1].digests[0]
        return {
            "dealt": watched.dealt.effects() * self.has_wins,
            "kept": watched.kept.effects() * self.has_wins,
        }

    @property
    def has_wins(self) -> bool:
        return any(self.game.sides) or self.game.winning_score is not None

    @property
    def unfinished(self) -> dict[str, int]:
        """The games that did not finish: among all those watched, and behind each list of cards."""
        random, skilled = (outcome.digests[0].unfinished for outcome in self.outcomes)
        tally = self.outcomes[1].tally
        return {"watched": random + skilled, "dealt": tally.stopped, "kept": skilled}

    @property
    def table(self) -> pd.DataFrame:
        """A row for each place in the rules, with its counts and any `remark`."""
        import pandas as pd

        return pd.DataFrame([site.to_json() for site in self.sites], dtype=object).convert_dtypes()

    @property
    def cards(self) -> pd.DataFrame:
        """A row for each card and kind of card, as `dealt` and as `kept` to the end."""
        import pandas as pd

        columns = ["when", "cards", "held", "win_share", "effect", "low", "high", "verdict"]
        return pd.DataFrame(self.card_rows(), columns=columns)

    def card_rows(self) -> list[dict[str, Any]]:
        return [
            {
                "when": when,
                "cards": cards,
                "held": held,
                "win_share": share.value,
                "effect": effect.change.value,
                "low": effect.change.low,
                "high": effect.change.high,
                "verdict": effect.verdict,
            }
            for when, effects in self.holdings.items()
            for cards, held, share, effect in effects
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game.name,
            "seats": self.game.seats,
            "seed": self.plan.seed,
            "player": self.plan.players[0].name,
            "games": self.plan.games,
            "watched": self.plan.keep_decisions,
            "unfinished": self.unfinished,
            "forced": {name: share.to_json() for name, share in self.forced.items()},
            "sites": [site.to_json() for site in self.sites],
            "cards": self.card_rows(),
        }

    def _repr_html_(self) -> str:
        return self.table.astype(object).fillna("").to_html(index=False)

    def __repr__(self) -> str:
        findings = sum(site.is_finding for site in self.sites)
        return f"<Coverage of {self.game.name}, seed {self.plan.seed}: {findings} of {len(self.sites)} noted>"


def coverage(runner: Runner, game: Game, *, player: str | Player, count: int, watch: int) -> Coverage:
    """Replay `watch` random games, and the first `watch` of `count` games between thinking players."""
    seed, count = runner.seed, whole_number("the number of games", count, 1, MAX_GAMES)
    watch = min(count, whole_number("the number of games to watch", watch, 1, MAX_GAMES))
    plans = [
        Plan(
            f"{game.name}/{name}", game, (parse_player(who),) * game.seats, games, seed, keep_decisions=watch
        )
        for name, who, games in (("random", "random", watch), ("all-skilled", player, count))
    ]
    digest = partial(Watched.of, game=game, player=plans[1].players[0].name, seed=seed, watch=watch)
    return Coverage(runner.play(plans, digest, merge=add))


def reopen(folder: Path) -> Coverage:
    """The study stored in a folder, by replaying its records."""
    manifest = Manifest.read(folder)
    if len(manifest.experiments) != 2:
        raise StorageError(f"{folder / MANIFEST} is damaged: its experiments are not those of coverage")
    if manifest.streams != STREAMS_VERSION:
        raise StorageError(
            f"the games in {folder} cannot be replayed: cardsim {manifest.cardsim} dealt otherwise"
        )
    outcomes = []
    for stored, plan in zip(manifest.experiments, stored_plans(folder, manifest), strict=True):
        digest = partial(
            Watched.of, game=plan.game, player=stored.players[0], seed=plan.seed, watch=plan.keep_decisions
        )
        outcomes.append(stored_outcome(folder, stored, plan, digest, add))
    require_whole(folder, outcomes)
    return Coverage(outcomes)
