"""Reading RECYCLE: decoding, parsing, names and types, and warnings."""

from cardsim.language.files import bundled_games
from cardsim.language.reading import parse_rules, read_rules

__all__ = ["bundled_games", "parse_rules", "read_rules"]
