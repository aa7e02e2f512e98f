"""RECYCLE itself: text -> syntax -> expansion -> checker -> core tree."""

from cardsim.language.files import bundled_games

__all__ = ["bundled_games"]
