from cardsim.studies.lengths import study

from cardsim.engine import load
from cardsim.studies.runner import running


def lengths(game, *, games=1000, seed=None, workers=None, out=None, progress=None):
    """Count the decisions in random games."""
    loaded = load(game)
    with running("lengths", seed, workers, out, progress) as runner:
        return runner.publish(study.lengths(runner, loaded, games))
