"""Players, and the parsing of their short names."""

from cardsim.players.names import parse_player
from cardsim.players.player import Player

__all__ = ["Player", "parse_player"]
