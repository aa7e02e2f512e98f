"""The trained players that a study of cards or of strategies seats."""

from __future__ import annotations

from dataclasses import dataclass

from cardsim.engine import Game, load
from cardsim.measures.footing import EXPERT, LEARNED
from cardsim.players import Player, parse_player

MORE_TRAINING = " Try a larger --training."


@dataclass(frozen=True)
class Experts:
    training: int  # decisions in each run of training
    is_solved: bool
    is_sound: bool  # false if mc or random play beat the networks in their trial
    length: int  # decisions in a game between them

    @property
    def words(self) -> str:
        return "players of the solution" if self.is_solved else "trained networks"

    def player(self, run: int) -> Player:
        return trained_player(EXPERT if self.is_solved else LEARNED, self.training, run)

    def network(self, run: int, *settings: str) -> Player:
        return trained_player(LEARNED, self.training, run, *settings)


def trained_player(kind: str, training: int, run: int, *settings: str) -> Player:
    return parse_player(":".join([kind, f"decisions={training}", f"seed={run}", *settings]))


def compiled(game: Game) -> Game:
    """The interpreter would give the same games, but would take days over them."""
    return game if game.engine == "native" else load(game, engine="native")
