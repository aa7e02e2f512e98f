"""Players, and the parsing of their short names."""

from cardsim.players.batch_player import BatchPlayer, Decisions
from cardsim.players.names import parse_player
from cardsim.players.player import Player

__all__ = ["BatchPlayer", "Decisions", "Player", "parse_player"]
