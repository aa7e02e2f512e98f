from collections import Counter
from dataclasses import dataclass
from operator import add

from cardsim.players import parse_player
from cardsim.records.manifest import Manifest
from cardsim.runs.outcome import Outcome
from cardsim.runs.plan import Plan
from cardsim.runs.reader import stored_outcome, stored_plans


@dataclass
class Lengths:
    outcome: Outcome

    @property
    def rows(self):
        return [("decisions", "games"), *sorted(self.outcome.digests[0].items())]

    def to_json(self):
        return {"lengths": dict(self.rows[1:])}


def lengths(runner, game, games):
    plan = Plan(game.name, game, (parse_player("random"),) * game.seats, games, runner.seed)
    return Lengths(*runner.play([plan], _digest, merge=add))


def reopen(folder):
    manifest = Manifest.read(folder)
    (plan,) = stored_plans(folder, manifest)
    return Lengths(stored_outcome(folder, manifest.experiments[0], plan, _digest, add))


def _digest(batch):
    return Counter(batch.games.decisions.tolist())
