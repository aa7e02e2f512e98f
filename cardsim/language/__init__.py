"""RECYCLE itself: decoding, parsing, names and types."""

from cardsim.language.files import bundled_games

__all__ = ["bundled_games"]
