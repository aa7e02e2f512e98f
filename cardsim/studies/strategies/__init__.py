"""Whether a simple recipe dominates a game."""
