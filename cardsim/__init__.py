"""Check, compile, play and compare card games written in RECYCLE.

The names in `__all__` are the public interface. Each is imported on first use, so that a command that
needs little starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from cardsim._version import __version__

if TYPE_CHECKING:
    from cardsim.adapters.vector import Step, VectorEnv, vector_env
    from cardsim.engine import Card, Cell, Game, Option, Pile, State, View, load
    from cardsim.errors import CardsimError, GameStopped, RulesError, StorageError, UsageError
    from cardsim.players import BatchPlayer, Decisions, Player
    from cardsim.players.habits import HabitPlayer, RuleOfThumb
    from cardsim.ratings.handicap import RunningHandicap
    from cardsim.records.run import Run, open_run
    from cardsim.studies.balance.study import balance
    from cardsim.studies.cards.study import cards
    from cardsim.studies.compare.study import compare
    from cardsim.studies.coverage.study import coverage
    from cardsim.studies.habits.study import habits
    from cardsim.studies.handicap.study import handicap
    from cardsim.studies.rate.study import rate
    from cardsim.studies.simulate.study import simulate
    from cardsim.studies.solve.study import solve
    from cardsim.studies.strategies.study import strategies
    from cardsim.studies.sweep.study import sweep
    from cardsim.studies.tournament.study import tournament
    from cardsim.studies.train.study import train

__all__ = [
    "BatchPlayer",
    "Card",
    "CardsimError",
    "Cell",
    "Decisions",
    "Game",
    "GameStopped",
    "HabitPlayer",
    "Option",
    "Pile",
    "Player",
    "RuleOfThumb",
    "RulesError",
    "Run",
    "RunningHandicap",
    "State",
    "Step",
    "StorageError",
    "UsageError",
    "VectorEnv",
    "View",
    "__version__",
    "balance",
    "cards",
    "compare",
    "coverage",
    "habits",
    "handicap",
    "load",
    "open_run",
    "rate",
    "simulate",
    "solve",
    "strategies",
    "sweep",
    "tournament",
    "train",
    "vector_env",
]

# Any other public name is the call of the study that has its name.
_HOMES = {
    "adapters.vector": ("Step", "VectorEnv", "vector_env"),
    "engine": ("Card", "Cell", "Game", "Option", "Pile", "State", "View", "load"),
    "errors": ("CardsimError", "GameStopped", "RulesError", "StorageError", "UsageError"),
    "players": ("BatchPlayer", "Decisions", "Player"),
    "players.habits": ("HabitPlayer", "RuleOfThumb"),
    "ratings.handicap": ("RunningHandicap",),
    "records.run": ("Run", "open_run"),
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"cardsim.{module}"), name)
        if name in __all__:
            return getattr(import_module(f"cardsim.studies.{name}.study"), name)
        raise AttributeError(f"module 'cardsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
