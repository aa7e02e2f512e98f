from collections import Counter
from dataclasses import dataclass
from operator import add

from cardsim.engine import load
from cardsim.players import parse_player
from cardsim.records.manifest import Manifest
from cardsim.runs.outcome import Outcome
from cardsim.runs.plan import Plan
from cardsim.runs.reader import stored_outcome, stored_plans
from cardsim.studies.runner import running


@dataclass
class Lengths:
    outcome: Outcome

    @property
    def rows(self):
        return [("decisions", "games"), *sorted(self.outcome.digests[0].items())]

    def to_json(self):
        return {"lengths": dict(self.rows[1:])}


def lengths(game, *, games=1000, seed=None, workers=None, out=None, progress=None):
    """Count the decisions in random games."""
    loaded = load(game)
    with running("lengths", seed, workers, out, progress) as runner:
        plan = Plan(loaded.name, loaded, (parse_player("random"),) * loaded.seats, games, runner.seed)
        return runner.publish(Lengths(*runner.play([plan], _digest, merge=add)))


def reopen(folder):
    manifest = Manifest.read(folder)
    (plan,) = stored_plans(folder, manifest)
    return Lengths(stored_outcome(folder, manifest.experiments[0], plan, _digest, add))


def _digest(batch):
    return Counter(batch.games.decisions.tolist())
