"""Rules of thumb, and the player that follows a list of them."""

from cardsim.players.habits.player import HabitPlayer, parse_rule
from cardsim.players.habits.rule import RuleOfThumb

__all__ = ["HabitPlayer", "RuleOfThumb", "parse_rule"]
