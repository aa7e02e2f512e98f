"""Which of a game's rules come into play."""
